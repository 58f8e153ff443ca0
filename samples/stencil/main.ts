import { f32, type Device } from 'typekernel';
import { check } from '../check.js';
import { diffuse } from './stencil.kernel.js';

/** One cell after one step, in plain JavaScript. */
export function diffusedAt(heat: Float32Array, i: number, width: number, rate: number): number {
  const isEdge = i < width || i >= heat.length - width || i % width === 0 || i % width === width - 1;
  return isEdge
    ? heat[i]
    : heat[i] + rate * (heat[i - 1] + heat[i + 1] + heat[i - width] + heat[i + width] - 4 * heat[i]);
}

export async function spreadHeat(gpu: Device): Promise<string> {
  const [width, height, rate, steps] = [150, 101, 0.2, 10];
  let right = Float32Array.from({ length: width * height }, (_, i) => Math.sin(i * i));
  let [heat, next] = [gpu.buffer(f32, right), gpu.buffer(f32, right.length)];

  for (let step = 0; step < steps; step++) {
    gpu.run(diffuse, { threads: [width, height] }, heat, next, width, height, rate);
    [heat, next] = [next, heat];
    right = right.map((_, i, before) => diffusedAt(before, i, width, rate));
  }

  check('heat', await heat.read(), right, 1e-5);
  return `spread heat over ${width} × ${height} cells for ${steps} steps`;
}
