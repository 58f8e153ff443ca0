// Moves texels among textures, buffers and the host.
import type { ByteRange } from '../../core/backend.js';
import { memoize, roundUp } from '../../core/layout.js';
import { isDepth, texelFormat } from '../../core/texels.js';
import type { WebGpuBackend } from '../../webgpu/backend.js';
import { COPY_DST, COPY_SRC } from '../../webgpu/flags.js';
import { MOST_BYTES, moveRows, withStaging, type Rows } from '../../webgpu/move-rows.js';
import { createMemory, whole, type Memory, type Use } from '../../webgpu/tracked.js';
import { handleFor } from '../../webgpu/usage.js';
import type { Box } from '../backend.js';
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
  if (range.offset % ROW_ALIGNMENT || bytesPerRow % ROW_ALIGNMENT)
    return copyUnalignedRows(backend, given, direction, { ...range, pitch: bytesPerRow });
  const box = isToBuffer ? copiable(backend, given) : given;
  const target = { memory: range.memory, writes: true, replaces: range.size === range.memory.size };
  stream.use(isToBuffer ? [{ memory: box.level.memory }, target] : [{ memory: range.memory }, writing(box)]);

  const layout = { buffer, offset: range.offset, bytesPerRow, rowsPerImage: box.size[1] };
  if (isToBuffer) stream.encoder().copyTextureToBuffer(cornerOf(box), layout, [...box.size]);
  else stream.encoder().copyBufferToTexture(layout, cornerOf(box), [...box.size]);
}

/** Goes through a buffer of padded rows, a slab of the box at a time. */
function copyUnalignedRows(backend: WebGpuBackend, box: GpuBox, direction: 'to' | 'from', packed: Rows & Range): void {
  const [[width, height, depth], [x, y, z]] = [box.size, box.origin];
  const pitch = paddedRowSize(box);
  const rows = Math.min(height, Math.floor(MOST_BYTES / pitch));
  const layers = Math.min(depth, Math.floor(MOST_BYTES / pitch / rows));
  if (direction === 'from') backend.stream.use([writing(box)]);
  else backend.stream.use([{ memory: packed.memory, writes: true, replaces: packed.size === packed.memory.size }]);
  withStaging(backend, pitch * rows * layers, (memory) => {
    const padded = { ...whole(memory), pitch };
    for (let layer = 0; layer < depth; layer += layers) {
      for (let row = 0; row < height; row += rows) {
        const size = [width, Math.min(rows, height - row), Math.min(layers, depth - layer)] as const;
        const slab = { level: box.level, origin: [x, y + row, z + layer], size, isWhole: false } as const;
        const part = { ...packed, offset: packed.offset + (layer * height + row) * packed.pitch };
        if (direction === 'from') moveRows(backend, part, padded, rowSizeOf(box), size[1] * size[2]);
        copyRows(backend, slab, direction, padded, pitch);
        if (direction === 'to') moveRows(backend, padded, part, rowSizeOf(box), size[1] * size[2]);
      }
    }
  });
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
