import { globalId, kernel, localIndex, shared, vec4f, workgroupBarrier, workgroupUniformLoad } from 'typekernel';
import type { Columns, f32, i32, Image2D } from 'typekernel';
import { struct } from 'typekernel';

function root(value: number) {
  if (value < 0) throw new RangeError('negative');
  return Math.sqrt(value);
}

export const roots = kernel((x: readonly f32[], out: f32[]) => {
  out[globalId.x] = root(x[globalId.x]);
});

export const double = kernel((x: readonly f32[], out: f32[]) => {
  out[globalId.x] = 2 * x[globalId.x];
});

function fail(message: string): never {
  throw new Error(message);
}

export const chooses = kernel((way: i32, out: i32[]) => {
  for (let k = 0; ; k++) {
    if (k === 5 && way === 1) throw new Error(`way ${way} is closed`);
    if (k === 9) break;
  }
  out[0] = way === 2 ? fail('two') : way;
  if (way === 3) throw 'three';
});

export const shares = kernel({ workgroupSize: 4 }, (steps: readonly i32[], out: i32[]) => {
  const tile = shared<i32>(4);
  const step = steps[globalId.x];
  if (step <= 0) throw new Error('no step');
  let count = 0;
  for (let k = 0; k < 12; k += step) count++;
  tile[localIndex] = count;
  for (let half = 2; half > 0; half >>= 1) {
    workgroupBarrier();
    if (localIndex < half) tile[localIndex] += tile[localIndex + half];
    if (step === 99) throw new Error('late');
  }
  workgroupBarrier();
  out[globalId.x] = tile[0];
});

export const waits = kernel({ workgroupSize: 4 }, (goal: readonly i32[], stride: i32, out: i32[]) => {
  const done = shared<i32>(1);
  if (stride <= 0) throw new Error('no stride');
  for (let k = 0; workgroupUniformLoad(done, 0) === 0; k += stride) {
    if (localIndex === 0) {
      if (goal[0] < 0) throw new Error('no goal');
      if (k >= goal[0]) done[0] = 1;
    }
    out[globalId.x] = k;
  }
});

export const spins = kernel({ workgroupSize: 4 }, (limits: readonly i32[], out: i32[]) => {
  let steps = 0;
  while (true) {
    workgroupBarrier();
    if (++steps > limits[localIndex]) throw new Error('too many steps');
    out[globalId.x] = steps;
  }
});

export const asserts = kernel((items: readonly i32[], least: i32, out: i32[]) => {
  out[0] = items.reduce((sum, item) => sum + item) + items.find((item) => item >= least)!;
});

export const pushes = kernel((count: i32, out: i32[]) => {
  const list = [];
  for (let k = 0; k < count; k++) list.push(k);
  out[0] = list.length;
});

export interface Body {
  mass: f32;
  size: f32;
}
export const Body = struct<Body>();

export const sizes = kernel((bodies: Columns<Body>) => {
  bodies[globalId.x].size = root(bodies[globalId.x].mass);
});

export const paints = kernel((level: f32, out: Image2D<'rgba8unorm'>) => {
  out.store(globalId.xy, vec4f(root(level)));
});
