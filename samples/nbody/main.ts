import { vec4f, type Device } from 'typekernel';
import { check } from '../check.js';
import { accelerate } from './nbody.kernel.js';

/** One component of one body's acceleration, in plain JavaScript. Each body is four numbers. */
export function accelerationOf(bodies: Float32Array, body: number, axis: number, softening: number): number {
  let sum = 0;
  const [x, y, z] = bodies.subarray(4 * body);
  for (let other = 0; other < bodies.length; other += 4) {
    const squared = (bodies[other] - x) ** 2 + (bodies[other + 1] - y) ** 2 + (bodies[other + 2] - z) ** 2 + softening;
    sum += ((bodies[other + axis] - bodies[4 * body + axis]) * bodies[other + 3]) / (squared * Math.sqrt(squared));
  }
  return axis < 3 ? sum : 0;
}

export async function attractBodies(gpu: Device): Promise<string> {
  const [count, softening] = [700, 0.01];
  const bodies = Float32Array.from({ length: 4 * count }, (_, i) => (i % 4 === 3 ? 1 / count : Math.sin(i * i)));
  const accelerations = gpu.buffer(vec4f, count);

  gpu.run(accelerate, { threads: count }, gpu.buffer(vec4f, bodies), accelerations, softening);

  const right = bodies.map((_, i) => accelerationOf(bodies, i >> 2, i & 3, softening));
  check('accelerations', new Float32Array(await accelerations.readBytes()), right, 1e-4);
  return `summed the pulls between ${count} bodies`;
}
