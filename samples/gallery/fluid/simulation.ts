import type { Device, Image } from 'typekernel';
import { disposeAll } from '../simulation.js';
import { carryDye, carryVelocity, findDivergence, project, refine, relax } from './fluid.kernel.js';

export interface Fluid {
  readonly velocity: Image<'rgba16float'>;
  /** It stays the same image, so a renderer can keep its texture. */
  readonly picture: Image<'rgba8unorm-srgb'>;
  step(dt: number): void;
  dispose(): void;
}

export const DEFAULTS = {
  /** Pairs of steps on each level. */
  relaxations: 2,
};

/** `side` is a power of two, from 4 up. */
export function createFluid(gpu: Device, side: number, settings = DEFAULTS): Fluid {
  const size = [side, side] as const;
  const field = (): Image<'rgba16float'> => gpu.image('rgba16float', size);
  // Down to 4 × 4.
  const pyramid = (): Image<'r32float'> => gpu.image('r32float', size, { levels: Math.log2(side) - 1 });
  const [velocity, carried, dyes] = [field(), field(), [field(), field()]];
  const [divergence, pressure, spare] = [pyramid(), pyramid(), pyramid()];
  const picture = gpu.image('rgba8unorm-srgb', size);
  let time = 0;

  /** Multigrid: a few steps on each mip level, from the coarsest on, do what thousands would on the finest. */
  function solvePressure(): void {
    const coarsest = pressure.levels - 1;
    gpu.generateMipmaps(divergence);
    gpu.clear(pressure.level(coarsest));
    for (let level = coarsest; level >= 0; level--) {
      const [here, other, wanted] = [pressure, spare, divergence].map((image) => image.level(level));
      const launch = { threads: [here.width, here.height] } as const;
      if (level < coarsest) gpu.run(refine, launch, pressure.level(level + 1), here);
      for (let pair = 0; pair < settings.relaxations; pair++) {
        gpu.run(relax, launch, here, wanted, other);
        gpu.run(relax, launch, other, wanted, here);
      }
    }
  }

  return {
    velocity,
    picture,
    step: (dt) =>
      gpu.batch(() => {
        const launch = { threads: size };
        const [dye, nextDye] = dyes.reverse();
        time += dt;
        gpu.run(carryVelocity, launch, velocity, carried, time, dt);
        gpu.run(findDivergence, launch, carried, divergence);
        solvePressure();
        gpu.run(project, launch, carried, pressure, velocity);
        gpu.run(carryDye, launch, dye, velocity, nextDye, picture, time, dt);
      }),
    dispose: () => disposeAll(velocity, carried, ...dyes, divergence, pressure, spare, picture),
  };
}
