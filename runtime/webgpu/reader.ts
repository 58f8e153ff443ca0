import { TypekernelError } from '../core/errors.js';
import { COPY_DST, MAP_READ } from './flags.js';
import type { Stream } from './stream.js';
import { createMemory, type Memory, type Tracked } from './tracked.js';

const MAX_IDLE_BUFFERS = 4;

export const lostError = (detail: string): Error => new TypekernelError('lost', `The WebGPU device is lost: ${detail}`);

/** Brings bytes back from the GPU, through staging buffers that it reuses. */
export class Reader {
  readonly #idle: Memory[] = [];
  readonly #pending = new Set<Promise<unknown>>();

  constructor(
    readonly device: GPUDevice,
    readonly stream: Stream,
  ) {}

  /** `fill` copies `size` bytes of `source` to the staging buffer. `extract` copies what is wanted out of those. */
  read(
    source: Tracked,
    size: number,
    fill: (encoder: GPUCommandEncoder, staging: GPUBuffer) => void,
    extract: (mapped: ArrayBuffer) => ArrayBuffer,
  ): Promise<ArrayBuffer> {
    const { stream } = this;
    const index = this.#idle.findIndex((idle) => idle.size === size);
    const staging = index < 0 ? createMemory(this.device, size, MAP_READ | COPY_DST) : this.#idle.splice(index, 1)[0];
    stream.use([{ memory: source }, { memory: staging, writes: true, replaces: true }]);
    fill(stream.encoder(), staging.handle);
    stream.flush();

    const result = this.#receive(staging, extract);
    const settled: Promise<unknown> = result
      .catch(() => staging.handle.destroy())
      .then(() => this.#pending.delete(settled));
    this.#pending.add(settled);
    return result;
  }

  async #receive(staging: Memory, extract: (mapped: ArrayBuffer) => ArrayBuffer): Promise<ArrayBuffer> {
    const { handle } = staging;
    const mapping = handle.mapAsync(MAP_READ).catch((error: Error) => lostError(error.message));
    const error = (await staging.outcome) ?? (await mapping);
    if (error) throw error;
    if (handle.mapState !== 'mapped') throw lostError('it was destroyed');
    const bytes = extract(handle.getMappedRange());
    handle.unmap();
    if (this.#idle.push(staging) > MAX_IDLE_BUFFERS) this.#idle.shift()!.handle.destroy();
    return bytes;
  }

  /** Calls `then` once the reads under way have ended: at once, if there are none. */
  dispose(then: () => void): void {
    const finish = (): void => {
      for (const { handle } of this.#idle.splice(0)) handle.destroy();
      then();
    };
    if (this.#pending.size) void Promise.all(this.#pending).then(finish);
    else finish();
  }
}
