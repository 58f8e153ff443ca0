import type { Dispatch } from '../core/backend.js';
import type { CompiledKernel } from '../core/format.js';
import type { DeviceOptions } from '../core/options.js';
import type { WebGpuBackend } from './backend.js';
import { whole, type Memory, type Texture } from './tracked.js';

const LOG_BYTES = 2 ** 18;

/** Runs the kernels that log, and fetches their lines. */
export class Logs {
  /** The buffers that may hold lines. */
  readonly #buffers = new Map<CompiledKernel, Memory>();
  #delivered?: Promise<void>;

  constructor(
    readonly backend: WebGpuBackend,
    readonly sink: DeviceOptions['log'],
  ) {}

  dispatch(dispatch: Dispatch<Memory, Texture>): void {
    const { backend } = this;
    const memory = this.#buffers.get(dispatch.kernel) ?? backend.createBuffer(LOG_BYTES);
    this.#buffers.set(dispatch.kernel, memory);
    backend.dispatcher.encode(dispatch, memory);
    if (!backend.stream.target) this.#drain();
  }

  #drain(): void {
    const { backend } = this;
    for (const [kernel, memory] of this.#buffers) {
      const reading = backend.readRange(whole(memory));
      const earlier = this.#delivered;
      this.#delivered = Promise.all([import('./decode-log.js'), reading, earlier?.catch(() => {})])
        .then(
          ([{ deliverLog }, bytes]) => deliverLog(kernel, bytes, this.sink),
          // A failure is reported by the reads of the kernel's results.
          () => {},
        )
        .then(() => earlier);
      // A caller's encoder may still be about to write to it.
      if (memory.exposed) backend.clear(whole(memory));
      else {
        backend.destroyBuffer(memory);
        this.#buffers.delete(kernel);
      }
    }
  }

  /** Holds back a read until the lines that were logged before it have arrived. */
  async before(reading: Promise<ArrayBuffer>): Promise<ArrayBuffer> {
    this.#drain();
    const delivered = this.#delivered;
    // What the sink throws rejects this one read.
    this.#delivered = delivered?.catch(() => {});
    return (await Promise.all([reading, delivered]))[0];
  }

  dispose(): void {
    this.#drain();
    for (const memory of this.#buffers.values()) this.backend.destroyBuffer(memory);
  }
}
