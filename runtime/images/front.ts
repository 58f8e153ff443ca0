// What a device, a recorder and a graph do with images, the same way for every backend.
import type { Heap } from '../core/allocation.js';
import { fail } from '../core/errors.js';
import type { AnyImageFormat, ImageParameter } from '../core/format.js';
import { assertOptions } from '../core/options.js';
import { wrongArgument } from '../core/scalars.js';
import { isDepth, texelFormat } from '../core/texels.js';
import type { ImageOptions, TextureDescription } from './api.js';
import type { ImageArgument, ImageShape, Level } from './backend.js';
import { holdsIntegers, packTexels } from './channels.js';
import type { AnyCanvas } from './canvases.js';
import { DeviceImage } from './image.js';
import { sizeOfPicture } from './pictures.js';
import { byteSize, checkShape, describeShape, linkLevels, OPTIONS, wholeOf } from './shape.js';

function own(heap: Heap, first: Level): DeviceImage {
  const allocation = heap.track(first, () => heap.backend.images().destroy(first));
  return new DeviceImage(allocation, first.shape.levels, true);
}

const allocate = (heap: Heap, shape: ImageShape): DeviceImage => own(heap, heap.use().images().create(shape));

function newShape(heap: Heap, format: AnyImageFormat, size: readonly number[], options: ImageOptions = {}): ImageShape {
  texelFormat(format);
  if (isDepth(format)) fail('unsupported', `Only a renderer writes ${format}: give its texture to wrapImage`);
  if (!Array.isArray(size)) wrongArgument("An image's size", '[width, height]', size);
  assertOptions(options, OPTIONS);
  return checkShape(heap.backend, format, size, options);
}

function createImage(
  heap: Heap,
  format: AnyImageFormat,
  size: readonly number[] | TexImageSource,
  contents?: ArrayLike<number> | ImageOptions,
): DeviceImage {
  const picture = Array.isArray(size) ? undefined : (size as TexImageSource);
  const texels = !picture && 'length' in Object(contents) ? (contents as ArrayLike<number>) : undefined;
  const sides = picture === undefined ? (size as number[]) : sizeOfPicture(format, picture);
  const shape = newShape(heap, format, sides, texels ? {} : ((contents as ImageOptions) ?? {}));
  const bytes = texels && packTexels(shape, texels);
  const image = allocate(heap, shape);
  try {
    if (bytes) image.images.write(wholeOf(image.allocation.memory as Level), bytes);
    else if (picture) image.write(picture);
  } catch (error) {
    image.dispose();
    throw error;
  }
  return image;
}

function wrapImage(heap: Heap, handle: unknown, given: TextureDescription<AnyImageFormat> = {}): DeviceImage {
  const backend = heap.use();
  const images = backend.images();
  assertOptions(given, ['format', 'size', ...OPTIONS], 'description');
  const known = images.describe(handle, given);
  const format = given.format ?? known.format;
  const size = given.size ?? known.size?.slice(0, known.layers ? 2 : known.dimensions);
  if (!format || !Array.isArray(size))
    fail(
      'argument',
      `On ${backend.name}, wrapImage needs the texture's description: { format, size: [width, height] }`,
    );
  const layers = known.layers && known.size![2];
  const shape = checkShape(backend, format, size as number[], { levels: known.levels, layers, ...given });
  const differs = (key: 'format' | 'size' | 'dimensions'): boolean => `${known[key] ?? shape[key]}` !== `${shape[key]}`;
  if (
    differs('format') ||
    differs('size') ||
    shape.levels > (known.levels ?? Infinity) ||
    (differs('dimensions') && !shape.layers)
  )
    fail('argument', `The texture is ${describeShape({ ...shape, ...known })}, not ${describeShape(shape)}`);
  return own(heap, images.wrap(handle, shape));
}

export function presentImage(heap: Heap, image: unknown, canvas: AnyCanvas): void {
  if (!(image instanceof DeviceImage)) wrongArgument('present: image', 'an image', image);
  const level = image.memoryFor('present: image', heap) as Level;
  if (level.shape.dimensions !== 2 || holdsIntegers(image.format))
    fail('argument', `present: image must be a 2D float or norm image, not ${describeShape(level.shape)}`);
  if (typeof canvas?.getContext !== 'function') wrongArgument('present: canvas', 'a canvas', canvas);
  image.images.present(level, canvas);
}

/** Checks a run's argument, and writes its share of the uniform block. */
function bindImage(
  what: string,
  parameter: ImageParameter,
  block: DataView,
  value: unknown,
  heap: Heap,
  graph?: object,
): ImageArgument {
  const { format, dimensions, layers, levelsOffset, sizeOffset } = parameter;
  const fits = ({ shape, width, height, depth }: DeviceImage): boolean =>
    shape.dimensions === dimensions &&
    !shape.layers === !layers &&
    (layers !== 'cube' || (width === height && depth === 6)) &&
    (format === 'sampled' ? !holdsIntegers(shape.format) : shape.format === format);
  if (!(value instanceof DeviceImage && fits(value))) {
    const kind = layers === 'array' ? '2D array' : (layers ?? `${dimensions}D`);
    const given = value instanceof DeviceImage ? `, not ${describeShape(value.shape)}` : '';
    fail('argument', `${what} must be a ${kind} ${format === 'sampled' ? 'float or norm' : format} image${given}`);
  }
  const level = value.memoryFor(what, heap, graph) as Level;
  if (levelsOffset) block.setInt32(levelsOffset, value.levels, true);
  if (sizeOffset) value.size.forEach((side, axis) => block.setInt32(sizeOffset + 4 * axis, side, true));
  return { level, memory: level.memory, count: levelsOffset ? value.levels : 1 };
}

/** What stands for an image in a graph, and how to allocate it. Equal keys may share one image. */
function transientImage(
  heap: Heap,
  graph: object,
  ...[format, size, options]: [AnyImageFormat, readonly number[], ImageOptions?]
): { whole: DeviceImage; size: number; key: string; allocate(): DeviceImage } {
  const shape = newShape(heap, format, size, options);
  const first = linkLevels(shape, () => ({ memory: undefined }));
  const bytes = first.levels.reduce((sum, level) => sum + byteSize(level.shape), 0);
  const whole = new DeviceImage({ heap, memory: first, free() {}, graph }, shape.levels);
  return { whole, size: bytes, key: describeShape(shape), allocate: () => allocate(heap, shape) };
}

export const FRONT = { image: createImage, wrapImage, bindImage, transientImage };
