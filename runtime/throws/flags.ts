import type { Heap } from '../core/allocation.js';
import type { Backend, ByteRange } from '../core/backend.js';
import { createBuffer, type DeviceBuffer } from '../core/buffer.js';
import { TypekernelError } from '../core/errors.js';
import type { CompiledKernel } from '../core/format.js';
import { formatLocation } from '../core/programs.js';
import { u32 } from '../lang/scalars.js';

const RUNS = 1024;
/** Stands in a recorded run's flag until the caller submits the encoder, which clears it. */
const NOT_RUN = 2 ** 32 - 1;

const bit = (run: number): bigint => 1n << BigInt(run);

/** The flags of many runs, a word for each, so that a run allocates nothing and one read tells of them all. */
export class Flags {
  /** A bit for each run whose flag has not been seen since it ran. */
  unknown = 0n;
  /** Likewise for those in a caller's encoder, and those that threw. */
  recorded = 0n;
  thrown = 0n;
  readonly #backend: Backend;
  readonly #buffer: DeviceBuffer;
  readonly #kernels: CompiledKernel[] = [];
  readonly #sites: number[] = [];
  #isSettling = false;

  /** `backend` is the heap's own, without the watch on it. */
  constructor(heap: Heap, backend: Backend) {
    this.#backend = backend;
    this.#buffer = createBuffer(heap, u32, RUNS);
  }

  get isFull(): boolean {
    return this.#kernels.length === RUNS;
  }

  /** Gives the next run its flag and its bit. */
  add(kernel: CompiledKernel, isRecorded: boolean): [ByteRange<unknown>, bigint] {
    const run = this.#kernels.push(kernel) - 1;
    const flag = { memory: this.#memory(), offset: 4 * run, size: 4 };
    this.unknown |= bit(run);
    if (isRecorded) {
      this.recorded |= bit(run);
      this.#backend.write(flag, new Uint8Array(Uint32Array.of(NOT_RUN).buffer));
      this.#backend.clear(flag);
    }
    return [flag, bit(run)];
  }

  /** Runs share this memory and nothing else, so a GPU's failure in one must not pass through it to the next. */
  #memory(): unknown {
    const memory = this.#buffer.memoryFor('The device');
    this.#backend.recycle?.(memory);
    return memory;
  }

  /** Finds out about the runs so far. */
  async read(): Promise<void> {
    const words = new Uint32Array(
      await this.#backend.read({ memory: this.#memory(), offset: 0, size: 4 * this.#kernels.length }),
    );
    words.forEach((word, run) => {
      if (word === NOT_RUN) return;
      this.unknown &= ~bit(run);
      if (word > 0) this.thrown |= bit(run);
      this.#sites[run] = word - 1;
    });
    if (this.isFull && !this.unknown) this.#buffer.dispose();
  }

  /** The same, unasked, so that what is kept about runs stays small where nothing is ever read. */
  settle(): void {
    if (this.#isSettling) return;
    this.#isSettling = true;
    void Promise.resolve()
      .then(() => (this.unknown ? this.read() : undefined))
      // Whoever reads the data meets the same failure.
      .catch(() => {})
      .then(() => (this.#isSettling = false));
  }

  /** That of the first of these runs that is known to have thrown. */
  errorOf(runs: bigint): Error | undefined {
    if (!(runs & this.thrown)) return undefined;
    const run = this.#kernels.findIndex((_, each) => runs & this.thrown & bit(each));
    const { name, throws } = this.#kernels[run];
    const site = throws!.sites[this.#sites[run]];
    return new TypekernelError('thrown', `${formatLocation(site)}: ${name} threw ${site.message}`);
  }
}
