import { f32, u32, type Buffer, type Device, type Image } from 'typekernel';
import { histogram } from 'typekernel/primitives';
import { blur, grayscale } from '../../images/images.kernel.js';
import { disposeAll } from '../simulation.js';
import { expose, measure, meter } from './exposure.kernel.js';

type Picture = Image<'rgba8unorm'>;

export interface Settings {
  exposure: boolean;
  grayscale: boolean;
  /** How many times to blur. */
  blur: number;
}

export interface Filters {
  /** The histogram of the picture's brightness, before any filter. */
  readonly bins: Buffer<u32>;
  /** Gives the filtered picture, which the next step overwrites. The exposure adapts over time, as an eye does. */
  step(dt: number, settings: Settings): Picture;
  dispose(): void;
}

export function createFilters(gpu: Device, picture: Picture): Filters {
  const size = [picture.width, picture.height] as const;
  const pair = [gpu.image('rgba8unorm', size), gpu.image('rgba8unorm', size)];
  const levels = gpu.buffer(u32, picture.width * picture.height);
  const bins = gpu.buffer(u32, 128);
  const stops = gpu.buffer(f32, 1);
  gpu.run(measure, { threads: levels.length }, picture, levels);
  histogram(gpu, levels, bins, { min: 0, max: 256 });

  return {
    bins,
    step(dt, settings) {
      let latest = picture;
      const advance = (): [input: Picture, output: Picture] => [latest, (latest = pair[latest === pair[0] ? 1 : 0])];
      if (settings.exposure) {
        gpu.run(meter, { threads: 1 }, bins, stops, 1 - Math.exp(-3 * dt));
        gpu.run(expose, { threads: size }, ...advance(), stops);
      }
      if (settings.grayscale) gpu.run(grayscale, { threads: size }, ...advance());
      for (let pass = 0; pass < settings.blur; pass++) gpu.run(blur, { threads: size }, ...advance());
      return latest;
    },
    dispose: () => disposeAll(...pair, levels, bins, stops),
  };
}
