import type { Device, Image } from 'typekernel';
import { zoom, type View } from './mandelbrot.kernel.js';

/** The eye of a spiral that goes on for ever. */
const TARGET = { re: 0.4245127190500396, im: 0.2075302281667453 };
/** In powers of ten. A little deeper, neighbouring pixels would be the same double. */
export const DEEPEST = 13;
const SECONDS_A_POWER = 2;

/** Magnified by `10 ** depth`, in a picture of that many rows. */
export function viewAt(depth: number, rows: number): View {
  return { ...TARGET, pitch: 10 ** -depth / rows, limit: Math.round(200 + 40 * depth) };
}

export interface Dive {
  readonly picture: Image<'rgba8unorm'>;
  /** Goes in, and from the deepest view out again. */
  step(dt: number): void;
  /** Fills the picture, and gives its depth. The first `split` columns are in f32, for comparison. */
  render(split: number): number;
}

export function createDive(gpu: Device, size: readonly [width: number, height: number]): Dive {
  const picture = gpu.image('rgba8unorm', size);
  let travelled = 0;
  return {
    picture,
    step: (dt) => (travelled += dt / SECONDS_A_POWER),
    render(split) {
      const depth = DEEPEST - Math.abs((travelled % (2 * DEEPEST)) - DEEPEST);
      gpu.run(zoom, { threads: size }, viewAt(depth, size[1]), split, picture);
      return depth;
    },
  };
}
