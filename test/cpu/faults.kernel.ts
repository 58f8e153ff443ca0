// Kernels with a fault, each followed by its mended form. Tests find the lines by their `@` marks.
import {
  array,
  globalId,
  kernel,
  localId,
  localIndex,
  normalize,
  pack2x16float,
  shared,
  storageBarrier,
  struct,
  subgroupAdd,
  subgroupBroadcastFirst,
  subgroupInvocationId,
  subgroupSize,
  vec2f,
  vec2i,
  vec4f,
  vec4i,
  workgroupBarrier,
  workgroupId,
  workgroupUniformLoad,
  type Atomic,
  type f16,
  type f32,
  type i32,
  type Image2D,
  type u32,
  type vec3f,
} from 'typekernel';

export const racyCount = kernel((values: readonly u32[], bins: u32[]) => {
  const bin = values[globalId.x];
  const count = bins[bin]; // @count-read
  bins[bin] = count + 1; // @count-write
});
export const atomicCount = kernel((values: readonly u32[], bins: Atomic<u32>[]) => {
  bins[values[globalId.x]].add(1);
});

export const racyReverse = kernel({ workgroupSize: 8 }, (out: i32[]) => {
  const tile = shared<i32>(8);
  tile[localIndex] = globalId.x; // @tile-write
  out[globalId.x] = tile[7 - localIndex]; // @tile-read
});
export const reverse = kernel({ workgroupSize: 8 }, (out: i32[]) => {
  const tile = shared<i32>(8);
  tile[localIndex] = globalId.x;
  workgroupBarrier();
  out[globalId.x] = tile[7 - localIndex];
});

export const rotateTwice = kernel({ workgroupSize: 8 }, (secondBarrier: boolean, out: i32[]) => {
  const tile = shared<i32>(8);
  let value = localIndex;
  for (let round = 0; round < 2; round++) {
    tile[localIndex] = value; // @rotate-write
    workgroupBarrier();
    value = tile[(localIndex + 1) % 8]; // @rotate-read
    if (secondBarrier) workgroupBarrier();
  }
  out[globalId.x] = value;
});

export const throughBuffer = kernel({ workgroupSize: 8 }, (storage: boolean, shift: i32, data: i32[], out: i32[]) => {
  data[globalId.x] = globalId.x; // @through-write
  if (storage) storageBarrier();
  else workgroupBarrier();
  out[globalId.x] = data[globalId.x ^ shift]; // @through-read
});

export const atomicAndPlain = kernel({ workgroupSize: 8 }, (wait: boolean, out: u32[]) => {
  const totals = shared<Atomic<u32>>(1);
  const flags = shared<u32>(1);
  totals[0].add(1);
  if (localIndex === 7) flags[0] = 5;
  if (wait) workgroupBarrier();
  out[globalId.x] = flags[0] + totals[0].load();
});

export const agreed = kernel({ workgroupSize: 8 }, (out: i32[]) => {
  const counts = shared<i32>(1);
  if (localIndex === 3) counts[0] = workgroupId.x + 1;
  const count = workgroupUniformLoad(counts, 0);
  if (localIndex === 5) counts[0] = 0;
  out[globalId.x] = count;
});

export interface Body {
  pos: vec3f;
  mass: f32;
}
export const Body = struct<Body>();

export const twoWriters = kernel((sameField: boolean, bodies: Body[]) => {
  const body = bodies[2 + (globalId.x >> 1)];
  if (globalId.x % 2 === 0 || sameField) body.mass = 1;
  else body.pos = body.pos.add(1);
});

export const halves = kernel((shift: i32, out: f16[]) => {
  out[globalId.x >> shift] = 1;
});

export const bytes = kernel((shift: i32, out: Uint8Array) => {
  out[globalId.x >> shift] = 1;
});

export const paint = kernel((shift: i32, image: Image2D<'r32float'>) => {
  image.store(vec2i(globalId.x >> shift, globalId.y), vec4f(1)); // @paint
});

export const neighbour = kernel((a: readonly f32[], out: f32[]) => {
  const left = a[globalId.x - 1]; // @left
  out[globalId.x + 1] = left; // @right
});
export const guardedNeighbour = kernel((a: readonly f32[], out: f32[]) => {
  const left = globalId.x > 0 ? a[globalId.x - 1] : 0;
  if (globalId.x + 1 < out.length && out[globalId.x + 1] === 0) out[globalId.x + 1] = left;
});
export const neighbourOr = kernel((a: readonly f32[], out: f32[]) => {
  out[globalId.x] = (a[globalId.x - 1] ?? 0) + (a[globalId.x + 1] ?? 1);
});
export const halvesOr = kernel((a: readonly f16[], out: f32[]) => {
  const sum = (items: f32[]) => items[0] + items[1];
  const pair = [a[globalId.x - 1] ?? 0, a[globalId.x + 1] ?? 0];
  out[globalId.x] = sum(pair);
});
export const guardedPolyfill = kernel((a: readonly vec3f[], out: f32[]) => {
  out[globalId.x] = globalId.x < a.length ? normalize(a[globalId.x]).x : 0;
});

export const pastOwnArrays = kernel({ workgroupSize: [2, 2] }, (past: i32, out: f32[]) => {
  const own = array<f32>(3);
  const rows = shared<Body>(4);
  own[localId.x + 1 + past] = 1;
  rows[localIndex + past].mass = own[2];
  out[localIndex] = 1;
});

export const trusting = kernel({ boundsChecks: false }, (bins: Atomic<u32>[]) => {
  bins[globalId.x].add(1);
});

export const earlyReturn = kernel({ workgroupSize: 8, targets: ['cpu'] }, (out: i32[]) => {
  if (globalId.x >= out.length) return;
  workgroupBarrier(); // @after-return
  out[globalId.x] = 1;
});
export const lateReturn = kernel({ workgroupSize: 8, targets: ['cpu'] }, (out: i32[]) => {
  workgroupBarrier();
  if (globalId.x >= out.length) return;
  out[globalId.x] = 1;
});
export const unevenLoop = kernel({ workgroupSize: 8, targets: ['cpu'] }, (counts: readonly i32[], out: i32[]) => {
  for (let k = 0; k < counts[globalId.x]; k++) workgroupBarrier(); // @uneven
  out[globalId.x] = 1;
});

function inverse(x: f32): f32 {
  return 1 / x; // @inverse
}
export const ratios = kernel((a: readonly f32[], out: f32[]) => {
  const big = inverse(a[globalId.x]);
  out[globalId.x] = big - big;
});
export const directions = kernel((a: readonly vec3f[], out: vec3f[]) => {
  out[globalId.x] = normalize(a[globalId.x]); // @normalize
});
export const givenInfinity = kernel((a: readonly f32[], out: u32[]) => {
  out[globalId.x] = pack2x16float(vec2f(Math.min(Infinity, a[globalId.x]), Math.max(-Infinity, 1e30)));
});

export const quotients = kernel((a: readonly i32[], out: i32[]) => {
  const whole = Math.floor(100 / a[globalId.x]); // @divide
  out[globalId.x] = whole + (100 % a[globalId.x]); // @remainder
});

export const collatz = kernel((starts: readonly u32[], out: u32[]) => {
  let n = starts[globalId.x];
  while (n !== 1) n = n % 2 === 0 ? n >>> 1 : 3 * n + 1; // @collatz
  out[globalId.x] = n;
});
export const spin = kernel({ workgroupSize: 4 }, (stride: i32, out: i32[]) => {
  for (let k = 0; k < 8; k += stride) workgroupBarrier(); // @spin
  out[globalId.x] = 1;
});

export const tickets = kernel({ workgroupSize: 16 }, (next: Atomic<u32>[], out: u32[]) => {
  workgroupBarrier();
  out[globalId.x] = next[0].add(1);
});
export const looseTickets = kernel((next: Atomic<u32>[], out: u32[]) => {
  out[globalId.x] = next[0].add(1);
});

export const assumesThirtyTwo = kernel({ workgroupSize: 32 }, (out: u32[]) => {
  const total = subgroupAdd(localIndex);
  if (subgroupInvocationId === 0 && localIndex === 0) out[0] = total;
});

export const countsLanes = kernel({ workgroupSize: 32 }, (out: vec4i[]) => {
  out[localIndex] = vec4i(subgroupSize, subgroupInvocationId, subgroupAdd(1), subgroupBroadcastFirst(localIndex));
});

export const chatty = kernel((bodies: readonly Body[], limit: i32) => {
  console.log('body', globalId.x, bodies[globalId.x % bodies.length], globalId.x > 0); // @log
  console.assert(globalId.x < limit, 'past', limit); // @assert
});

export interface Weighed {
  mass: f32;
  force: f32;
}
export const Weighed = struct<Weighed>();

export const racyHeaviest = kernel((items: Weighed[]) => {
  let best = items[0];
  for (const item of items) if (item.mass > best.mass) best = item;
  items[globalId.x].force = best.force;
});

export const racyChoice = kernel((items: Weighed[], out: Weighed[]) => {
  out[globalId.x] = globalId.x > 1 ? items[0] : items[3];
  items[globalId.x].force = 1;
});

export const heaviest = kernel((items: Weighed[]) => {
  let best = items[0];
  for (const item of items) if (item.mass > best.mass) best = item;
  items[globalId.x].force = best.mass;
});
