import {
  globalId,
  kernel,
  localIndex,
  shared,
  struct,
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

export const mirrorGroups = kernel({ workgroupSize: 64 }, (data: i32[]) => {
  // Far more than is used, so that a launch soon needs several batches.
  const tile = shared<i32>(4096);
  const own = data[globalId.x];
  tile[64 * localIndex] += own;
  workgroupBarrier();
  data[globalId.x] = tile[64 * (63 - localIndex)] - own;
});

export const takeTickets = kernel((next: Atomic<u32>[], tickets: u32[]) => {
  tickets[globalId.x] = next[0].add(1);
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
