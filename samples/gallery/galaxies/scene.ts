import { accelerate } from '../../nbody/nbody.kernel.js';
import { paint } from '../drawing/paint.js';
import type { Scene, Stage } from '../shell/sample.js';
import { move } from './galaxies.kernel.js';
import { createGalaxies } from './simulation.js';

export const kernels = [accelerate, move];

export function start(stage: Stage): Scene {
  const count = stage.scaled(16_384);
  const galaxies = createGalaxies(stage.gpu, count);
  return paint(stage, galaxies, `${count.toLocaleString('en')} bodies`, [
    {
      shape: 'dots',
      positions: galaxies.positions,
      tints: galaxies.velocities,
      palette: { base: [0.6, 0.5, 0.55], x: [0.3, 0.05, -0.35], z: [-0.15, 0.05, 0.25] },
      radius: 0.2 / Math.cbrt(count),
    },
  ]);
}
