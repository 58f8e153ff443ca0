import {
  copy,
  globalId,
  kernel,
  localIndex,
  shared,
  struct,
  subgroupAdd,
  threadCount,
  workgroupBarrier,
  type Atomic,
  type f32,
  type FixedArray,
  type i32,
  type u32,
  type vec2f,
  type vec3f,
  type vec4f,
} from 'typekernel';

export const addTo = kernel((data: i32[], amount: i32) => {
  data[globalId.x] += amount;
});

export const reverse = kernel((from: readonly i32[], to: i32[]) => {
  to[globalId.x] = from[from.length - 1 - globalId.x];
});

export const rotate = kernel((from: readonly i32[], to: i32[]) => {
  to[(globalId.x + 1) % to.length] = from[globalId.x];
});

export const total = kernel((values: readonly i32[], sum: Atomic<i32>[]) => {
  sum[0].add(values[globalId.x]);
});

export const fillByStride = kernel((out: i32[]) => {
  for (let i = globalId.x; i < out.length; i += threadCount.x) out[i] = i;
});

export const firstTriples = kernel((side: i32, wanted: i32, out: i32[]) => {
  let found = 0;
  for (let a = 0; a < side; a++)
    for (let b = 0; b < side; b++)
      for (let c = 0; c < side; c++) {
        out[wanted * globalId.x + found] = 100 * a + 10 * b + c;
        if (++found === wanted) return;
      }
});

export const mirrorGroups = kernel({ workgroupSize: 64 }, (data: i32[]) => {
  // Far more than is used, so that a launch soon needs several batches.
  const tile = shared<i32>(4096);
  const own = data[globalId.x];
  tile[64 * localIndex] += own;
  workgroupBarrier();
  data[globalId.x] = tile[64 * (63 - localIndex)] - own;
});

export const sumSubgroups = kernel({ workgroupSize: 8 }, (data: u32[]) => {
  data[globalId.x] = subgroupAdd(data[globalId.x]);
});

export const takeTickets = kernel((queues: readonly i32[], next: Atomic<u32>[], tickets: u32[]) => {
  tickets[globalId.x] = next[queues[globalId.x]].add(1);
});

export const raise = kernel((values: readonly i32[], highest: Atomic<i32>[], rounds: Atomic<i32>[]) => {
  let expected = highest[0].load();
  for (let round = 1; values[globalId.x] > expected; round++) {
    rounds[0].max(round);
    const found = highest[0].compareExchange(expected, values[globalId.x]);
    if (found === expected) break;
    expected = found;
  }
});

export interface Particle {
  pos: vec3f;
  vel: vec3f;
  life: f32;
}
export const Particle = struct<Particle>();

export const age = kernel((particles: Particle[], dt: f32) => {
  if (globalId.x % 2 === 1) return;
  particles[globalId.x].life -= dt;
});

export const placePoints = kernel((points: vec2f[], y: f32) => {
  points[globalId.x] = points[globalId.x].with({ x: globalId.x - 0.5, y });
});

export const placePointsBackwards = kernel((points: vec2f[], y: f32) => {
  points[1 - globalId.x] = points[1 - globalId.x].with({ y });
});

/** Its uniforms fit in 16 KiB, but not with the words that the backend adds. */
export const largeArgument = kernel((table: FixedArray<vec4f, 1021>, scale: f32, out: f32[]) => {
  out[globalId.x] = scale * table[globalId.x].w;
});

type In = readonly i32[];
export const seventeenInputs = kernel(
  (
    a: In,
    b: In,
    c: In,
    d: In,
    e: In,
    f: In,
    g: In,
    h: In,
    i: In,
    j: In,
    k: In,
    l: In,
    m: In,
    n: In,
    o: In,
    p: In,
    q: In,
    out: i32[],
  ) => {
    const x = globalId.x;
    out[x] +=
      a[x] +
      b[x] +
      c[x] +
      d[x] +
      e[x] +
      f[x] +
      g[x] +
      h[x] +
      i[x] +
      j[x] +
      k[x] +
      l[x] +
      m[x] +
      n[x] +
      o[x] +
      p[x] +
      q[x];
  },
);

export const scatterThenOwn = kernel((a: u32[], b: u32[]) => {
  for (let k = 0; k < 2; k++) a[2 + globalId.x * 2 + k] = 100 + k;
  a[globalId.x] = 1 + globalId.x;
  b[globalId.x] = 1;
});

export interface Block {
  id: i32;
  words: FixedArray<i32, 601>;
}
export const Block = struct<Block>();

export const largeValues = kernel({ workgroupSize: 2 }, (from: readonly Block[], to: Block[]) => {
  const block = copy(from[globalId.x]);
  block.words[block.id] = -1;
  workgroupBarrier();
  block.id += localIndex;
  to[globalId.x ^ 1] = block;
});

export const wander = kernel((two: i32, steps: readonly i32[], out: i32[]) => {
  const one = (at: i32): i32 => (at % two ? at + steps[at % 8] : Math.floor((7 * at) / two)) % 101;
  const four = (at: i32): i32 => one(one(one(one(at))));
  const sixteen = (at: i32): i32 => four(four(four(four(at))));
  let at = 1;
  for (let k = 0; k < two; k++) at = sixteen(sixteen(at));
  out[globalId.x] = at;
});
