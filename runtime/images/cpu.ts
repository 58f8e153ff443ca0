// Images on the CPU.
import type { Backend } from '../core/backend.js';
import { fail } from '../core/errors.js';
import { isSrgb } from '../core/texels.js';
import type { CpuImage } from '../cpu/program.js';
import type { ImageBackend, ImageShape } from './backend.js';
import { flatContext } from './canvases.js';
import { convertTexels } from './convert.js';
import { installImages } from './install.js';
import { linearImages, type LinearLevel } from './linear.js';
import { kindOf, redraw } from './pictures.js';
import { byteSize, describeShape, linkLevels, texelCount } from './shape.js';
import { writePixels } from './upload.js';
import { straightPixels } from './straight-pixels.js';

type CpuLevel = LinearLevel<ArrayBuffer>;

function pixelsOf(source: TexImageSource, width: number, height: number): ArrayLike<number> {
  const { data } = redraw(source, { willReadFrequently: true }).getImageData(0, 0, width, height);
  let isOpaque = true;
  for (let alpha = 3; alpha < data.length && isOpaque; alpha += 4) isOpaque = data[alpha] === 255;
  const mayBeStraight = !isOpaque && /^(ImageBitmap|HTMLImageElement|VideoFrame)$/.test(kindOf(source));
  return (mayBeStraight && straightPixels(source, width, height)) || data;
}

function present(level: CpuLevel, canvas: HTMLCanvasElement | OffscreenCanvas): void {
  const { shape } = level;
  const context = flatContext(canvas, shape);
  const format = isSrgb(shape.format) ? 'rgba8unorm-srgb' : 'rgba8unorm';
  const pixels = new Uint8ClampedArray(4 * texelCount(shape.size));
  if (format === shape.format) pixels.set(new Uint8Array(level.memory, 0, pixels.length));
  else convertTexels(level, { memory: pixels.buffer, offset: 0 }, { ...shape, format });
  context.putImageData(new ImageData(pixels, shape.size[0]), 0, 0);
}

export function install(backend: Backend<ArrayBuffer>): void {
  /** The levels whose memory the caller has. */
  const exposed = new WeakMap<ArrayBuffer, CpuLevel>();
  const create = (shape: ImageShape, first?: ArrayBuffer): CpuLevel =>
    linkLevels(shape, (level) => ({
      memory: (level.index === 0 && first) || backend.createBuffer(byteSize(level.shape)),
      version: 0,
    }));

  const operations = linearImages<ArrayBuffer, CpuLevel>(backend, {
    allocate: (shape, size) => create(shape, backend.createBuffer(size)),
    free() {},
    isExposed: ({ memory }) => exposed.has(memory),
    convert: convertTexels,
    resource: ({ memory, shape: { format, size } }) => ({ memory, format, size }) as CpuImage,
  });
  const own: ImageBackend<CpuLevel, ArrayBuffer> = {
    ...operations,
    maxLayers: 2048,
    create,
    destroy() {},
    describe: (handle) => exposed.get(backend.wrap(handle).memory)?.shape ?? {},
    wrap(handle: ArrayBuffer, shape) {
      const size = byteSize(shape);
      if (handle.byteLength !== size)
        fail('argument', `${describeShape(shape)} takes ${size} bytes, and the memory has ${handle.byteLength}`);
      const known = exposed.get(handle);
      if (known?.index) fail('argument', 'That is the memory of one level: use image.level');
      if (!known) exposed.set(handle, create(shape, handle));
      return exposed.get(handle)!;
    },
    expose(level) {
      exposed.set(level.memory, level);
      return level.memory;
    },
    upload: (to, picture) => writePixels(operations, to, pixelsOf(picture, to.size[0], to.size[1])),
    present,
  };
  installImages(backend, own);
}
