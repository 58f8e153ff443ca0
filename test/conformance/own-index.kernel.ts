// Kernels in which thread n writes element n, and some that only seem to.
import {
  globalId,
  kernel,
  struct,
  threadCount,
  vec2f,
  vec3f,
  vec4f,
  vec4u,
  type f32,
  type FixedArray,
  type i32,
  type u32,
} from 'typekernel';

export const seesOwnWrite = kernel((data: i32[], seen: i32[]) => {
  const i = globalId.x;
  data[i] += 5;
  seen[i] = data[i];
});

/** `at[i]` is `i`, which the compiler cannot know. */
export const seesOwnWriteByGather = kernel((at: readonly i32[], data: i32[], seen: i32[]) => {
  const i = globalId.x;
  const before = data[at[i]];
  data[i] = 10 * before;
  seen[i] = data[at[i]] + before;
});

export const accumulatesInPlace = kernel((out: i32[]) => {
  for (let k = 0; k <= globalId.x; k++) out[globalId.x] += k;
});

export const evenFromOdd = kernel((data: i32[]) => {
  const i = globalId.x;
  if (i % 2 === 0) data[i] = data[i + 1] - data[i];
});

export const lengthsDiffer = kernel((a: readonly i32[], b: readonly i32[], short: i32[], long: i32[]) => {
  const i = globalId.x;
  short[i] = a[i] + 1;
  long[i] = a[i] + b[i] + 100;
});

export const sixOutputs = kernel((a: u32[], b: i32[], c: vec2f[], d: vec3f[], e: vec4f[], f: f32[]) => {
  const i = globalId.x;
  const old = a[i];
  a[i] = ~old >>> 0;
  b[i] = -old;
  c[i] = vec2f(old, f[i]);
  d[i] = vec3f(i, old, 1);
  e[i] = e[i].add(old);
  f[i] = old;
});

export interface Wide {
  rows: FixedArray<vec4u, 13>;
  tag: u32;
}
export const Wide = struct<Wide>();

export const twoWideOutputs = kernel((a: Wide[], b: Wide[]) => {
  const i = globalId.x;
  const row = a[i].tag;
  const held = a[i].rows[row];
  a[i].rows[row] = b[i].rows[12];
  b[i].rows[row] = held.add(vec4u(b[i].tag));
});

export interface Huge {
  words: FixedArray<i32, 70>;
}
export const Huge = struct<Huge>();

export const hugeElements = kernel((from: readonly Huge[], to: Huge[]) => {
  const i = globalId.x;
  to[i] = from[i];
  to[i].words[69 - i] += to[i].words[i] + 1000;
});

export const rows = kernel((width: i32, out: i32[]) => {
  const { x, y } = globalId;
  if (x >= width) return;
  out[y * width + x] += 1 + x + 10 * y;
});

export const slices = kernel((width: i32, height: i32, out: i32[]) => {
  const { x, y, z } = globalId;
  out[(z * height + y) * width + x] = 1 + x + 10 * y + 100 * z;
});

export const byThreadCount = kernel((row: readonly i32[], out: i32[], transposed: i32[]) => {
  const { x, y } = globalId;
  out[x + threadCount.x * y] = row[x] + y;
  transposed[x * threadCount.y + y] = row[x] + y;
});

export const onlyLastRow = kernel((out: i32[]) => {
  if (globalId.y === threadCount.y - 1) out[globalId.x] = globalId.y;
});

export const indexMovesOn = kernel((out: i32[]) => {
  let i = globalId.x;
  out[i] = 1;
  i += threadCount.x;
  out[i] = 2;
});
