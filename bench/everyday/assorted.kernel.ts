import {
  clamp,
  cross,
  dot,
  floor,
  fract,
  globalId,
  i32,
  kernel,
  localId,
  mix,
  normalize,
  shared,
  vec2f,
  vec3f,
  vec4f,
  workgroupBarrier,
  workgroupId,
  type Atomic,
  type f32,
  type mat4x4f,
  type u32,
} from 'typekernel';

export const rowTimesVector = kernel((matrix: readonly f32[], vector: readonly f32[], out: f32[], columns: u32) => {
  const row = globalId.x;
  let sum = 0;
  for (let k = 0; k < columns; k++) sum += matrix[row * columns + k] * vector[k];
  out[row] = sum;
});

export const blurColumns = kernel((src: readonly vec4f[], weights: readonly f32[], dst: vec4f[], w: u32, h: u32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  let sum = vec4f();
  for (let k = 0; k < 9; k++) sum = sum.add(src[clamp(y + k - 4, 0, i32(h) - 1) * w + x].mul(weights[k]));
  dst[y * w + x] = sum;
});

export const halve = kernel((src: readonly vec4f[], dst: vec4f[], w: i32, h: i32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  const i = 4 * y * w + 2 * x;
  dst[y * w + x] = src[i]
    .add(src[i + 1])
    .add(src[i + 2 * w])
    .add(src[i + 2 * w + 1])
    .mul(0.25);
});

export const greyscale = kernel((pixels: readonly u32[], grey: u32[]) => {
  const pixel = pixels[globalId.x];
  const level = (77 * (pixel & 255) + 150 * ((pixel >>> 8) & 255) + 29 * ((pixel >>> 16) & 255)) >>> 8;
  grey[globalId.x] = level | (level << 8) | (level << 16) | (pixel & 0xff000000);
});

export const terrainNormals = kernel((heights: readonly f32[], normals: vec4f[], n: i32) => {
  const { x, y } = globalId;
  if (x >= n || y >= n) return;
  const at = (u: i32, v: i32): f32 => heights[clamp(v, 0, n - 1) * n + clamp(u, 0, n - 1)];
  normals[y * n + x] = vec4f(normalize(vec3f(at(x - 1, y) - at(x + 1, y), 2, at(x, y - 1) - at(x, y + 1))), 0);
});

function lattice(x: i32, y: i32): f32 {
  const mixed = Math.imul(x, 374761393) ^ Math.imul(y, 668265263);
  return (Math.imul(mixed ^ (mixed >>> 13), 1274126177) >>> 8) / 16777216;
}

export const clouds = kernel((out: f32[], w: i32, h: i32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  let at = vec2f(x, y).div(128);
  let sum = 0;
  let amplitude = 0.5;
  for (let octave = 0; octave < 5; octave++) {
    const f = fract(at);
    const u = i32(floor(at.x));
    const v = i32(floor(at.y));
    const top = mix(lattice(u, v), lattice(u + 1, v), f.x);
    sum += amplitude * mix(top, mix(lattice(u, v + 1), lattice(u + 1, v + 1), f.x), f.y);
    at = at.mul(2);
    amplitude *= 0.5;
  }
  out[y * w + x] = sum;
});

export const nearestSphere = kernel((spheres: readonly vec4f[], depth: f32[], w: i32, h: i32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  const ray = normalize(vec3f(x / w, y / h, 1));
  let nearest = 100;
  for (let s = 0; s < spheres.length; s++) {
    const sphere = spheres[s];
    const along = dot(sphere.xyz, ray);
    const room = along * along - dot(sphere.xyz, sphere.xyz) + sphere.w * 0.01;
    if (room > 0) nearest = Math.min(nearest, along - Math.sqrt(room));
  }
  depth[y * w + x] = nearest;
});

export const transformPoints = kernel((points: readonly vec4f[], matrices: readonly mat4x4f[], out: vec4f[]) => {
  out[globalId.x] = matrices[0].mul(points[globalId.x]);
});

export const charges = kernel((positions: readonly vec4f[], velocities: vec4f[], dt: f32) => {
  const i = globalId.x;
  const v = velocities[i].xyz;
  velocities[i] = vec4f(v.add(cross(v, positions[i].xyz).mul(dt)), 0);
});

export const redBlack = kernel((grid: f32[], n: i32, colour: i32) => {
  const x = globalId.x + 1;
  const y = globalId.y + 1;
  if (x >= n - 1 || y >= n - 1 || (x + y) % 2 !== colour) return;
  const i = y * n + x;
  grid[i] = 0.25 * (grid[i - 1] + grid[i + 1] + grid[i - n] + grid[i + n]);
});

export const streamCells = kernel((src: readonly f32[], dst: f32[], n: i32) => {
  const { x, y } = globalId;
  if (x >= n || y >= n) return;
  const dx = [0, 1, 0, -1, 0, 1, -1, -1, 1];
  const dy = [0, 0, 1, 0, -1, 1, 1, -1, -1];
  for (let q = 0; q < 9; q++) {
    const fromX = (x - dx[q] + n) % n;
    const fromY = (y - dy[q] + n) % n;
    dst[(q * n + y) * n + x] = src[(q * n + fromY) * n + fromX];
  }
});

export const rootMeanSquare = kernel(
  { workgroupSize: 128 },
  (rows: readonly f32[], gains: readonly f32[], out: f32[], width: u32) => {
    const partial = shared<f32>(128);
    const base = workgroupId.x * width;
    let sum = 0;
    for (let k = localId.x; k < width; k += 128) sum += rows[base + k] * rows[base + k];
    partial[localId.x] = sum;
    workgroupBarrier();
    for (let half = 64; half > 0; half >>= 1) {
      if (localId.x < half) partial[localId.x] += partial[localId.x + half];
      workgroupBarrier();
    }
    const scale = 1 / Math.sqrt(partial[0] / width + 1e-6);
    for (let k = localId.x; k < width; k += 128) out[base + k] = rows[base + k] * scale * gains[k];
  },
);

export const dequantise = kernel((packed: readonly u32[], scales: readonly f32[], out: f32[]) => {
  const i = globalId.x;
  out[i] = (((packed[i >> 3] >>> (4 * (i & 7))) & 15) - 8) * scales[i >> 5];
});

export const scatter = kernel((values: readonly f32[], places: readonly u32[], out: f32[]) => {
  out[places[globalId.x]] = values[globalId.x];
});

export const largestKey = kernel((keys: readonly u32[], largest: Atomic<u32>[]) => {
  largest[globalId.x % largest.length].max(keys[globalId.x]);
});

export const movingAverage = kernel((prices: readonly f32[], means: f32[], window: i32) => {
  const i = globalId.x;
  const start = Math.max(0, i - window + 1);
  let sum = 0;
  for (let k = start; k <= i; k++) sum += prices[k];
  means[i] = sum / (i - start + 1);
});

export const findRoots = kernel((parents: readonly u32[], roots: u32[]) => {
  let node = parents[globalId.x];
  while (parents[node] !== node) node = parents[node];
  roots[globalId.x] = node;
});

export const checksums = kernel((data: readonly u32[], table: readonly u32[], sums: u32[]) => {
  let crc: u32 = 0xffffffff;
  for (let k = 0; k < 8; k++) {
    const word = data[globalId.x * 8 + k];
    for (let shift = 0; shift < 32; shift += 8) crc = table[(crc ^ (word >>> shift)) & 255] ^ (crc >>> 8);
  }
  sums[globalId.x] = crc;
});
