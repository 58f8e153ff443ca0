// Writes a picture to an image, and works around the sources that browsers' uploads get wrong.
import { fail, TypekernelError } from '../core/errors.js';
import { isBgra } from '../core/texels.js';
import type { Box, ImageBackend } from './backend.js';
import { packTexels, swapRedAndBlue } from './channels.js';
import { exactPixels } from './frames.js';
import { hasPixels, kindOf, redraw, sizeOfPicture, withFrame } from './pictures.js';

export function writePixels(images: Pick<ImageBackend, 'write'>, to: Box, data: ArrayLike<number>): void {
  const { format } = to.level.shape;
  const isFloat = kindOf(data).startsWith('Float');
  const bytes = packTexels({ format, size: to.size }, isFloat ? Uint8ClampedArray.from(data, (x) => 255 * x) : data);
  images.write(to, isBgra(format) ? swapRedAndBlue(bytes.slice()) : bytes);
}

/** An SVG that gives no size of its own is fitted into 300 × 150, and no frame can be made of it. */
function isSizeless(image: HTMLImageElement): boolean {
  try {
    return (image.naturalWidth === 300 || image.naturalHeight === 150) && withFrame(image, () => false);
  } catch {
    return true;
  }
}

/** Uploads crop an image that `srcset` has made denser. WebGL draws an SVG at its element's size, and needs it to have one. */
function atNaturalSize(image: HTMLImageElement): TexImageSource {
  const { width, height, naturalWidth, naturalHeight, src, srcset, currentSrc, crossOrigin } = image;
  const isPlain = width === naturalWidth && height === naturalHeight && !srcset && src === currentSrc;
  // An image that the page has loaded is complete at once.
  const plain = isPlain
    ? image
    : Object.assign(image.ownerDocument.createElement('img'), { crossOrigin, src: currentSrc });
  return plain.complete && plain.naturalWidth === naturalWidth && !isSizeless(plain) ? plain : redraw(image).canvas;
}

function writeFrame(images: ImageBackend, to: Box, frame: VideoFrame, source: TexImageSource): void {
  const pixels = exactPixels(frame, to.size[0], to.size[1]);
  if (pixels) return writePixels(images, to, pixels);
  images.upload(to, frame.format?.endsWith('X') ? redraw(source, { alpha: false }).canvas : source);
}

export function writePicture(images: ImageBackend, to: Box, source: TexImageSource): void {
  const [width, height] = sizeOfPicture(to.level.shape.format, source);
  if (width !== to.size[0]) fail('argument', `The picture is ${width} wide, not ${to.size[0]}`);
  if (height !== to.size[1]) fail('argument', `The picture is ${height} high, not ${to.size[1]}`);
  if (to.size[2] !== 1) fail('argument', 'A picture fills one layer: write it to image.region([0, 0, layer], size)');
  if (hasPixels(source)) return writePixels(images, to, source.data);
  const kind = kindOf(source);
  try {
    if (kind === 'VideoFrame') writeFrame(images, to, source as VideoFrame, source);
    else if (kind === 'HTMLVideoElement' && globalThis.VideoFrame)
      withFrame(source as HTMLVideoElement, (frame) => writeFrame(images, to, frame, source));
    else images.upload(to, kind === 'HTMLImageElement' ? atNaturalSize(source as HTMLImageElement) : source);
  } catch (cause) {
    if (cause instanceof TypekernelError) throw cause;
    const { name, message } = cause as Error;
    const reason = name === 'SecurityError' ? 'It comes from another origin, without CORS' : message;
    throw new TypekernelError('argument', `The browser cannot read the picture: ${reason}`, { cause });
  }
}
