import type { Images, ImageShape } from '../core/backend.js';
import { isWritten, type ImageParameter } from '../core/format.js';
import { roundUp } from '../core/layout.js';
import { texelFormat } from '../core/texels.js';
import type { WebGpuBackend } from './backend.js';
import { IMAGE_USAGE } from './flags.js';
import type { Entry } from './program.js';
import type { Reader } from './reader.js';
import type { Stream } from './stream.js';
import { track, type Texture } from './tracked.js';

/** Only the parameters of a kernel's twin for samplers have an `entry`. */
export function imageEntry({ access, dimensions, format: declared, entry }: ImageParameter & { entry?: Entry }): Entry {
  if (entry) return entry;
  const viewDimension = `${dimensions}d` as const;
  const format = declared === 'sampled' ? 'r32float' : declared;
  if (isWritten(access))
    return { storageTexture: { viewDimension, format, access: access === 'write' ? 'write-only' : 'read-write' } };
  const { kind } = texelFormat(format);
  return { texture: { viewDimension, sampleType: kind === 'uint' || kind === 'sint' ? kind : 'unfilterable-float' } };
}

function createTexture(device: GPUDevice, shape: ImageShape): Texture {
  const { format, dimensions, size } = shape;
  return track(device, () => ({
    handle: device.createTexture({ format, dimension: `${dimensions}d`, size: [...size], usage: IMAGE_USAGE }),
    shape,
  }));
}

function writeTexture(stream: Stream, texture: Texture, bytes: Uint8Array): void {
  const { format, size } = texture.shape;
  const layout = { bytesPerRow: size[0] * texelFormat(format).size, rowsPerImage: size[1] };
  stream.upload(texture, true, (queue) =>
    queue.writeTexture({ texture: texture.handle }, bytes as Uint8Array<ArrayBuffer>, layout, [...size]),
  );
}

function readTexture(reader: Reader, texture: Texture): Promise<ArrayBuffer> {
  const { format, size } = texture.shape;
  const rowSize = size[0] * texelFormat(format).size;
  const bytesPerRow = roundUp(rowSize, 256);
  const rows = size[1] * size[2];
  const fill = (encoder: GPUCommandEncoder, buffer: GPUBuffer): void =>
    encoder.copyTextureToBuffer({ texture: texture.handle }, { buffer, bytesPerRow, rowsPerImage: size[1] }, [...size]);
  const dropPadding = (mapped: ArrayBuffer): ArrayBuffer => {
    const bytes = new Uint8Array(rowSize * rows);
    for (let row = 0; row < rows; row++) bytes.set(new Uint8Array(mapped, row * bytesPerRow, rowSize), row * rowSize);
    return bytes.buffer;
  };
  return reader.read(texture, bytesPerRow * rows, fill, dropPadding);
}

export const imagesOf = (backend: WebGpuBackend): Images<Texture> => ({
  create: (shape) => createTexture(backend.raw, shape),
  destroy: (texture) => backend.stream.destroy(texture),
  write: (texture, bytes) => writeTexture(backend.stream, texture, bytes),
  read: (texture) => backend.afterLogs(readTexture(backend.reader, texture)),
});
