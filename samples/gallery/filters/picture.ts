// The picture to filter: the user's own, or a painted one.
import type { Image } from 'typekernel';
import { element } from '../shell/dom.js';
import type { Stage } from '../shell/sample.js';
import { paintLandscape } from './landscape.kernel.js';

const FULL_PIXELS = 1.5e6;
/** Every backend's images can be this wide. */
const LONGEST_SIDE = 2048;

export interface OwnPicture {
  readonly image: HTMLImageElement;
  /** It has no pixels of its own, so it can be drawn at any size. */
  readonly isVector: boolean;
}

/** Through an element, since `createImageBitmap` takes no SVG file. Rejects if the file is no picture. */
export async function openPicture(file: File): Promise<OwnPicture> {
  const image = element('img', { src: URL.createObjectURL(file) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return { image, isVector: file.type === 'image/svg+xml' };
}

export function uploadPicture({ gpu, scaled }: Stage, { image, isVector }: OwnPicture): Image<'rgba8unorm'> {
  // An SVG need not say how large it is.
  const sides = [image.naturalWidth || 300, image.naturalHeight || 150];
  const fit = Math.min(LONGEST_SIDE / Math.max(...sides), Math.sqrt(scaled(FULL_PIXELS) / (sides[0] * sides[1])));
  const [width, height] = sides.map((side) => Math.max(Math.round(side * (isVector ? fit : Math.min(fit, 1))), 1));
  const context = element('canvas', { width, height }).getContext('2d', { willReadFrequently: true })!;
  context.imageSmoothingQuality = 'high';
  if (isVector) {
    // Drawings are mostly made for a white page.
    context.fillStyle = 'white';
    context.fillRect(0, 0, width, height);
  }
  context.drawImage(image, 0, 0, width, height);
  return gpu.image('rgba8unorm', context.getImageData(0, 0, width, height));
}

export function paintPicture({ gpu, scaled }: Stage): Image<'rgba8unorm'> {
  const height = Math.ceil(Math.sqrt(scaled(FULL_PIXELS / 1.5)));
  const size = [Math.ceil(1.5 * height), height] as const;
  const picture = gpu.image('rgba8unorm', size);
  gpu.run(paintLandscape, { threads: size }, picture);
  return picture;
}
