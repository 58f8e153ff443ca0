import { paint } from '../drawing/paint.js';
import { slider } from '../shell/controls.js';
import type { Scene, Stage } from '../shell/sample.js';
import { Boid, findCells, steer } from './boids.kernel.js';
import { createFlock, RULES } from './simulation.js';

export const kernels = [findCells, steer];

const rules = { ...RULES };
export const controls = [
  slider('Cohesion', rules, 'cohesion', [0, 60, 1]),
  slider('Alignment', rules, 'alignment', [0, 12, 1]),
];

export async function start(stage: Stage): Promise<Scene> {
  const count = stage.scaled(32_768);
  const flock = await createFlock(stage.gpu, count, rules);
  return paint(stage, flock, `${count.toLocaleString('en')} boids`, [
    {
      shape: 'dots',
      positions: flock.positions,
      tints: flock.positions,
      tintOffset: Boid.offsets.vel,
      palette: { base: [0.45, 0.55, 0.6], x: [0.8, 0, -0.6], y: [0.2, 0.5, 0], z: [-0.3, 0.4, 0.1] },
      radius: 0.25 / Math.cbrt(count),
    },
  ]);
}
