import type { Buffer, Device } from 'typekernel';
import { Particle } from '../../particles/particles.kernel.js';
import type { Simulation } from '../simulation.js';
import { flow } from './flow.kernel.js';

export const DEFAULTS = { speed: 1 };

export function createFlow(
  gpu: Device,
  count: number,
  settings = DEFAULTS,
): Simulation & { positions: Buffer<Particle> } {
  // A new buffer is zeroed, so the first step finds every particle dead and spawns it.
  const particles = gpu.buffer(Particle, count);
  let frame = 0;
  let time = 0;
  return {
    positions: particles,
    step: (dt) => gpu.run(flow, { threads: count }, particles, frame++, (time += dt), (settings.speed * dt) / 2),
    dispose: () => particles.dispose(),
  };
}
