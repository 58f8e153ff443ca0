import {
  array,
  clamp,
  dot,
  globalId,
  kernel,
  length,
  localId,
  mix,
  normalize,
  shared,
  vec2f,
  vec2i,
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

export const blurInside = kernel((src: readonly f32[], dst: f32[], w: i32, h: i32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  let sum = 0;
  let count = 0;
  for (let dy = -2; dy <= 2; dy++) {
    for (let dx = -2; dx <= 2; dx++) {
      if (x + dx < 0 || x + dx >= w || y + dy < 0 || y + dy >= h) continue;
      sum += src[(y + dy) * w + x + dx];
      count++;
    }
  }
  dst[y * w + x] = sum / count;
});

export const smoothVolume = kernel((src: readonly f32[], dst: f32[], n: i32) => {
  const { x, y, z } = globalId;
  if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
  let sum = 0;
  for (let k = -1; k <= 1; k++)
    for (let j = -1; j <= 1; j++) for (let i = -1; i <= 1; i++) sum += src[((z + k) * n + y + j) * n + x + i];
  dst[(z * n + y) * n + x] = sum / 27;
});

export const sharpen = kernel((src: Texture2D, dst: Image2D<'rgba8unorm'>, amount: f32) => {
  const { x, y } = globalId;
  if (x >= src.size.x || y >= src.size.y) return;
  const at = (dx: i32, dy: i32): vec4f =>
    src.load(vec2i(clamp(x + dx, 0, src.size.x - 1), clamp(y + dy, 0, src.size.y - 1)));
  const around = at(-1, 0).add(at(1, 0)).add(at(0, -1)).add(at(0, 1));
  dst.store(vec2i(x, y), at(0, 0).add(at(0, 0).mul(4).sub(around).mul(amount)));
});

export const halveImage = kernel((src: Texture2D, dst: Image2D<'rgba8unorm'>) => {
  const corner = globalId.xy.mul(2);
  let sum = vec4f(0);
  for (let j = 0; j < 2; j++) for (let i = 0; i < 2; i++) sum = sum.add(src.load(corner.add(vec2i(i, j))));
  dst.store(globalId.xy, sum.div(4));
});

export const electricField = kernel((ez: f32[], hx: readonly f32[], hy: readonly f32[], w: i32, h: i32, c: f32) => {
  const { x, y } = globalId;
  if (x > 0 && y > 0 && x < w && y < h) {
    const i = y * w + x;
    ez[i] += c * (hy[i] - hy[i - 1] - hx[i] + hx[i - w]);
  }
});

export const takeRows = kernel((table: readonly vec4f[], picks: readonly u32[], out: vec4f[], scale: f32) => {
  out[globalId.x] = table[picks[globalId.x]].mul(scale);
});

export const warpByFlow = kernel((src: readonly f32[], flow: readonly vec2f[], dst: f32[], w: i32, h: i32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  const move = flow[y * w + x];
  const u = clamp(Math.round(x + 8 * move.x), 0, w - 1);
  const v = clamp(Math.round(y + 8 * move.y), 0, h - 1);
  dst[y * w + x] = src[v * w + u];
});

export const ellProduct = kernel(
  (values: readonly f32[], columns: readonly u32[], x: readonly f32[], y: f32[], perRow: u32) => {
    const row = globalId.x;
    let sum = 0;
    for (let k = 0; k < perRow; k++) sum += values[k * y.length + row] * x[columns[k * y.length + row]];
    y[row] = sum;
  },
);

export const embeddingBag = kernel((table: readonly f32[], ids: readonly u32[], out: f32[], dim: i32, bag: i32) => {
  const { x: feature, y: sample } = globalId;
  let sum = 0;
  for (let k = 0; k < bag; k++) sum += table[ids[sample * bag + k] * dim + feature];
  out[sample * dim + feature] = sum / bag;
});

export const blurTile = kernel({ workgroupSize: [16, 16] }, (src: readonly f32[], dst: f32[], n: i32) => {
  const tile = shared<f32>(18 * 18);
  for (let k = localId.y * 16 + localId.x; k < 18 * 18; k += 256) {
    const x = clamp(workgroupId.x * 16 + (k % 18) - 1, 0, n - 1);
    const y = clamp(workgroupId.y * 16 + Math.floor(k / 18) - 1, 0, n - 1);
    tile[k] = src[y * n + x];
  }
  workgroupBarrier();
  let sum = 0;
  for (let j = 0; j < 3; j++) for (let i = 0; i < 3; i++) sum += tile[(localId.y + j) * 18 + localId.x + i];
  dst[globalId.y * n + globalId.x] = sum / 9;
});

export const rowArgmax = kernel({ workgroupSize: 128 }, (scores: readonly f32[], best: u32[], columns: i32) => {
  const values = shared<f32>(128);
  const places = shared<u32>(128);
  const t = localId.x;
  let top = -1e30;
  let place = 0;
  for (let k = t; k < columns; k += 128) {
    const score = scores[workgroupId.x * columns + k];
    if (score > top) {
      top = score;
      place = k;
    }
  }
  values[t] = top;
  places[t] = place;
  for (let half = 64; half > 0; half >>= 1) {
    workgroupBarrier();
    if (t < half && values[t + half] > values[t]) {
      values[t] = values[t + half];
      places[t] = places[t + half];
    }
  }
  if (t === 0) best[workgroupId.x] = places[0];
});

export const chunkVariance = kernel((values: readonly f32[], out: f32[], size: u32) => {
  let mean = 0;
  let squares = 0;
  for (let k = 0; k < size; k++) {
    const value = values[globalId.x * size + k];
    const step = value - mean;
    mean += step / (k + 1);
    squares += step * (value - mean);
  }
  out[globalId.x] = squares / size;
});

export const runningColumns = kernel((src: readonly f32[], dst: f32[], w: i32, h: i32) => {
  let sum = 0;
  for (let y = 0; y < h; y++) {
    sum += src[y * w + globalId.x];
    dst[y * w + globalId.x] = sum;
  }
});

export const marchVolume = kernel((density: readonly f32[], out: f32[], n: i32, w: i32, h: i32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  const step = normalize(vec3f(x / w - 0.5, y / h - 0.5, 1)).mul(n / 64);
  let p = vec3f(n / 2, n / 2, 0);
  let light = 1;
  for (let k = 0; k < 64 && light > 0.01; k++) {
    const [i, j, l] = [Math.floor(p.x), Math.floor(p.y), Math.floor(p.z)];
    if (i < 0 || j < 0 || i >= n || j >= n || l >= n) break;
    light *= 1 - 0.1 * density[(l * n + j) * n + i];
    p = p.add(step);
  }
  out[y * w + x] = light;
});

export const walkGrid = kernel((walls: readonly u32[], rays: readonly vec2f[], steps: u32[], n: i32) => {
  const ray = rays[globalId.x].sub(0.5);
  const [stepX, stepY] = [ray.x < 0 ? -1 : 1, ray.y < 0 ? -1 : 1];
  const [deltaX, deltaY] = [1 / (Math.abs(ray.x) + 1e-6), 1 / (Math.abs(ray.y) + 1e-6)];
  let [x, y] = [n >> 1, n >> 1];
  let [nextX, nextY] = [deltaX / 2, deltaY / 2];
  let count = 0;
  while (x >= 0 && y >= 0 && x < n && y < n && walls[y * n + x] !== 0) {
    if (nextX < nextY) {
      nextX += deltaX;
      x += stepX;
    } else {
      nextY += deltaY;
      y += stepY;
    }
    count++;
  }
  steps[globalId.x] = count;
});

function repeatedBalls(p: vec3f): f32 {
  const cell = vec3f(p.x - Math.floor(p.x), p.y - Math.floor(p.y), p.z - Math.floor(p.z));
  return Math.min(length(cell.sub(0.5)) - 0.2, p.y + 1);
}

export const marchBalls = kernel((dst: Image2D<'rgba8unorm'>) => {
  const { x, y } = globalId;
  const direction = normalize(vec3f(x / dst.size.x - 0.5, 0.5 - y / dst.size.y, 1));
  let t = 0;
  for (let k = 0; k < 48; k++) {
    const distance = repeatedBalls(direction.mul(t));
    if (distance < 0.001 || t > 20) break;
    t += distance;
  }
  dst.store(globalId.xy, vec4f(mix(vec3f(1, 0.8, 0.6), vec3f(0.1), Math.min(t / 20, 1)), 1));
});

export const fnvRecords = kernel((records: readonly u32[], hashes: u32[], size: u32) => {
  let hash: u32 = 0x811c9dc5;
  for (let k = 0; k < size; k++) {
    const word = records[globalId.x * size + k];
    for (let shift = 0; shift < 32; shift += 8) hash = Math.imul(hash ^ ((word >>> shift) & 255), 16777619) >>> 0;
  }
  hashes[globalId.x] = hash;
});

function scramble(key: u32): u32 {
  const once = Math.imul(key ^ (key >>> 16), 0x45d9f3b);
  const twice = Math.imul(once ^ (once >>> 16), 0x45d9f3b);
  return (twice ^ (twice >>> 16)) >>> 0;
}

export const bloomQuery = kernel((keys: readonly u32[], filter: readonly u32[], found: u32[]) => {
  let hash = keys[globalId.x];
  let all = true;
  for (let k = 0; k < 3; k++) {
    hash = scramble(hash);
    const bit = hash % (filter.length * 32);
    if (((filter[bit >>> 5] >>> (bit & 31)) & 1) === 0) all = false;
  }
  found[globalId.x] = all ? 1 : 0;
});

export const minHash = kernel((items: readonly u32[], signatures: u32[], size: u32) => {
  const least = array<u32>(4).fill(0xffffffff);
  for (let k = 0; k < size; k++) {
    const item = items[k * (signatures.length >> 2) + globalId.x];
    for (let j = 0; j < 4; j++) least[j] = Math.min(least[j], scramble(item ^ j));
  }
  for (let j = 0; j < 4; j++) signatures[globalId.x * 4 + j] = least[j];
});

export const splatPoints = kernel((points: readonly vec4f[], nearest: Atomic<u32>[], w: i32, h: i32) => {
  const p = points[globalId.x];
  const x = Math.floor(((p.x - 0.5) / (p.z + 0.5) + 0.5) * w);
  const y = Math.floor(((p.y - 0.5) / (p.z + 0.5) + 0.5) * h);
  if (x >= 0 && x < w && y >= 0 && y < h) nearest[y * w + x].max(Math.floor((1 - p.z) * 256));
});

export const spreadRanks = kernel((edges: readonly u32[], ranks: readonly u32[], sums: Atomic<u32>[]) => {
  const [from, to] = [edges[2 * globalId.x], edges[2 * globalId.x + 1]];
  if (from !== to) sums[to].add(ranks[from]);
});

export const frontierStep = kernel((starts: readonly u32[], targets: readonly u32[], depth: u32[], level: u32) => {
  const node = globalId.x;
  if (depth[node] !== level) return;
  for (let e = starts[node]; e < starts[node + 1]; e++)
    if (depth[targets[e]] > level + 1) depth[targets[e]] = level + 1;
});

export const cosineScores = kernel((rows: readonly vec4f[], query: readonly vec4f[], scores: f32[]) => {
  let product = 0;
  let norm = 0;
  for (let k = 0; k < query.length; k++) {
    const part = rows[globalId.x * query.length + k];
    product += dot(part, query[k]);
    norm += dot(part, part);
  }
  scores[globalId.x] = product / Math.sqrt(norm);
});

export const verlet = kernel((now: vec2f[], before: vec2f[], dt: f32) => {
  const i = globalId.x;
  const next = now[i]
    .mul(2)
    .sub(before[i])
    .add(vec2f(0, -9.8 * dt * dt));
  before[i] = now[i];
  now[i] = vec2f(clamp(next.x, 0, 1), Math.max(next.y, 0));
});
