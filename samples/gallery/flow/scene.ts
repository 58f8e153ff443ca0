import { Particle } from '../../particles/particles.kernel.js';
import { paint } from '../drawing/paint.js';
import type { Scene, Stage } from '../shell/sample.js';
import { flow } from './flow.kernel.js';
import { createFlow } from './simulation.js';

export const kernels = [flow];

export function start(stage: Stage): Scene {
  const count = stage.scaled(500_000);
  const field = createFlow(stage.gpu, count);
  return paint(stage, field, `${count.toLocaleString('en')} particles`, [
    {
      shape: 'points',
      positions: field.positions,
      tints: field.positions,
      tintOffset: Particle.offsets.vel,
      palette: { base: [0.4, 0.42, 0.75], x: [0.55, 0.05, -0.4], y: [-0.2, 0.3, 0.15], z: [0.25, -0.1, 0.1] },
      radius: 2.2 / Math.sqrt(count),
    },
  ]);
}
