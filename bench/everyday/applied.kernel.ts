import {
  clamp,
  cross,
  dot,
  globalId,
  kernel,
  length,
  mix,
  vec3f,
  vec4f,
  type Atomic,
  type f32,
  type i32,
  type u32,
} from 'typekernel';

export const gaussianRows = kernel((src: readonly f32[], dst: f32[], w: i32, h: i32, sigma: f32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  const radius = Math.ceil(sigma * 3);
  let sum = 0;
  let total = 0;
  for (let dx = -radius; dx <= radius; dx++) {
    const weight = Math.exp(-(dx * dx) / (2 * sigma * sigma));
    sum += weight * src[y * w + Math.min(Math.max(x + dx, 0), w - 1)];
    total += weight;
  }
  dst[y * w + x] = sum / total;
});

export const rotate = kernel((src: readonly u32[], dst: u32[], w: i32, h: i32, cos: f32, sin: f32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  const u = Math.round(cos * (x - w / 2) - sin * (y - h / 2) + w / 2);
  const v = Math.round(sin * (x - w / 2) + cos * (y - h / 2) + h / 2);
  dst[y * w + x] = u >= 0 && u < w && v >= 0 && v < h ? src[v * w + u] : 0;
});

function gradient(hash: i32, x: f32, y: f32): f32 {
  return (hash & 1 ? -x : x) + (hash & 2 ? -y : y);
}

const fade = (t: f32): f32 => t * t * t * (t * (t * 6 - 15) + 10);

export const perlin = kernel((perm: readonly i32[], out: f32[], w: i32, h: i32, scale: f32) => {
  if (globalId.x >= w || globalId.y >= h) return;
  const x = globalId.x * scale;
  const y = globalId.y * scale;
  const xi = Math.floor(x) & 255;
  const yi = Math.floor(y) & 255;
  const xf = x - Math.floor(x);
  const yf = y - Math.floor(y);
  const a = perm[xi] + yi;
  const b = perm[xi + 1] + yi;
  const top = mix(gradient(perm[a], xf, yf), gradient(perm[b], xf - 1, yf), fade(xf));
  const bottom = mix(gradient(perm[a + 1], xf, yf - 1), gradient(perm[b + 1], xf - 1, yf - 1), fade(xf));
  out[globalId.y * w + globalId.x] = mix(top, bottom, fade(yf));
});

export const gamma = kernel((pixels: readonly u32[], out: u32[], power: f32) => {
  const pixel = pixels[globalId.x];
  let result = pixel & 0xff000000;
  for (let c = 0; c < 3; c++) {
    const level = ((pixel >>> (8 * c)) & 255) / 255;
    result |= Math.round(Math.pow(level, power) * 255) << (8 * c);
  }
  out[globalId.x] = result;
});

export const hitTriangles = kernel((corners: readonly vec4f[], depth: f32[], w: i32, h: i32, count: i32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  const origin = vec3f(0.5, 0.5, -1);
  const ray = vec3f(x / w - 0.5, y / h - 0.5, 1);
  let nearest = 100;
  for (let t = 0; t < count; t++) {
    const a = corners[3 * t].xyz;
    const ab = corners[3 * t + 1].xyz.sub(a);
    const ac = corners[3 * t + 2].xyz.sub(a);
    const across = cross(ray, ac);
    const det = dot(ab, across);
    if (Math.abs(det) < 1e-6) continue;
    const s = origin.sub(a);
    const u = dot(s, across) / det;
    if (u < 0 || u > 1) continue;
    const q = cross(s, ab);
    const v = dot(ray, q) / det;
    if (v < 0 || u + v > 1) continue;
    nearest = Math.min(nearest, dot(ac, q) / det);
  }
  depth[y * w + x] = nearest;
});

export const countCells = kernel((points: readonly vec4f[], cells: u32[], counts: Atomic<u32>[], n: i32) => {
  const point = points[globalId.x];
  const x = clamp(Math.floor(point.x * n), 0, n - 1);
  const y = clamp(Math.floor(point.y * n), 0, n - 1);
  const z = clamp(Math.floor(point.z * n), 0, n - 1);
  const cell = (z * n + y) * n + x;
  cells[globalId.x] = cell;
  counts[cell].add(1);
});

export const cloth = kernel((now: readonly vec4f[], before: readonly vec4f[], next: vec4f[], n: i32, rest: f32) => {
  const { x, y } = globalId;
  if (x >= n || y >= n) return;
  const at = now[y * n + x].xyz;
  let force = vec3f(0, -0.01, 0);
  for (let dy = -1; dy <= 1; dy++) {
    for (let dx = -1; dx <= 1; dx++) {
      if (dx === 0 && dy === 0) continue;
      if (x + dx < 0 || x + dx >= n || y + dy < 0 || y + dy >= n) continue;
      const apart = now[(y + dy) * n + x + dx].xyz.sub(at);
      force = force.add(apart.mul(1 - rest / length(apart)));
    }
  }
  next[y * n + x] = vec4f(
    at
      .mul(2)
      .sub(before[y * n + x].xyz)
      .add(force.mul(0.001)),
    1,
  );
});

function normalCdf(x: f32): f32 {
  const k = 1 / (1 + 0.2316419 * Math.abs(x));
  const series = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
  const tail = 0.39894228 * Math.exp(-0.5 * x * x) * series;
  return x > 0 ? 1 - tail : tail;
}

export const blackScholes = kernel(
  (spots: readonly f32[], strikes: readonly f32[], years: readonly f32[], calls: f32[], rate: f32, sigma: f32) => {
    const i = globalId.x;
    const [spot, strike, time] = [spots[i] + 1, strikes[i] + 1, years[i] + 0.1];
    const d1 = (Math.log(spot / strike) + (rate + 0.5 * sigma * sigma) * time) / (sigma * Math.sqrt(time));
    const d2 = d1 - sigma * Math.sqrt(time);
    calls[i] = spot * normalCdf(d1) - strike * Math.exp(-rate * time) * normalCdf(d2);
  },
);

export const depthwise = kernel((src: readonly f32[], weights: readonly f32[], dst: f32[], n: i32) => {
  const { x, y, z } = globalId;
  if (x >= n - 2 || y >= n - 2) return;
  let sum = 0;
  for (let ky = 0; ky < 3; ky++) {
    for (let kx = 0; kx < 3; kx++) sum += src[(z * n + y + ky) * n + x + kx] * weights[z * 9 + ky * 3 + kx];
  }
  dst[(z * (n - 2) + y) * (n - 2) + x] = Math.max(sum, 0);
});

export const crossEntropy = kernel((logits: readonly f32[], labels: readonly u32[], losses: f32[], classes: u32) => {
  const row = globalId.x * classes;
  let largest = -Infinity;
  for (let c = 0; c < classes; c++) largest = Math.max(largest, logits[row + c]);
  let sum = 0;
  for (let c = 0; c < classes; c++) sum += Math.exp(logits[row + c] - largest);
  losses[globalId.x] = Math.log(sum) + largest - logits[row + labels[globalId.x]];
});

export const gelu = kernel((values: readonly f32[], out: f32[]) => {
  const x = values[globalId.x];
  out[globalId.x] = 0.5 * x * (1 + Math.tanh(0.7978846 * (x + 0.044715 * x ** 3)));
});

export const distances = kernel((points: readonly f32[], out: f32[], count: u32, dimensions: u32) => {
  const { x, y } = globalId;
  if (x >= count || y >= count) return;
  let sum = 0;
  for (let d = 0; d < dimensions; d++) sum += (points[x * dimensions + d] - points[y * dimensions + d]) ** 2;
  out[y * count + x] = Math.sqrt(sum);
});

export const pageRank = kernel(
  (starts: readonly u32[], sources: readonly u32[], degrees: readonly u32[], ranks: readonly f32[], next: f32[]) => {
    const page = globalId.x;
    let sum = 0;
    for (let e = starts[page]; e < starts[page + 1]; e++) sum += ranks[sources[e]] / (degrees[sources[e]] + 1);
    next[page] = 0.15 / ranks.length + 0.85 * sum;
  },
);

export const findPattern = kernel((text: readonly u32[], pattern: readonly u32[], found: u32[]) => {
  const i = globalId.x;
  if (i + pattern.length > text.length) return;
  let matches = true;
  for (let k = 0; k < pattern.length; k++) {
    if (text[i + k] !== pattern[k]) {
      matches = false;
      break;
    }
  }
  found[i] = matches ? 1 : 0;
});

export const sortRows = kernel((values: readonly f32[], sorted: f32[]) => {
  const row = [0.5, 0, 0, 0, 0, 0, 0, 0];
  for (let k = 0; k < 8; k++) row[k] = values[globalId.x * 8 + k];
  for (let k = 1; k < 8; k++) {
    const value = row[k];
    let j = k - 1;
    while (j >= 0 && row[j] > value) {
      row[j + 1] = row[j];
      j--;
    }
    row[j + 1] = value;
  }
  for (let k = 0; k < 8; k++) sorted[globalId.x * 8 + k] = row[k];
});

export const polynomial = kernel((xs: readonly f32[], coefficients: readonly f32[], ys: f32[]) => {
  let y = 0;
  for (let k = coefficients.length - 1; k >= 0; k--) y = y * xs[globalId.x] + coefficients[k];
  ys[globalId.x] = y;
});

export const resample = kernel((samples: readonly f32[], out: f32[], ratio: f32) => {
  const position = globalId.x * ratio;
  const k = Math.floor(position);
  const t = position - k;
  out[globalId.x] = samples[k] * (1 - t) + samples[Math.min(k + 1, samples.length - 1)] * t;
});

export const primes = kernel((isPrime: u32[]) => {
  const n = globalId.x;
  let prime = n >= 2;
  for (let d = 2; d * d <= n && prime; d++) if (n % d === 0) prime = false;
  isPrime[n] = prime ? 1 : 0;
});

function jitter(x: i32, y: i32): f32 {
  const mixed = Math.imul(x, 73856093) ^ Math.imul(y, 19349663);
  return ((mixed >>> 8) & 1023) / 1024;
}

export const worley = kernel((out: f32[], w: i32, h: i32, cellSize: f32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  const column = Math.floor(x / cellSize);
  const row = Math.floor(y / cellSize);
  let nearest = 1e9;
  for (let dy = -1; dy <= 1; dy++) {
    for (let dx = -1; dx <= 1; dx++) {
      const u = (column + dx + jitter(column + dx, row + dy)) * cellSize - x;
      const v = (row + dy + jitter(row + dy, column + dx)) * cellSize - y;
      nearest = Math.min(nearest, u * u + v * v);
    }
  }
  out[y * w + x] = Math.sqrt(nearest);
});

export const toHsv = kernel((colours: readonly vec4f[], out: vec4f[]) => {
  const { x: r, y: g, z: b } = colours[globalId.x];
  const high = Math.max(r, g, b);
  const range = high - Math.min(r, g, b);
  let hue = 0;
  if (range > 0) {
    if (high === r) hue = ((g - b) / range + 6) % 6;
    else if (high === g) hue = (b - r) / range + 2;
    else hue = (r - g) / range + 4;
  }
  out[globalId.x] = vec4f(hue * 60, high > 0 ? range / high : 0, high, 1);
});

export const julia = kernel((out: f32[], w: i32, h: i32, re: f32, im: f32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  let a = (3 * x) / w - 1.5;
  let b = (2 * y) / h - 1;
  let steps = 0;
  while (steps < 100 && a * a + b * b < 256) {
    [a, b] = [a * a - b * b + re, 2 * a * b + im];
    steps++;
  }
  out[y * w + x] = steps < 100 ? steps + 1 - Math.log2(Math.log2(a * a + b * b)) : 0;
});

export const quantise = kernel((values: readonly f32[], packed: u32[], scale: f32) => {
  let word = 0;
  for (let k = 0; k < 4; k++) {
    const level = Math.min(127, Math.max(-128, Math.round(values[4 * globalId.x + k] / scale)));
    word |= (level & 255) << (8 * k);
  }
  packed[globalId.x] = word;
});

export const editDistance = kernel((words: readonly u32[], query: readonly u32[], distances: u32[]) => {
  const row = [0, 1, 2, 3, 4, 5, 6, 7, 8];
  for (let i = 1; i <= 8; i++) {
    let diagonal = row[0];
    row[0] = i;
    for (let j = 1; j <= 8; j++) {
      const cost = words[globalId.x * 8 + i - 1] === query[j - 1] ? 0 : 1;
      const best = Math.min(row[j] + 1, row[j - 1] + 1, diagonal + cost);
      diagonal = row[j];
      row[j] = best;
    }
  }
  distances[globalId.x] = row[8];
});

export const greatestDivisors = kernel((left: readonly i32[], right: readonly i32[], out: i32[]) => {
  let a = left[globalId.x];
  let b = right[globalId.x];
  while (b !== 0) [a, b] = [b, a % b];
  out[globalId.x] = a;
});
