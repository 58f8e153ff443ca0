import type { WebGpuBackend } from './backend.js';
import { COPY_DST, COPY_SRC } from './flags.js';

const LEDGER_BYTES = 2 ** 20;

/** Holds the uniforms of dispatches in a caller's encoder. It is only added to, since nothing tells when the caller submits. */
export class Ledger {
  /** What one copy brings: the uniforms of 64 small dispatches. */
  readonly window = 2 ** 14;
  readonly #device: GPUDevice;
  #buffer?: GPUBuffer;
  #end = 0;

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  /** The copy comes first in the encoder, and so has to cover dispatches that are yet to be asked for. */
  open(encoder: GPUCommandEncoder, uniforms: GPUBuffer, least: number): void {
    const span = Math.max(least, this.window);
    if (!this.#buffer || this.#end + span > LEDGER_BYTES) {
      this.#buffer = this.#device.createBuffer({ size: LEDGER_BYTES, usage: COPY_SRC | COPY_DST });
      this.#end = 0;
    }
    encoder.copyBufferToBuffer(this.#buffer, this.#end, uniforms, 0, span);
  }

  /** Supplies what the last copy brings. */
  fill(bytes: ArrayBuffer, size: number): void {
    this.#device.queue.writeBuffer(this.#buffer!, this.#end, bytes, 0, size);
    this.#end += size;
  }

  dispose(): void {
    this.#buffer?.destroy();
  }
}

/** Has the commands of `work` go into the caller's encoder. */
export function recordInto({ raw, stream }: WebGpuBackend, encoder: GPUCommandEncoder, work: () => void): void {
  // A graph's own pass may hand back the encoder that it was given.
  if (encoder === (stream.target ?? stream.pending)) {
    work();
    return stream.endPass();
  }
  const outer = stream.target;
  stream.ledger ??= new Ledger(raw);
  stream.flush();
  stream.target = encoder;
  try {
    work();
  } finally {
    stream.flush();
    stream.target = outer;
  }
}
