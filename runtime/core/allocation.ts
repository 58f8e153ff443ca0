import type { Backend } from './backend.js';
import { fail } from './errors.js';
import { Handle, original, unwrapCalls } from './handle.js';

/** One buffer's or image's memory in a backend. Subarrays share their buffer's. */
export interface Allocation {
  readonly heap: Heap;
  memory: unknown;
  /** Unset once the memory is freed. */
  free?: () => void;
  /** The graph that this only stands for memory in, while it does. */
  graph?: object;
  /** A graph's input, which may start at another offset in each replay. */
  moves?: boolean;
  /** Of one mip level: the whole image's. */
  readonly root?: Allocation;
}

/** A backend, and what has been allocated in it and not yet freed. */
export class Heap {
  #disposed = false;
  // Held weakly, so that a buffer that nobody disposes is still collected.
  readonly #live = new Set<WeakRef<Allocation>>();
  readonly #collected = new FinalizationRegistry<WeakRef<Allocation>>((ref) => this.#live.delete(ref));

  constructor(readonly backend: Backend) {}

  /** The backend, unless the device is disposed. */
  use(): Backend {
    return this.#disposed ? fail('disposed', 'The device is disposed') : this.backend;
  }

  track(memory: unknown, release: (memory: unknown) => void): Allocation {
    const allocation: Allocation = { heap: this, memory };
    const ref = new WeakRef(allocation);
    allocation.free = () => {
      allocation.free = undefined;
      this.#live.delete(ref);
      release(memory);
    };
    this.#live.add(ref);
    this.#collected.register(allocation, ref);
    return allocation;
  }

  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    for (const ref of this.#live) ref.deref()?.free?.();
    this.backend.dispose();
  }
}

/** What buffers and images have in common. Two of them can alias if their allocations hold the same memory. */
export abstract class Resource extends Handle {
  readonly #allocation: Allocation;
  #disposed = false;
  readonly #owner: boolean;

  /** A resource that is not `owner` of its allocation is a view, whose disposal frees nothing. */
  constructor(allocation: Allocation, owner: boolean) {
    super();
    this.#allocation = allocation;
    this.#owner = owner;
  }

  get allocation(): Allocation {
    return original(this).#allocation;
  }

  /** The backend's memory, if this resource may be used with that heap, and in that graph. */
  memoryFor(what: string, heap = this.#allocation.heap, graph?: object): unknown {
    const allocation = this.#allocation;
    if (allocation.heap !== heap) fail('foreign', `${what} belongs to another device`);
    if (this.#disposed || !allocation.free) fail('disposed', `${what} is disposed`);
    if (allocation.graph && allocation.graph !== graph) fail('foreign', `${what} exists only inside its graph`);
    return allocation.memory;
  }

  dispose(): void {
    this.#disposed = true;
    if (this.#owner) this.allocation.free?.();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
unwrapCalls(Resource.prototype);
