import {
  clamp,
  dot,
  globalId,
  kernel,
  length,
  localId,
  normalize,
  shared,
  struct,
  vec2f,
  vec3f,
  vec4f,
  workgroupBarrier,
  type Atomic,
  type f32,
  type i32,
  type u32,
} from 'typekernel';

function toSrgb(linear: f32): f32 {
  if (linear <= 0.0031308) return 12.92 * linear;
  return 1.055 * Math.pow(linear, 1 / 2.4) - 0.055;
}

const toByte = (level: f32): u32 => Math.round(clamp(level, 0, 1) * 255);

export const encodeSrgb = kernel((colours: readonly vec4f[], pixels: u32[]) => {
  const { x, y, z, w } = colours[globalId.x];
  pixels[globalId.x] = toByte(toSrgb(x)) | (toByte(toSrgb(y)) << 8) | (toByte(toSrgb(z)) << 16) | (toByte(w) << 24);
});

export const highlights = kernel((normals: readonly vec4f[], out: f32[], w: i32, h: i32, shininess: f32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  const normal = normalize(normals[y * w + x].xyz);
  const light = normalize(vec3f(x / w, y / h, 1));
  const halfway = normalize(light.add(vec3f(0, 0, 1)));
  out[y * w + x] = Math.max(dot(normal, light), 0) + Math.pow(Math.max(dot(normal, halfway), 0), shininess);
});

export const pixelate = kernel((src: readonly u32[], dst: u32[], width: u32, block: u32) => {
  const i = globalId.x;
  if (i >= dst.length) return;
  const x = i % width;
  const y = Math.floor(i / width);
  dst[i] = src[Math.floor(y / block) * block * width + Math.floor(x / block) * block];
});

export const hashCells = kernel((points: readonly vec4f[], keys: u32[], cellSize: f32, buckets: u32) => {
  const point = points[globalId.x];
  const x = Math.floor((point.x * 1000) / cellSize);
  const y = Math.floor((point.y * 1000) / cellSize);
  const z = Math.floor((point.z * 1000) / cellSize);
  keys[globalId.x] = ((Math.imul(x, 73856093) ^ Math.imul(y, 19349663) ^ Math.imul(z, 83492791)) >>> 0) % buckets;
});

export const posterise = kernel((values: readonly f32[], out: f32[], levels: f32) => {
  out[globalId.x] = Math.round(values[globalId.x] * levels) / levels;
});

export const binValues = kernel((values: readonly f32[], bins: Atomic<u32>[], low: f32, high: f32) => {
  const value = values[globalId.x];
  if (value < low || value >= high) return;
  bins[Math.floor(((value - low) / (high - low)) * bins.length)].add(1);
});

export const countInShared = kernel({ workgroupSize: 256 }, (keys: readonly u32[], bins: Atomic<u32>[]) => {
  const local = shared<Atomic<u32>>(256);
  local[keys[globalId.x] & 255].add(1);
  workgroupBarrier();
  bins[localId.x].add(local[localId.x].load());
});

export const smoothInShared = kernel({ workgroupSize: 256 }, (signal: readonly f32[], out: f32[]) => {
  const tile = shared<f32>(256 + 8);
  const i = globalId.x;
  tile[localId.x + 4] = signal[i];
  if (localId.x < 4) {
    tile[localId.x] = signal[Math.max(i - 4, 0)];
    tile[localId.x + 260] = signal[Math.min(i + 256, signal.length - 1)];
  }
  workgroupBarrier();
  let sum = 0;
  for (let k = 0; k < 9; k++) sum += tile[localId.x + k];
  out[i] = sum / 9;
});

export interface Ball {
  position: vec2f;
  velocity: vec2f;
  radius: f32;
  bounces: f32;
}
export const Ball = struct<Ball>();

export const bounceBalls = kernel((balls: Ball[], dt: f32) => {
  const ball = balls[globalId.x];
  ball.velocity.y -= 9.8 * dt;
  ball.position = ball.position.add(ball.velocity.mul(dt));
  if (ball.position.y < ball.radius) {
    ball.position.y = ball.radius;
    ball.velocity.y *= -0.8;
    ball.bounces++;
  }
});

export interface Blob {
  centre: vec2f;
  radius: f32;
  strength: f32;
}
export const Blob = struct<Blob>();

export const metaballs = kernel((blobs: readonly Blob[], field: f32[], w: i32, h: i32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  let sum = 0;
  for (const { centre, radius, strength } of blobs) {
    const distance = Math.hypot(x / w - centre.x, y / h - centre.y);
    sum += strength * Math.max(0, radius - distance);
  }
  field[y * w + x] = sum;
});

function isInFrustum(sphere: vec4f, planes: readonly vec4f[]): boolean {
  for (const plane of planes) if (dot(plane.xyz, sphere.xyz) - plane.w < -sphere.w) return false;
  return true;
}

export const cullSpheres = kernel((spheres: readonly vec4f[], planes: readonly vec4f[], visible: u32[]) => {
  visible[globalId.x] = isInFrustum(spheres[globalId.x], planes) ? 1 : 0;
});

export const insidePolygon = kernel((points: readonly vec2f[], corners: readonly vec2f[], inside: u32[]) => {
  const { x, y } = points[globalId.x];
  let isInside = false;
  for (let i = 0, j = corners.length - 1; i < corners.length; j = i++) {
    const a = corners[i];
    const b = corners[j];
    if (a.y > y !== b.y > y && x < ((b.x - a.x) * (y - a.y)) / (b.y - a.y) + a.x) isInside = !isInside;
  }
  inside[globalId.x] = isInside ? 1 : 0;
});

export const firstAbove = kernel((weights: readonly f32[], draws: readonly f32[], chosen: u32[]) => {
  let rest = draws[globalId.x] * 6;
  for (let k = 0; k < weights.length; k++) {
    rest -= weights[k];
    if (rest < 0) {
      chosen[globalId.x] = k;
      return;
    }
  }
  chosen[globalId.x] = weights.length;
});

const STEPS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

export const spreadDistances = kernel((now: readonly u32[], next: u32[], w: i32, h: i32) => {
  const i = globalId.x;
  const x = i % w;
  const y = (i / w) | 0;
  let best = now[i];
  for (const [dx, dy] of STEPS) {
    if (x + dx < 0 || x + dx >= w || y + dy < 0 || y + dy >= h) continue;
    best = Math.min(best, now[(y + dy) * w + x + dx] + 1);
  }
  next[i] = best;
});

export const batchNorm = kernel(
  (data: readonly f32[], means: readonly f32[], variances: readonly f32[], out: f32[], area: u32) => {
    const i = globalId.x;
    const channel = Math.floor(i / area) % means.length;
    out[i] = (data[i] - means[channel]) / Math.sqrt(variances[channel] + 1e-5);
  },
);

export const toPolar = kernel((points: readonly vec2f[], out: vec2f[]) => {
  const point = points[globalId.x];
  out[globalId.x] = vec2f(length(point), Math.atan2(point.y - 0.5, point.x - 0.5));
});

export const wrapPositions = kernel((positions: vec2f[], velocities: readonly vec2f[], size: f32) => {
  const i = globalId.x;
  const moved = positions[i].add(velocities[i]);
  positions[i] = vec2f((moved.x + size) % size, (moved.y + size) % size);
});

const spread = (bits: u32): u32 => {
  let v = bits & 0x3ff;
  v = (v | (v << 16)) & 0x030000ff;
  v = (v | (v << 8)) & 0x0300f00f;
  v = (v | (v << 4)) & 0x030c30c3;
  return (v | (v << 2)) & 0x09249249;
};

export const mortonCodes = kernel((points: readonly vec4f[], codes: u32[]) => {
  const { x, y, z } = points[globalId.x];
  codes[globalId.x] =
    spread(Math.floor(x * 1024)) | (spread(Math.floor(y * 1024)) << 1) | (spread(Math.floor(z * 1024)) << 2);
});

export const applyCurve = kernel((values: readonly f32[], curve: readonly f32[], out: f32[]) => {
  const at = values[globalId.x] * (curve.length - 1);
  const below = Math.floor(at);
  const above = Math.min(below + 1, curve.length - 1);
  out[globalId.x] = curve[below] + (curve[above] - curve[below]) * (at - below);
});

export const lennardJones = kernel((points: readonly vec4f[], energies: f32[], sigma: f32) => {
  const i = globalId.x;
  let energy = 0;
  for (let j = 0; j < points.length; j++) {
    if (j === i) continue;
    const r = length(points[j].xyz.sub(points[i].xyz)) + 0.1;
    energy += 4 * (Math.pow(sigma / r, 12) - Math.pow(sigma / r, 6));
  }
  energies[i] = energy;
});

export const logLoss = kernel((predictions: readonly f32[], labels: readonly u32[], losses: f32[]) => {
  const i = globalId.x;
  const p = 1 / (1 + Math.exp(-predictions[i]));
  losses[i] = labels[i] === 1 ? -Math.log(p) : -Math.log(1 - p);
});
