// From a device's first run of a kernel that can throw, this stands in front of its backend, and follows which runs
// each buffer's and image's contents depend on. Their flags are read only along with the data.
import type { Heap } from '../core/allocation.js';
import type { Backend, ByteRange, Dispatch } from '../core/backend.js';
import { createBuffer, type DeviceBuffer } from '../core/buffer.js';
import { isWritten } from '../core/format.js';
import { memoize, roundUp } from '../core/layout.js';
import type { Box, Level } from '../images/backend.js';
import { u32 } from '../lang/scalars.js';
import { Flags } from './flags.js';

/** Some runs, as bits of the flags that hold them. */
type Runs = ReadonlyMap<Flags, bigint>;

const NONE: Runs = new Map();

/** Leaves out the runs that are known not to have thrown. Of those that have, a few are as good as all. */
function union(all: readonly Runs[]): Runs {
  const joined = new Map<Flags, bigint>();
  let hasThrown = false;
  for (const runs of all) {
    for (const [flags, bits] of runs) {
      const kept: bigint = bits & (hasThrown ? flags.unknown : flags.unknown | flags.thrown);
      if (kept) joined.set(flags, kept | (joined.get(flags) ?? 0n));
      hasThrown ||= (kept & flags.thrown) !== 0n;
    }
  }
  return joined;
}

/** Of a range, or of an image's level, box or argument. */
function memoryOf(resource: unknown): object {
  const { level, memory } = resource as { level?: Level; memory?: unknown };
  return (level?.memory ?? memory) as object;
}

type Changed = Pick<Box, 'level' | 'isWhole'> | ByteRange<unknown>;

/** On WebGPU an image's levels are one memory. */
const replacesAll = (to: Changed): boolean =>
  'level' in to ? to.isWhole && to.level.levels[0].memory !== to.level.levels[1]?.memory : isWhole(to);

function isWhole({ memory, offset, size }: ByteRange<unknown>): boolean {
  const sized = memory as { size?: number; byteLength?: number };
  return offset === 0 && roundUp(size, 4) === (sized.size ?? sized.byteLength);
}

class Watch {
  readonly #heap: Heap;
  readonly #backend: Backend;
  readonly #sources = new WeakMap<object, Runs>();
  /** The last is being filled. */
  #flags: Flags[] = [];
  #isRecording = false;

  constructor(heap: Heap, backend: Backend) {
    this.#heap = heap;
    this.#backend = backend;
  }

  #sourcesOf(resource: unknown): Runs {
    return this.#sources.get(memoryOf(resource)) ?? NONE;
  }

  #nextFlags(): Flags {
    const last = this.#flags.at(-1);
    if (last && !last.isFull) return last;
    this.#flags = this.#flags.filter((flags) => flags.unknown);
    for (const flags of this.#flags) flags.settle();
    return this.#flags[this.#flags.push(new Flags(this.#heap, this.#backend)) - 1];
  }

  dispatch(dispatch: Dispatch<unknown, unknown>): void {
    const { kernel, grid } = dispatch;
    const [resources, written] = [[...dispatch.resources], [] as unknown[]];
    const inputs = 'counts' in grid ? [this.#sourcesOf(grid.counts)] : [];
    for (let { gate } = dispatch; gate; gate = gate.outer) inputs.push(this.#sourcesOf(gate));
    kernel.parameters.forEach((parameter, index) => {
      if (parameter.kind === 'uniform' || index === kernel.throws?.parameter) return;
      if (parameter.access.startsWith('read')) inputs.push(this.#sourcesOf(resources[index]));
      if (isWritten(parameter.access)) written.push(resources[index]);
    });
    if (kernel.throws) {
      const flags = this.#nextFlags();
      const [flag, run] = flags.add(kernel, this.#isRecording);
      resources[kernel.throws.parameter] = flag;
      inputs.push(new Map([[flags, run]]));
    }
    this.#backend.dispatch({ ...dispatch, resources });
    for (const resource of written) this.overwrite(resource, false, inputs);
  }

  /** A recorded run may be submitted after this, so even a whole write does not undo it until it is seen to have run. */
  overwrite(resource: unknown, whole: boolean, inputs: readonly Runs[] = []): void {
    const before = this.#sourcesOf(resource);
    const stillToRun = (): Runs =>
      new Map([...before].map(([flags, bits]) => [flags, bits & flags.recorded & flags.unknown]));
    const kept = !whole ? before : this.#isRecording ? NONE : stillToRun();
    this.#sources.set(memoryOf(resource), union([kept, ...inputs]));
  }

  async read(resource: unknown, data: Promise<ArrayBuffer>): Promise<ArrayBuffer> {
    const runs = [...this.#sourcesOf(resource)];
    const [bytes] = await Promise.all([data, ...runs.map(([flags, bits]) => bits & flags.unknown && flags.read())]);
    const error = runs.map(([flags, bits]) => flags.errorOf(bits)).find(Boolean);
    if (error) throw error;
    return bytes;
  }

  /** The methods that take the place of the backend's. */
  methods(): Partial<Backend> {
    const backend = this.#backend;
    const methods: Partial<Backend> = {
      dispatch: (dispatch) => this.dispatch(dispatch),
      read: (from) => this.read(from, backend.read(from)),
      write: (to, bytes) => {
        backend.write(to, bytes);
        this.overwrite(to, isWhole(to));
      },
      copy: (from, to) => {
        backend.copy(from, to);
        this.overwrite(to, isWhole(to), [this.#sourcesOf(from)]);
      },
      clear: (range) => {
        backend.clear(range);
        this.overwrite(range, isWhole(range));
      },
      recycle: (memory) => {
        backend.recycle?.(memory);
        this.#sources.delete(memory as object);
      },
      images: () => {
        const images = backend.images();
        const change = (to: Changed, _done: void, from?: object): void =>
          this.overwrite(to, replacesAll(to), from ? [this.#sourcesOf(from)] : []);
        return {
          ...images,
          read: (from) => this.read(from, images.read(from)),
          write: (to, bytes) => change(to, images.write(to, bytes)),
          upload: (to, picture) => change(to, images.upload(to, picture)),
          copy: (from, to) => change(to, images.copy(from, to), from),
          clear: (box) => change(box, images.clear(box)),
          shrink: (from, to) => change({ level: to, isWhole: true }, images.shrink(from, to), from),
        };
      },
    };
    if (backend.record) methods.record = (encoder, work) => backend.record!(encoder, () => this.#recording(work));
    return methods;
  }

  #recording(work: () => void): void {
    const outer = this.#isRecording;
    this.#isRecording = true;
    try {
      work();
    } finally {
      this.#isRecording = outer;
    }
  }
}

/** Starts the watch, once. Gives the buffer that stands for a run's flag until the run is dispatched. */
export const watchThrows = memoize((heap: Heap): DeviceBuffer => {
  const backend = heap.use();
  const own: Record<string, unknown> = {};
  for (const name of ['dispatch', 'read', 'write', 'copy', 'clear', 'recycle', 'images', 'record'] as const)
    own[name] = backend[name]?.bind(backend);
  // Recorders hold the backend already, so it is changed in place.
  Object.assign(backend, new Watch(heap, own as unknown as Backend).methods());
  return createBuffer(heap, u32, 1);
});
