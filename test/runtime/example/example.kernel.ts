import {
  dot,
  globalId,
  kernel,
  localIndex,
  shared,
  struct,
  vec3f,
  vec4f,
  workgroupBarrier,
  workgroupId,
  type Atomic,
  type f32,
  type Image2D,
  type u32,
} from 'typekernel';

export const add = kernel((a: readonly f32[], b: readonly f32[], sum: f32[]) => {
  const i = globalId.x;
  sum[i] = a[i] + b[i];
});

export interface Particle {
  pos: vec3f;
  vel: vec3f;
  life: f32;
}
export const Particle = struct<Particle>();

export const advance = kernel((particles: Particle[], gravity: vec3f, dt: f32) => {
  const p = particles[globalId.x];
  p.vel = p.vel.add(gravity.mul(dt));
  p.pos = p.pos.add(p.vel.mul(dt));
  if (p.pos.y < 0) p.vel = p.vel.with({ y: -p.vel.y });
  p.life -= dt;
});

const TILE = 128;

export const partialSums = kernel({ workgroupSize: TILE }, (data: readonly f32[], sums: f32[]) => {
  const tile = shared<f32>(TILE);
  tile[localIndex] = globalId.x < data.length ? data[globalId.x] : 0;
  workgroupBarrier();
  for (let step = TILE / 2; step > 0; step >>= 1) {
    if (localIndex < step) tile[localIndex] += tile[localIndex + step];
    workgroupBarrier();
  }
  if (localIndex === 0) sums[workgroupId.x] = tile[0];
});

export const countBytes = kernel((values: readonly u32[], bins: Atomic<u32>[]) => {
  bins[values[globalId.x] & 255].add(1);
});

export const grayscale = kernel((input: Image2D<'rgba8unorm'>, output: Image2D<'rgba8unorm'>) => {
  const color = input.load(globalId.xy);
  const gray = dot(color.xyz, vec3f(0.299, 0.587, 0.114));
  output.store(globalId.xy, vec4f(gray, gray, gray, color.w));
});
