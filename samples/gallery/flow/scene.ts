import { Particle } from '../../particles/particles.kernel.js';
import { paint } from '../drawing/paint.js';
import { slider } from '../shell/controls.js';
import type { Scene, Stage } from '../shell/sample.js';
import { flow } from './flow.kernel.js';
import { createFlow, DEFAULTS } from './simulation.js';

export const kernels = [flow];

const settings = { ...DEFAULTS, glow: 1 };
export const controls = [
  slider('Speed', settings, 'speed', [0.1, 2, 0.1]),
  slider('Glow', settings, 'glow', [0.3, 3, 0.1]),
];

export function start(stage: Stage): Scene {
  const count = stage.scaled(500_000);
  const field = createFlow(stage.gpu, count, settings);
  return paint(stage, field, `${count.toLocaleString('en')} particles`, [
    {
      shape: 'points',
      positions: field.positions,
      tints: field.positions,
      tintOffset: Particle.offsets.vel,
      palette: { base: [0.4, 0.42, 0.75], x: [0.55, 0.05, -0.4], y: [-0.2, 0.3, 0.15], z: [0.25, -0.1, 0.1] },
      get radius() {
        return (2.2 * settings.glow) / Math.sqrt(count);
      },
    },
  ]);
}
