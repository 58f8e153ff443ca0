// Tells the browser's pictures apart, and measures them.
import { fail } from '../core/errors.js';
import type { AnyImageFormat } from '../core/format.js';
import { wrongArgument } from '../core/scalars.js';

/** By name, since a picture may come from another frame, and a worker lacks the classes of elements. */
export const kindOf = (source: unknown): string => Object.prototype.toString.call(source).slice(8, -1);

export const hasPixels = (source: unknown): source is ImageData => Boolean((source as ImageData | undefined)?.data);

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

export function withFrame<T>(source: CanvasImageSource, use: (frame: VideoFrame) => T, init?: VideoFrameInit): T {
  const frame = new VideoFrame(source, { timestamp: 0, ...init });
  try {
    return use(frame);
  } finally {
    frame.close();
  }
}
