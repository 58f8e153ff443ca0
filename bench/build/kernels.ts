/** Four kernels of different kinds, which share a helper file. Their constants differ from file to file. */
export const kernelFile = (seed: number): string => `import {
  dot, globalId, kernel, localIndex, shared, struct, vec3f, workgroupBarrier, workgroupId,
  type Atomic, type f32, type i32, type u32,
} from 'typekernel';
import { damp } from './helper.js';

export interface Particle { position: vec3f; velocity: vec3f; life: f32 }
export const Particle = struct<Particle>();

export const advance = kernel((particles: Particle[], gravity: vec3f, dt: f32) => {
  const p = particles[globalId.x];
  p.velocity = p.velocity.add(gravity.mul(dt)).mul(damp(dot(p.velocity, p.velocity)));
  p.position = p.position.add(p.velocity.mul(dt));
  if (p.position.y < ${seed}) p.velocity = vec3f(p.velocity.x, -p.velocity.y, p.velocity.z);
  p.life -= dt;
});

export const blur = kernel((input: readonly f32[], output: f32[], width: i32) => {
  const i = globalId.y * width + globalId.x;
  output[i] = damp(input[i - 1] + input[i + 1] + input[i - width] + input[i + width]) * ${seed + 1};
});

export const partialSums = kernel({ workgroupSize: 128 }, (data: readonly f32[], sums: f32[]) => {
  const tile = shared<f32>(128);
  tile[localIndex] = data[globalId.x] * ${seed + 2};
  workgroupBarrier();
  for (let step = 64; step > 0; step >>= 1) {
    if (localIndex < step) tile[localIndex] += tile[localIndex + step];
    workgroupBarrier();
  }
  if (localIndex === 0) sums[workgroupId.x] = tile[0];
});

export const histogram = kernel((values: readonly u32[], bins: Atomic<u32>[]) => {
  bins[(values[globalId.x] + ${seed}) & 255].add(1);
});
`;

export const KERNELS_PER_FILE = 4;

export const HELPER = 'export const damp = (x: number): number => 1 / (1 + 0.01 * Math.sqrt(Math.abs(x)));\n';
