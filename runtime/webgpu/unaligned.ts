// Buffer commands move whole words, but a range of narrow numbers may start or end inside one. Texture copies move
// single texels, so such bytes go through a texture.
import type { ByteRange } from '../core/backend.js';
import type { WebGpuBackend } from './backend.js';
import { TEXTURE_COPIES } from './flags.js';
import { track, whole, type Memory } from './tracked.js';

type Range = ByteRange<Memory>;

/** The longest side that every device has. */
const SIDE = 4096;

/** Calls `move` for the bytes before the range's first whole word, for its whole words, and for the rest. */
function inParts({ offset, size }: Range, move: (start: number, size: number, isWords: boolean) => void): void {
  const head = Math.min(size, -offset & 3);
  const tail = (size - head) % 4;
  if (head) move(0, head, false);
  if (size > head + tail) move(head, size - head - tail, true);
  if (tail) move(size - tail, tail, false);
}

/** Without `from`, it copies the zeros of a new texture. */
export function copyUnaligned({ raw, stream }: WebGpuBackend, from: Range | undefined, to: Range): void {
  const encoder = stream.encoder();
  const target = to.memory.handle;
  const moveTexels = (start: number, size: number): void => {
    const shape = [Math.min(size, SIDE), Math.min(Math.ceil(size / SIDE), SIDE)];
    const staging = track(raw, () => ({
      handle: raw.createTexture({ format: 'r8uint', size: shape, usage: TEXTURE_COPIES }),
    }));
    const texels = { texture: staging.handle };
    for (let done = start, left; (left = start + size - done) > 0;) {
      const extent = left < SIDE ? [left, 1] : [SIDE, Math.min(Math.floor(left / SIDE), SIDE)];
      const at = ({ memory, offset }: Range): GPUTexelCopyBufferInfo => ({
        buffer: memory.handle,
        offset: offset + done,
        bytesPerRow: SIDE,
      });
      if (from) encoder.copyBufferToTexture(at(from), texels, extent);
      encoder.copyTextureToBuffer(texels, at(to), extent);
      done += extent[0] * extent[1];
    }
    stream.use([{ memory: staging }]);
    stream.destroy(staging);
  };
  if (from && (from.offset - to.offset) % 4) return moveTexels(0, to.size);
  inParts(to, (start, size, isWords) => {
    if (!isWords) moveTexels(start, size);
    else if (from) encoder.copyBufferToBuffer(from.memory.handle, from.offset + start, target, to.offset + start, size);
    else encoder.clearBuffer(target, to.offset + start, size);
  });
}

export function writeUnaligned(backend: WebGpuBackend, to: Range, bytes: Uint8Array): void {
  inParts(to, (start, size, isWords) => {
    const [part, contents] = [{ ...to, offset: to.offset + start, size }, bytes.subarray(start, start + size)];
    if (isWords) return backend.write(part, contents);
    const memory = backend.createBuffer(4);
    backend.write(whole(memory), Uint8Array.of(...contents, 0, 0, 0).subarray(0, 4));
    backend.copy({ memory, offset: 0, size }, part);
    backend.destroyBuffer(memory);
  });
}
