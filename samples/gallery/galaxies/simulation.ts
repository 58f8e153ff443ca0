import { createRandom, randomFloat, vec3f, vec4f, type Buffer, type Device } from 'typekernel';
import { accelerate } from '../../nbody/nbody.kernel.js';
import { disposeAll, type Simulation } from '../simulation.js';
import { move } from './galaxies.kernel.js';

export const SOFTENING = 0.01;
const [CORE_MASS, DISC_MASS] = [0.3, 0.06];

/** Even bodies make up one galaxy and odd ones the other. The first two are the cores, about which the stars circle. */
function placeBody(id: number, count: number): { body: vec4f; velocity: vec4f } {
  const random = createRandom(1, id);
  const side = id % 2 ? 1 : -1;
  const radius = id < 2 ? 0 : 0.06 + 0.7 * randomFloat(random) ** 1.4;
  const angle = 2 * Math.PI * randomFloat(random);
  const inDisc = (at: number): vec3f =>
    vec3f(Math.cos(at), 0, Math.sin(at)).add(vec3f(0, 0.25 * side * Math.sin(at), 0));
  const speed = radius * Math.sqrt((CORE_MASS + DISC_MASS * radius) / (radius ** 2 + SOFTENING) ** 1.5);
  const position = vec3f(1.1 * side, 0, 0).add(inDisc(angle).mul(radius));
  const velocity = vec3f(-0.05 * side, 0, 0.19 * side).add(inDisc(angle + Math.PI / 2).mul(speed));
  return { body: vec4f(position, id < 2 ? CORE_MASS : (2 * DISC_MASS) / count), velocity: vec4f(velocity, 0) };
}

export interface Galaxies extends Simulation {
  readonly positions: Buffer<vec4f>;
  readonly velocities: Buffer<vec4f>;
}

export function createGalaxies(gpu: Device, count: number, settings = { softening: SOFTENING }): Galaxies {
  const placed = Array.from({ length: count }, (_, id) => placeBody(id, count));
  const bodies = gpu.buffer(
    vec4f,
    placed.map(({ body }) => body),
  );
  const velocities = gpu.buffer(
    vec4f,
    placed.map(({ velocity }) => velocity),
  );
  const accelerations = gpu.buffer(vec4f, count);
  return {
    positions: bodies,
    velocities,
    step(dt) {
      gpu.run(accelerate, { threads: count }, bodies, accelerations, settings.softening);
      gpu.run(move, { threads: count }, bodies, velocities, accelerations, dt);
    },
    dispose: () => disposeAll(bodies, velocities, accelerations),
  };
}
