import {
  array,
  clamp,
  dot,
  globalId,
  kernel,
  length,
  localId,
  mix,
  shared,
  smoothstep,
  struct,
  vec2f,
  vec3f,
  vec4f,
  workgroupBarrier,
  workgroupId,
  type Atomic,
  type f32,
  type i32,
  type Image2D,
  type Texture2D,
  type u32,
} from 'typekernel';

export interface Mote {
  x: f32;
  y: f32;
  vx: f32;
  vy: f32;
  age: f32;
}
export const Mote = struct<Mote>();

export const driftMotes = kernel((motes: Mote[], dt: f32) => {
  const i = globalId.x;
  motes[i].vy += dt;
  motes[i].x += motes[i].vx * dt;
  motes[i].y += motes[i].vy * dt;
  if (motes[i].x < 0 || motes[i].x > 1) motes[i].vx = -motes[i].vx;
  if (motes[i].y < 0 || motes[i].y > 1) motes[i].vy = -motes[i].vy;
  motes[i].age += dt;
});

export const stripes = kernel((out: f32[], w: i32, h: i32, period: f32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  const ring = length(vec2f(x - w / 2, y - h / 2)) % period;
  out[y * w + x] = smoothstep(0, 1, Math.abs(ring - period / 2)) * Math.abs(((x * 0.013) % 1) - 0.5);
});

export const vignette = kernel((src: Texture2D, dst: Image2D<'rgba8unorm'>, strength: f32) => {
  const at = globalId.xy;
  const fromCentre = vec2f(at).div(vec2f(src.size)).sub(0.5);
  const colour = src.load(at);
  const grey = dot(colour.xyz, vec3f(0.3, 0.59, 0.11));
  dst.store(at, vec4f(mix(colour.xyz, vec3f(grey), 0.5).mul(1 - strength * dot(fromCentre, fromCentre)), 1));
});

export const neighbourDensity = kernel((points: readonly vec2f[], starts: readonly u32[], out: f32[], side: i32) => {
  const me = points[globalId.x];
  const column = Math.floor(me.x);
  const row = Math.floor(me.y);
  let density = 0;
  for (let y = Math.max(row - 1, 0); y <= Math.min(row + 1, side - 1); y++) {
    for (let x = Math.max(column - 1, 0); x <= Math.min(column + 1, side - 1); x++) {
      for (let k = starts[y * side + x]; k < starts[y * side + x + 1]; k++) {
        const apart = points[k].sub(me);
        const squared = dot(apart, apart);
        if (squared < 1) density += (1 - squared) ** 3;
      }
    }
  }
  out[globalId.x] = density;
});

export const castShadows = kernel((heights: readonly f32[], lit: f32[], n: i32, dx: f32, dy: f32) => {
  const { x, y } = globalId;
  if (x >= n || y >= n) return;
  let level = heights[y * n + x];
  let light = 1;
  for (let step = 1; step < 40; step++) {
    const u = Math.floor(x + step * dx);
    const v = Math.floor(y + step * dy);
    if (u < 0 || v < 0 || u >= n || v >= n) break;
    level += 0.05;
    if (heights[v * n + u] > level) {
      light = 0;
      break;
    }
  }
  lit[y * n + x] = light;
});

export const nearestFour = kernel((points: readonly vec2f[], queries: readonly vec2f[], out: f32[]) => {
  const best = array<f32>(4).fill(1e9);
  for (const point of points) {
    let distance = length(point.sub(queries[globalId.x]));
    for (let k = 0; k < 4; k++) if (distance < best[k]) [best[k], distance] = [distance, best[k]];
  }
  out[globalId.x] = best[3];
});

export const walkTrees = kernel(
  (features: readonly f32[], tested: readonly u32[], limits: readonly f32[], votes: u32[], trees: u32) => {
    let total = 0;
    for (let tree = 0; tree < trees; tree++) {
      let node = 1;
      while (node < 64) {
        const at = tree * 64 + node;
        node = 2 * node + (features[globalId.x * 8 + tested[at]] < limits[at] ? 0 : 1);
      }
      total += node & 1;
    }
    votes[globalId.x] = total;
  },
);

export const activate = kernel((values: readonly f32[], kinds: readonly u32[], out: f32[]) => {
  const i = globalId.x;
  const x = values[i] * 4 - 2;
  switch (kinds[i >> 10]) {
    case 0:
      out[i] = Math.max(x, 0);
      break;
    case 1:
      out[i] = Math.tanh(x);
      break;
    case 2:
      out[i] = Math.log(1 + Math.exp(x));
      break;
    default:
      out[i] = x;
  }
});

export const blockExtremes = kernel({ workgroupSize: 64 }, (values: readonly f32[], extremes: vec2f[]) => {
  const lows = shared<f32>(64);
  const highs = shared<f32>(64);
  const t = localId.x;
  lows[t] = highs[t] = values[globalId.x];
  for (let stride = 1; stride < 64; stride *= 2) {
    workgroupBarrier();
    if (t % (2 * stride) === 0) {
      lows[t] = Math.min(lows[t], lows[t + stride]);
      highs[t] = Math.max(highs[t], highs[t + stride]);
    }
  }
  if (t === 0) extremes[workgroupId.x] = vec2f(lows[0], highs[0]);
});

export const countMatches = kernel((values: readonly f32[], count: Atomic<u32>[], limit: f32) => {
  if (values[globalId.x] > limit) count[0].add(1);
});

export const divergence = kernel((velocity: readonly vec4f[], out: f32[], n: i32) => {
  const i = globalId.x;
  const [x, y, z] = [i % n, Math.floor(i / n) % n, Math.floor(i / (n * n))];
  const at = (u: i32, v: i32, w: i32): vec4f =>
    velocity[(clamp(w, 0, n - 1) * n + clamp(v, 0, n - 1)) * n + clamp(u, 0, n - 1)];
  out[i] =
    0.5 * (at(x + 1, y, z).x - at(x - 1, y, z).x + at(x, y + 1, z).y - at(x, y - 1, z).y + at(x, y, z + 1).z) -
    0.5 * at(x, y, z - 1).z;
});

export const blendPixels = kernel((top: readonly u32[], bottom: readonly u32[], out: u32[]) => {
  const i = globalId.x;
  const alpha = (top[i] >>> 24) / 255;
  let pixel = 0xff000000;
  for (let shift = 0; shift < 24; shift += 8) {
    const level = ((top[i] >>> shift) & 255) * alpha + ((bottom[i] >>> shift) & 255) * (1 - alpha);
    pixel |= Math.round(level) << shift;
  }
  out[i] = pixel;
});

export const lorenz = kernel((states: readonly vec4f[], next: vec4f[], steps: i32) => {
  const slope = ({ x, y, z }: vec3f): vec3f => vec3f(10 * (y - x), x * (28 - z) - y, x * y - (8 / 3) * z);
  let state = states[globalId.x].xyz;
  for (let k = 0; k < steps; k++) state = state.add(slope(state.add(slope(state).mul(0.001))).mul(0.002));
  next[globalId.x] = vec4f(state, 0);
});

export const linearSearch = kernel((hashes: readonly u32[], known: readonly u32[], matches: u32[]) => {
  let found = known.length;
  for (let k = 0; k < known.length; k++) {
    if (known[k] === hashes[globalId.x]) {
      found = k;
      break;
    }
  }
  matches[globalId.x] = found;
});
