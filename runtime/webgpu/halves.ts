// Buffer commands move whole words, but a range of f16 may start or end inside one. Texture copies move single texels.
import type { ByteRange } from '../core/backend.js';
import { roundUp } from '../core/layout.js';
import type { WebGpuBackend } from './backend.js';
import { TEXTURE_COPIES } from './flags.js';
import { track, whole, type Memory } from './tracked.js';

/** The widest row that every device has. */
const ROW = 4096;

/** Without `from`, it copies the zeros of a new texture. */
export function copyHalves(
  { raw, stream }: WebGpuBackend,
  from: ByteRange<Memory> | undefined,
  to: ByteRange<Memory>,
): void {
  const row = track(raw, () => ({
    handle: raw.createTexture({ format: 'r16uint', size: [ROW], usage: TEXTURE_COPIES }),
  }));
  const texels = { texture: row.handle };
  const encoder = stream.encoder();
  for (let done = 0; done < to.size; done += ROW * 2) {
    const extent = [Math.min(ROW, (to.size - done) / 2)];
    if (from) encoder.copyBufferToTexture({ buffer: from.memory.handle, offset: from.offset + done }, texels, extent);
    encoder.copyTextureToBuffer(texels, { buffer: to.memory.handle, offset: to.offset + done }, extent);
  }
  stream.use([{ memory: row }]);
  stream.destroy(row);
}

export function writeHalves(backend: WebGpuBackend, to: ByteRange<Memory>, bytes: Uint8Array): void {
  const memory = backend.createBuffer(roundUp(to.size, 4));
  const padded = new Uint8Array(memory.size);
  padded.set(bytes);
  backend.write(whole(memory), padded);
  backend.copy({ memory, offset: 0, size: to.size }, to);
  backend.destroyBuffer(memory);
}
