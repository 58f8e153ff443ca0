import {
  globalId,
  kernel,
  numWorkgroups,
  struct,
  threadCount,
  vec2i,
  vec4f,
  workgroupId,
  type Atomic,
  type f32,
  type FixedArray,
  type i32,
  type Image2D,
  type Image3D,
  type mat3x3f,
  type Texture2D,
  type u32,
  type vec2u,
  type vec3f,
} from 'typekernel';

export const add = kernel((a: readonly f32[], b: readonly f32[], sum: f32[]) => {
  sum[globalId.x] = a[globalId.x] + b[globalId.x];
});

export const fill = kernel((out: i32[], value: i32) => {
  out[globalId.x] = value;
});

/** Its results show the order of its runs. */
export const appendDigit = kernel((out: i32[], digit: i32) => {
  out[globalId.x] = out[globalId.x] * 10 + digit;
});

export const plus = kernel((from: readonly i32[], to: i32[], amount: i32) => {
  to[globalId.x] = from[globalId.x] + amount;
});

export const neighbours = kernel((from: readonly i32[], to: i32[]) => {
  to[globalId.x] = from[globalId.x - 1] * 100 + from[globalId.x + 1] + from.length * 10000;
});

export const countThreads = kernel((out: u32[]) => {
  out[globalId.x] += globalId.x + 1;
});

export const tinyGroups = kernel({ workgroupSize: 1 }, (out: u32[]) => {
  out[globalId.x] += globalId.x + 1;
});

export const gridCells = kernel({ workgroupSize: [2, 1, 1] }, (out: i32[]) => {
  const cell = (globalId.z * threadCount.y + globalId.y) * threadCount.x + globalId.x;
  out[cell] = cell + 1;
});

export const groupIds = kernel({ workgroupSize: 4 }, (out: i32[]) => {
  out[globalId.x] = numWorkgroups.x * 100 + workgroupId.x;
});

export const setCount = kernel((counts: u32[], value: u32) => {
  counts[globalId.x] = value;
});

export const tally = kernel((values: readonly i32[], bins: Atomic<u32>[]) => {
  bins[values[globalId.x] & 3].add(1);
});

export interface Body {
  pos: vec3f;
  mass: f32;
  id: u32;
}
export const Body = struct<Body>();

export interface Pair {
  first: f32;
  second: vec3f;
}
export const Pair = struct<Pair>();

export interface Everything {
  flag: boolean;
  cell: vec2u;
  frame: mat3x3f;
  bodies: FixedArray<Body, 2>;
  größe: i32;
}
export const Everything = struct<Everything>();

export const push = kernel((bodies: Body[], by: vec3f) => {
  bodies[globalId.x].pos = bodies[globalId.x].pos.add(by);
});

export const weigh = kernel((body: Body, out: f32[]) => {
  out[globalId.x] = body.mass + body.pos.z;
});

export const mirror = kernel((from: Image2D<'rgba8unorm'>, to: Image2D<'rgba8unorm'>) => {
  to.store(globalId.xy, from.load(vec2i(from.size.x - 1 - globalId.x, globalId.y)));
});

export const numberVoxels = kernel((to: Image3D<'r32float'>) => {
  to.store(globalId, vec4f(globalId.z * 100 + globalId.y * 10 + globalId.x));
});

export const firstRed = kernel((from: Texture2D, out: f32[]) => {
  out[globalId.x] = from.load(vec2i(globalId.x, 0)).x;
});
