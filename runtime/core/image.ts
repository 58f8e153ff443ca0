import { fromHalfBits, toHalfBits } from '../lang/half.js';
import { Resource, type Heap } from './allocation.js';
import type { ImageShape } from './backend.js';
import { wholeNumber } from './buffer.js';
import { assertWithin, fail } from './errors.js';
import type { ImageFormat, ImageParameter } from './format.js';
import { bytesOf } from './pack.js';
import { wrongArgument } from './scalars.js';
import { texelFormat } from './texels.js';

/** The pixels of anything that a 2D canvas can draw. Every backend gets the same bytes this way. */
function pixelsOf(source: TexImageSource): ImageData {
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- each kind of source has its own names for its natural size
  const any = source as Record<string, any>;
  if (any?.data) return source as ImageData;
  const measure = (side: string): number =>
    any?.[`video${side}`] ?? any?.[`natural${side}`] ?? any?.[`display${side}`] ?? any?.[side.toLowerCase()];
  const [width, height] = [measure('Width'), measure('Height')];
  if (!(width && height)) fail('argument', 'An image needs a size, or a picture that has loaded');
  // Every kind of picture is a class of the platform's, and so has a tag.
  if (!(Symbol.toStringTag in source)) wrongArgument("An image's size", '[width, height]', source);
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
  context.drawImage(source as CanvasImageSource, 0, 0);
  return context.getImageData(0, 0, width, height);
}

function packTexels({ format, size }: ImageShape, texels: ArrayLike<number>): Uint8Array {
  const { channels, kind, Channels } = texelFormat(format);
  const length = size[0] * size[1] * size[2] * channels;
  if (texels?.length !== length) fail('argument', `texels must be ${length} numbers, not ${texels?.length}`);
  if (format !== 'rgba16float' && texels instanceof Channels) return bytesOf(texels);
  for (let index = 0; index < length; index++) {
    if (typeof texels[index] !== 'number') wrongArgument(`texels[${index}]`, 'a number', texels[index]);
  }
  if (format === 'rgba16float') return bytesOf(Uint16Array.from(texels, toHalfBits));
  const stored = new Channels(texels);
  for (let index = 0; index < length && kind !== 'float'; index++) {
    if (stored[index] !== texels[index])
      fail('argument', `texels[${index}] is ${texels[index]}, which a ${Channels.name} cannot hold`);
  }
  return bytesOf(stored);
}

function pixelsFor(format: ImageFormat, source: TexImageSource): ImageData {
  return format === 'rgba8unorm' ? pixelsOf(source) : fail('argument', `A picture is rgba8unorm, not ${format}`);
}

/** The public `Image`. */
export class DeviceImage extends Resource {
  readonly format: ImageFormat;
  readonly width: number;
  readonly height: number;
  readonly depth: number;

  constructor(
    heap: Heap,
    readonly shape: ImageShape,
  ) {
    const images = heap.use().images();
    super(heap.track(images.create(shape), images.destroy), true);
    this.format = shape.format;
    [this.width, this.height, this.depth] = shape.size;
  }

  write(source: ArrayLike<number> | TexImageSource): void {
    const texture = this.memoryFor('The image');
    const pixels = 'length' in Object(source) ? undefined : pixelsFor(this.format, source as TexImageSource);
    if (pixels && pixels.width !== this.width)
      fail('argument', `The picture is ${pixels.width} wide, not ${this.width}`);
    this.allocation.heap.backend.images().write(texture, packTexels(this.shape, pixels?.data ?? (source as number[])));
  }

  async read(): Promise<ArrayLike<number>> {
    const bytes = await this.allocation.heap.backend.images().read(this.memoryFor('The image'));
    const stored = new (texelFormat(this.format).Channels)(bytes);
    return this.format === 'rgba16float' ? Float32Array.from(stored, fromHalfBits) : stored;
  }
}

export function createImage(
  heap: Heap,
  format: ImageFormat,
  size: readonly number[] | TexImageSource,
  texels?: ArrayLike<number>,
): DeviceImage {
  if (!Array.isArray(size)) {
    const { width, height, data } = pixelsFor(format, size as TexImageSource);
    return createImage(heap, format, [width, height], data);
  }
  const { limits } = heap.backend;
  const dimensions = size.length;
  if ((dimensions !== 2 && dimensions !== 3) || size.includes(0)) {
    fail('argument', `An image's size must be two or three numbers above 0, not [${size}]`);
  }
  const limit = `maxImageSize${dimensions}D` as const;
  for (const side of size) assertWithin("The image's side", wholeNumber('size', side), limit, limits[limit]);
  const [width, height, depth = 1] = size;
  const bytes = width * height * depth * texelFormat(format).size;
  assertWithin("The image's size in bytes", bytes, 'maxBufferSize', limits.maxBufferSize);

  const shape: ImageShape = { format, dimensions, size: [width, height, depth] };
  const contents = texels && packTexels(shape, texels);
  const image = new DeviceImage(heap, shape);
  if (contents) heap.backend.images().write(image.allocation.memory, contents);
  return image;
}

export function asImage(what: string, value: unknown, { format, dimensions }: ImageParameter): DeviceImage {
  const sampled = format === 'sampled';
  if (value instanceof DeviceImage && value.shape.dimensions === dimensions) {
    if (sampled ? !value.format.endsWith('int') : value.format === format) return value;
  }
  fail('argument', `${what} must be a ${dimensions}D ${sampled ? 'float or norm' : format} image`);
}
