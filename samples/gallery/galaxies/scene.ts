import { accelerate } from '../../nbody/nbody.kernel.js';
import { paint } from '../drawing/paint.js';
import { slider } from '../shell/controls.js';
import type { Scene, Stage } from '../shell/sample.js';
import { move } from './galaxies.kernel.js';
import { createGalaxies, SOFTENING } from './simulation.js';

export const kernels = [accelerate, move];

const settings = { softening: SOFTENING };
export const controls = [slider('Softening', settings, 'softening', [0.005, 0.1, 0.005])];

export function start(stage: Stage): Scene {
  const count = stage.scaled(16_384);
  const galaxies = createGalaxies(stage.gpu, count, settings);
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
