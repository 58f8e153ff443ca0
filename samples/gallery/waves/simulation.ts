import { createRandom, randomFloat, vec2f, vec4f, type Buffer, type Device } from 'typekernel';
import { disposeAll, type Simulation } from '../simulation.js';
import { findNormals, ripple, splash, WIDTH } from './waves.kernel.js';

export const DEFAULTS = { dropsASecond: 1.5 };

export interface Pool extends Simulation {
  readonly positions: Buffer<vec4f>;
  readonly normals: Buffer<vec4f>;
}

export function createPool(gpu: Device, side: number, settings = DEFAULTS): Pool {
  const threads = side * side;
  const along = (index: number): number => WIDTH * ((index + 0.5) / side - 0.5);
  const still = Array.from({ length: threads }, (_, id) => vec4f(along(id % side), 0, along(Math.floor(id / side)), 0));
  const [points, spare, normals] = [gpu.buffer(vec4f, still), gpu.buffer(vec4f, threads), gpu.buffer(vec4f, threads)];
  const random = createRandom(1);
  // The first step brings several at once.
  let dropsDue = 5;

  return {
    positions: points,
    normals,
    step(dt) {
      for (dropsDue += settings.dropsASecond * dt; dropsDue > 0; dropsDue--) {
        const place = vec2f(randomFloat(random), randomFloat(random)).sub(0.5);
        gpu.run(splash, { threads }, points, place.mul(0.7 * WIDTH));
      }
      // To stay stable, a wave must cross well under one point in a step.
      const pairs = Math.ceil((dt * side) / WIDTH / 2);
      for (let pair = 0; pair < pairs; pair++) {
        gpu.run(ripple, { threads }, points, spare, side, dt / (2 * pairs));
        gpu.run(ripple, { threads }, spare, points, side, dt / (2 * pairs));
      }
      gpu.run(findNormals, { threads }, points, normals, side);
    },
    dispose: () => disposeAll(points, spare, normals),
  };
}
