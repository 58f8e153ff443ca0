import {
  array,
  cross,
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
  workgroupId,
  type Atomic,
  type f32,
  type i32,
  type u32,
} from 'typekernel';

export const grayScott = kernel((cells: readonly vec2f[], next: vec2f[], width: i32, height: i32) => {
  const { x, y } = globalId;
  if (x >= width || y >= height) return;
  const at = (dx: i32, dy: i32): vec2f => cells[((y + dy + height) % height) * width + ((x + dx + width) % width)];
  const here = at(0, 0);
  const around = at(-1, 0).add(at(1, 0)).add(at(0, -1)).add(at(0, 1)).sub(here.mul(4));
  const reaction = here.x * here.y * here.y;
  next[y * width + x] = vec2f(
    here.x + 0.2 * around.x - reaction + 0.04 * (1 - here.x),
    here.y + 0.1 * around.y + reaction - 0.1 * here.y,
  );
});

export const heat = kernel((now: readonly f32[], next: f32[], n: i32) => {
  const i = globalId.x;
  const row = Math.floor(i / n);
  const column = i % n;
  if (row === 0 || column === 0 || row === n - 1 || column === n - 1) {
    next[i] = now[i];
    return;
  }
  next[i] = now[i] + 0.1 * (now[i - 1] + now[i + 1] + now[i - n] + now[i + n] - 4 * now[i]);
});

export const median3x3 = kernel((src: readonly f32[], dst: f32[], w: i32, h: i32) => {
  const { x, y } = globalId;
  if (x < 1 || y < 1 || x >= w - 1 || y >= h - 1) return;
  const window = array<f32>(9);
  for (let k = 0; k < 9; k++) window[k] = src[(y + Math.floor(k / 3) - 1) * w + x + (k % 3) - 1];
  for (let a = 0; a < 5; a++) {
    for (let b = a + 1; b < 9; b++) {
      const least = Math.min(window[a], window[b]);
      window[b] = Math.max(window[a], window[b]);
      window[a] = least;
    }
  }
  dst[y * w + x] = window[4];
});

export const bilateral = kernel((src: readonly f32[], dst: f32[], w: i32, h: i32, radius: i32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  const centre = src[y * w + x];
  let sum = 0;
  let total = 0;
  for (let dy = -radius; dy <= radius; dy++) {
    for (let dx = -radius; dx <= radius; dx++) {
      const sx = x + dx;
      const sy = y + dy;
      if (sx < 0 || sx >= w || sy < 0 || sy >= h) continue;
      const value = src[sy * w + sx];
      const weight = Math.exp(-(dx * dx + dy * dy) * 0.1 - (value - centre) * (value - centre) * 4);
      sum += value * weight;
      total += weight;
    }
  }
  dst[y * w + x] = sum / total;
});

export const meanOfNeighbours = kernel((src: readonly vec4f[], dst: vec4f[], w: i32, h: i32) => {
  const { x, y } = globalId;
  let sum = vec4f();
  let count = 0;
  for (let dy = -1; dy <= 1; dy++) {
    for (let dx = -1; dx <= 1; dx++) {
      if (x + dx < 0 || y + dy < 0 || x + dx >= w || y + dy >= h) continue;
      sum = sum.add(src[(y + dy) * w + x + dx]);
      count++;
    }
  }
  dst[y * w + x] = sum.div(count);
});

export const dilate = kernel((src: readonly f32[], dst: f32[], w: i32, h: i32) => {
  const { x, y } = globalId;
  const i = y * w + x;
  if (x === 0 || y === 0 || x === w - 1 || y === h - 1) {
    dst[i] = 0;
    return;
  }
  dst[i] = Math.max(src[i], src[i - 1], src[i + 1], src[i - w], src[i + w]);
});

export const toPlanes = kernel((pixels: readonly f32[], planes: f32[], count: u32) => {
  const i = globalId.x;
  if (i >= count) return;
  for (let c = 0; c < 3; c++) planes[c * count + i] = (pixels[i * 3 + c] - 0.45) / 0.22;
});

export const faceNormals = kernel((positions: readonly vec4f[], indices: readonly u32[], normals: vec4f[]) => {
  const face = globalId.x;
  const a = positions[indices[3 * face]].xyz;
  const b = positions[indices[3 * face + 1]].xyz;
  const c = positions[indices[3 * face + 2]].xyz;
  normals[face] = vec4f(normalize(cross(b.sub(a), c.sub(a)).add(vec3f(0, 0, 3))), 0);
});

export const jumpFlood = kernel((seeds: readonly u32[], next: u32[], n: i32, step: i32) => {
  const { x, y } = globalId;
  let best: u32 = 0;
  let least = 0x7fffffff;
  for (let j = -1; j <= 1; j++) {
    for (let i = -1; i <= 1; i++) {
      const sx = x + i * step;
      const sy = y + j * step;
      if (sx >= 0 && sy >= 0 && sx < n && sy < n) {
        const seed = seeds[sy * n + sx];
        const dx = (seed & 0xfff) - x;
        const dy = ((seed >> 12) & 0xfff) - y;
        if (dx * dx + dy * dy < least) {
          least = dx * dx + dy * dy;
          best = seed;
        }
      }
    }
  }
  next[y * n + x] = best;
});

export interface Boid {
  position: vec2f;
  velocity: vec2f;
}
export const Boid = struct<Boid>();

export const flock = kernel((boids: readonly Boid[], next: Boid[]) => {
  const me = boids[globalId.x];
  let heading = vec2f();
  let count = 0;
  for (let j = 0; j < boids.length; j++) {
    if (j === globalId.x) continue;
    if (length(boids[j].position.sub(me.position)) < 0.1) {
      heading = heading.add(boids[j].velocity);
      count++;
    }
  }
  const velocity = count > 0 ? me.velocity.add(heading.div(count).mul(0.05)) : me.velocity;
  next[globalId.x] = { position: me.position.add(velocity.mul(0.01)), velocity };
});

export const springs = kernel((points: readonly vec4f[], links: readonly u32[], forces: vec4f[], degree: i32) => {
  const i = globalId.x;
  let force = vec3f();
  for (let k = 0; k < degree; k++) {
    const d = points[links[i * degree + k]].xyz.sub(points[i].xyz);
    force = force.add(d.mul(1 - 0.1 / (length(d) + 0.01)));
  }
  forces[i] = vec4f(force, 0);
});

export const butterfly = kernel((src: readonly vec2f[], twiddles: readonly vec2f[], dst: vec2f[], span: u32) => {
  const i = globalId.x;
  const half = src.length >> 1;
  const k = i % span;
  const w = twiddles[k];
  const a = src[i];
  const b = src[i + half];
  const turned = vec2f(b.x * w.x - b.y * w.y, b.x * w.y + b.y * w.x);
  const at = (i - k) * 2 + k;
  dst[at] = a.add(turned);
  dst[at + span] = a.sub(turned);
});

export const normaliseRows = kernel((table: readonly f32[], out: f32[], n: u32) => {
  const base = globalId.x * n;
  let mean = 0;
  for (let k = 0; k < n; k++) mean += table[base + k];
  mean /= n;
  let variance = 0;
  for (let k = 0; k < n; k++) variance += (table[base + k] - mean) ** 2;
  for (let k = 0; k < n; k++) out[base + k] = (table[base + k] - mean) / Math.sqrt(variance / n + 1e-5);
});

export const attentionScores = kernel((q: readonly f32[], keys: readonly f32[], scores: f32[], n: u32, depth: u32) => {
  const { x, y } = globalId;
  if (x >= n || y >= n) return;
  let sum = 0;
  for (let d = 0; d < depth; d++) sum += q[y * depth + d] * keys[x * depth + d];
  scores[y * n + x] = sum / Math.sqrt(depth);
});

export const smallProduct = kernel((a: readonly f32[], b: readonly f32[], c: f32[]) => {
  let sum = 0;
  for (let k = 0; k < 512; k++) sum += a[globalId.y * 512 + k] * b[k * 512 + globalId.x];
  c[globalId.y * 512 + globalId.x] = sum;
});

export const denseLayer = kernel(
  (inputs: readonly f32[], weights: readonly f32[], bias: readonly f32[], out: f32[], width: i32) => {
    const sample = Math.floor(globalId.x / bias.length);
    const unit = globalId.x % bias.length;
    let sum = bias[unit];
    for (let k = 0; k < width; k++) sum += inputs[sample * width + k] * weights[k * bias.length + unit];
    out[globalId.x] = Math.max(sum, 0);
  },
);

export const adam = kernel((weights: f32[], gradients: readonly f32[], m: f32[], v: f32[], rate: f32) => {
  const i = globalId.x;
  m[i] = 0.9 * m[i] + 0.1 * gradients[i];
  v[i] = 0.999 * v[i] + 0.001 * gradients[i] * gradients[i];
  weights[i] -= (rate * m[i]) / (Math.sqrt(v[i]) + 1e-8);
});

export const argMax = kernel((scores: readonly f32[], labels: u32[], classes: i32) => {
  const row = globalId.x;
  let best = 0;
  for (let c = 1; c < classes; c++) if (scores[row * classes + c] > scores[row * classes + best]) best = c;
  labels[row] = best;
});

export const dotProduct = kernel({ workgroupSize: 128 }, (a: readonly f32[], b: readonly f32[], sums: f32[]) => {
  const partial = shared<f32>(128);
  let sum = 0;
  for (let i = globalId.x; i < a.length; i += sums.length * 128) sum += a[i] * b[i];
  partial[localId.x] = sum;
  workgroupBarrier();
  for (let half = 64; half > 0; half >>= 1) {
    if (localId.x < half) partial[localId.x] += partial[localId.x + half];
    workgroupBarrier();
  }
  if (localId.x === 0) sums[workgroupId.x] = partial[0];
});

export const transposeTiles = kernel({ workgroupSize: [16, 16] }, (src: readonly f32[], dst: f32[], n: u32) => {
  const tile = shared<f32>(16 * 17);
  tile[localId.y * 17 + localId.x] = src[globalId.y * n + globalId.x];
  workgroupBarrier();
  dst[(workgroupId.x * 16 + localId.y) * n + workgroupId.y * 16 + localId.x] = tile[localId.x * 17 + localId.y];
});

export const probeTable = kernel((table: readonly u32[], keys: readonly u32[], slots: u32[]) => {
  const key = keys[globalId.x];
  let slot = (Math.imul(key, 0x9e3779b1) >>> 0) % table.length;
  while (table[slot] !== 0 && table[slot] !== key) slot = (slot + 1) % table.length;
  slots[globalId.x] = slot;
});

export const countByKey = kernel((keys: readonly u32[], values: readonly f32[], counts: Atomic<u32>[]) => {
  if (values[globalId.x] > 0.5) counts[keys[globalId.x]].add(1);
});

export const shortestPaths = kernel((distances: readonly f32[], next: f32[], n: i32, via: i32) => {
  const { x: to, y: from } = globalId;
  next[from * n + to] = Math.min(distances[from * n + to], distances[from * n + via] + distances[via * n + to]);
});

export const estimatePi = kernel((hits: u32[], samples: u32) => {
  let state: u32 = globalId.x + 1;
  let count = 0;
  for (let k = 0; k < samples; k++) {
    state = Math.imul(state, 1664525) + 1013904223;
    const x = (state >>> 8) / 16777216;
    state = Math.imul(state, 1664525) + 1013904223;
    const y = (state >>> 8) / 16777216;
    if (x * x + y * y < 1) count++;
  }
  hits[globalId.x] = count;
});

export const collatz = kernel((steps: u32[]) => {
  let n: u32 = (globalId.x % 100000) + 1;
  let count = 0;
  while (n !== 1) {
    n = n % 2 === 0 ? n >>> 1 : 3 * n + 1;
    count++;
  }
  steps[globalId.x] = count;
});

export const shade = kernel((normals: readonly vec4f[], lights: readonly vec4f[], colours: f32[], w: i32, h: i32) => {
  const { x, y } = globalId;
  const position = vec3f(x / w, y / h, -1);
  const normal = normals[y * w + x].xyz;
  let sum = 0;
  for (const light of lights) {
    const toLight = light.xyz.sub(position);
    sum += (light.w * Math.max(dot(normal, normalize(toLight)), 0)) / dot(toLight, toLight);
  }
  colours[y * w + x] = sum;
});
