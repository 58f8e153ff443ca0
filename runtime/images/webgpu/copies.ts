// Moves texels among textures, buffers and the host.
import type { ByteRange } from '../../core/backend.js';
import { memoize, roundUp } from '../../core/layout.js';
import { isDepth, texelFormat } from '../../core/texels.js';
import type { WebGpuBackend } from '../../webgpu/backend.js';
import { COPY_DST, COPY_SRC } from '../../webgpu/flags.js';
import { createMemory, type Memory, type Use } from '../../webgpu/tracked.js';
import { handleFor } from '../../webgpu/usage.js';
import type { Box } from '../backend.js';
import { byteSize } from '../shape.js';
import { blit } from './blit.js';
import { assertUsage, carrierFor, type GpuLevel } from './textures.js';

type GpuBox = Box<GpuLevel>;
type Range = ByteRange<Memory>;

/** WebGPU wants each row of a buffer to start at a multiple of this. */
const ROW_ALIGNMENT = 256;
/** Several of the longest rows. */
const ZERO_BYTES = 2 ** 22;

const rowSizeOf = ({ level, size }: GpuBox): number => size[0] * texelFormat(level.shape.format).size;
export const paddedRowSize = (box: GpuBox): number => roundUp(rowSizeOf(box), ROW_ALIGNMENT);

export const cornerOf = ({ level, origin: [x, y, z] }: GpuBox, row = 0, layer = 0): GPUTexelCopyTextureInfo => ({
  texture: level.memory.handle,
  mipLevel: level.index,
  origin: [x, y + row, z + layer],
});

export const coversTexture = ({ level, isWhole }: GpuBox): boolean => isWhole && level.levels.length === 1;

function writing(box: GpuBox): Use {
  assertUsage(box.level, 'COPY_DST');
  return { memory: box.level.memory, writes: true, replaces: coversTexture(box) };
}

/** The box where a copy can reach it. Depths are drawn to floats first. */
function copiable(backend: WebGpuBackend, box: GpuBox): GpuBox {
  const { level } = box;
  if (!isDepth(level.shape.format)) {
    assertUsage(level, 'COPY_SRC');
    return box;
  }
  const carrier = carrierFor(backend, level);
  blit(backend, level, carrier);
  return { ...box, level: carrier };
}

export function writeBox({ stream }: WebGpuBackend, to: GpuBox, bytes: Uint8Array): void {
  const layout = { bytesPerRow: rowSizeOf(to), rowsPerImage: to.size[1] };
  stream.upload(to.level.memory, writing(to).replaces!, (queue) =>
    queue.writeTexture(cornerOf(to), bytes as Uint8Array<ArrayBuffer>, layout, [...to.size]),
  );
}

export function readBox(backend: WebGpuBackend, box: GpuBox): Promise<ArrayBuffer> {
  const from = copiable(backend, box);
  const { size } = from;
  const [rowSize, bytesPerRow, rows] = [rowSizeOf(from), paddedRowSize(from), size[1] * size[2]];
  const fill = (encoder: GPUCommandEncoder, buffer: GPUBuffer): void =>
    encoder.copyTextureToBuffer(cornerOf(from), { buffer, bytesPerRow, rowsPerImage: size[1] }, [...size]);
  const dropPadding = (mapped: ArrayBuffer): ArrayBuffer => {
    const bytes = new Uint8Array(rowSize * rows);
    for (let row = 0; row < rows; row++) bytes.set(new Uint8Array(mapped, row * bytesPerRow, rowSize), row * rowSize);
    return bytes.buffer;
  };
  return backend.reader.read(from.level.memory, bytesPerRow * rows, fill, dropPadding);
}

export function copyBoxes({ stream }: WebGpuBackend, from: GpuBox, to: GpuBox): void {
  assertUsage(from.level, 'COPY_SRC');
  stream.use([{ memory: from.level.memory }, writing(to)]);
  stream.encoder().copyTextureToTexture(cornerOf(from), cornerOf(to), [...to.size]);
}

/** Between a box and a buffer whose rows lie `bytesPerRow` apart. */
export function copyRows(
  backend: WebGpuBackend,
  given: GpuBox,
  direction: 'to' | 'from',
  range: Range,
  bytesPerRow = rowSizeOf(given),
): void {
  const { stream } = backend;
  const isToBuffer = direction === 'to';
  const buffer = handleFor(range, isToBuffer ? COPY_DST : COPY_SRC);
  if (range.offset % texelFormat(given.level.shape.format).size)
    return copyUnalignedRows(backend, given, direction, range);
  const box = isToBuffer ? copiable(backend, given) : given;
  const [width, height, depth] = box.size;
  const target = { memory: range.memory, writes: true, replaces: range.size === range.memory.size };
  stream.use(isToBuffer ? [{ memory: box.level.memory }, target] : [{ memory: range.memory }, writing(box)]);

  const encoder = stream.encoder();
  const copy = (corner: GPUTexelCopyTextureInfo, layout: GPUTexelCopyBufferLayout, extent: number[]): void =>
    isToBuffer
      ? encoder.copyTextureToBuffer(corner, { buffer, ...layout }, extent)
      : encoder.copyBufferToTexture({ buffer, ...layout }, corner, extent);
  if (bytesPerRow % ROW_ALIGNMENT === 0)
    return copy(cornerOf(box), { offset: range.offset, bytesPerRow, rowsPerImage: height }, [...box.size]);
  for (let row = 0; row < height * depth; row++)
    copy(cornerOf(box, row % height, Math.floor(row / height)), { offset: range.offset + row * bytesPerRow }, [width]);
}

/** A copy starts at a multiple of the texel's size, so other ranges go through a buffer of their own. */
function copyUnalignedRows(backend: WebGpuBackend, box: GpuBox, direction: 'to' | 'from', range: Range): void {
  const size = byteSize({ format: box.level.shape.format, size: box.size });
  const staged = { memory: backend.createBuffer(roundUp(size, 4)), offset: 0, size };
  if (direction === 'from') backend.copy(range, staged);
  copyRows(backend, box, direction, staged);
  if (direction === 'to') backend.copy(staged, range);
  // A caller's encoder may be submitted at any time, so its buffer is left to the garbage collector.
  if (!backend.stream.target) backend.destroyBuffer(staged.memory);
}

/** Made by the first clear, and shared by all. */
export const zerosOf = memoize((_: WebGpuBackend): { memory?: Memory } => ({}));

export function clearBox(backend: WebGpuBackend, box: GpuBox): void {
  const { raw: device, stream } = backend;
  const zeros = (zerosOf(backend).memory ??= { ...createMemory(device, ZERO_BYTES, COPY_SRC), internal: true });
  const [width, height, depth] = box.size;
  const source = { buffer: zeros.handle, bytesPerRow: paddedRowSize(box) };
  const rows = Math.floor(ZERO_BYTES / source.bytesPerRow);
  stream.use([{ memory: zeros }, writing(box)]);
  for (let layer = 0; layer < depth; layer++) {
    for (let row = 0; row < height; row += rows)
      stream.encoder().copyBufferToTexture(source, cornerOf(box, row, layer), [width, Math.min(rows, height - row)]);
  }
}
