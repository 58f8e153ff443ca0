// Checks the browser's pictures, and works around the sources that its uploads get wrong.
import { fail, TypekernelError } from '../core/errors.js';
import type { AnyImageFormat } from '../core/format.js';
import { wrongArgument } from '../core/scalars.js';
import { isBgra } from '../core/texels.js';
import type { Box, ImageBackend } from './backend.js';
import { packTexels } from './channels.js';

/** By name, since a picture may come from another frame, and a worker lacks the classes of elements. */
export const kindOf = (source: unknown): string => Object.prototype.toString.call(source).slice(8, -1);

const hasPixels = (source: unknown): source is ImageData => Boolean((source as ImageData | undefined)?.data);

/** Zero while there is nothing to show. */
function measure(source: TexImageSource): [width: number, height: number] {
  const [image, video, frame] = [source as HTMLImageElement, source as HTMLVideoElement, source as VideoFrame];
  switch (hasPixels(source) ? 'ImageData' : kindOf(source)) {
    case 'HTMLImageElement':
      return image.complete ? [image.naturalWidth, image.naturalHeight] : [0, 0];
    case 'HTMLVideoElement':
      return video.readyState >= video.HAVE_CURRENT_DATA ? [video.videoWidth, video.videoHeight] : [0, 0];
    case 'VideoFrame':
      return [frame.displayWidth, frame.displayHeight];
    case 'ImageData':
    case 'ImageBitmap':
    case 'HTMLCanvasElement':
    case 'OffscreenCanvas':
      return [image.width, image.height];
    case 'GPUTexture':
    case 'WebGLTexture':
      return fail('argument', `A ${kindOf(source)} is no picture: use it as an image with wrapImage`);
    case 'Blob':
    case 'File':
      return fail('argument', 'A file is no picture yet: decode it with createImageBitmap');
    default:
      return wrongArgument("An image's size or picture", '[width, height], a bitmap, a canvas or a video', source);
  }
}

export function sizeOfPicture(format: AnyImageFormat, source: TexImageSource): [width: number, height: number] {
  const size = measure(source);
  if (!/^(rgba|bgra)8unorm/.test(format))
    fail('argument', `A picture is rgba8unorm, not ${format}. It may also be bgra8unorm, or either with -srgb`);
  if (!size.every(Boolean)) fail('argument', 'An image needs a size, or a picture that has loaded and is not closed');
  return size;
}

/** The picture on a 2D canvas, which holds colours multiplied by their alpha. */
export function redraw(
  source: TexImageSource,
  settings?: CanvasRenderingContext2DSettings,
): OffscreenCanvasRenderingContext2D {
  const size = measure(source);
  const context = new OffscreenCanvas(...size).getContext('2d', settings)!;
  context.drawImage(source as CanvasImageSource, 0, 0, ...size);
  return context;
}

export function writePixels(images: Pick<ImageBackend, 'write'>, to: Box, data: ArrayLike<number>): void {
  const { format } = to.level.shape;
  const isFloat = kindOf(data).startsWith('Float');
  const bytes = packTexels({ format, size: to.size }, isFloat ? Uint8ClampedArray.from(data, (x) => 255 * x) : data);
  images.write(to, isBgra(format) ? bytes.map((_, k) => bytes[k % 2 ? k : k ^ 2]) : bytes);
}

export function writePicture(images: ImageBackend, to: Box, source: TexImageSource): void {
  const [width, height] = sizeOfPicture(to.level.shape.format, source);
  if (width !== to.size[0]) fail('argument', `The picture is ${width} wide, not ${to.size[0]}`);
  if (height !== to.size[1]) fail('argument', `The picture is ${height} high, not ${to.size[1]}`);
  if (to.size[2] !== 1) fail('argument', 'A picture fills one layer: write it to image.region([0, 0, layer], size)');
  if (hasPixels(source)) return writePixels(images, to, source.data);
  // Chromium takes the unused byte of RGBX and BGRX for alpha.
  const isPadded = kindOf(source) === 'VideoFrame' && (source as VideoFrame).format?.endsWith('X');
  try {
    images.upload(to, isPadded ? redraw(source, { alpha: false }).canvas : source);
  } catch (cause) {
    if (cause instanceof TypekernelError) throw cause;
    const { name, message } = cause as Error;
    const reason = name === 'SecurityError' ? 'It comes from another origin, without CORS' : message;
    throw new TypekernelError('argument', `The browser cannot read the picture: ${reason}`, { cause });
  }
}
