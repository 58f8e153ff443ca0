import {
  globalId,
  kernel,
  localId,
  shared,
  workgroupBarrier,
  workgroupId,
  type f32,
  type i32,
  type u32,
} from 'typekernel';

export const multiply = kernel((a: readonly f32[], b: readonly f32[], c: f32[], n: i32) => {
  const row = globalId.y;
  const column = globalId.x;
  if (row >= n || column >= n) return;
  let sum = 0;
  for (let k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
});

export const multiplyTiles = kernel(
  { workgroupSize: [16, 16] },
  (a: readonly f32[], b: readonly f32[], c: f32[], n: i32) => {
    const tileA = shared<f32>(256);
    const tileB = shared<f32>(256);
    const { x, y } = localId;
    let sum = 0;
    for (let t = 0; t < n; t += 16) {
      tileA[y * 16 + x] = a[globalId.y * n + t + x];
      tileB[y * 16 + x] = b[(t + y) * n + globalId.x];
      workgroupBarrier();
      for (let k = 0; k < 16; k++) sum += tileA[y * 16 + k] * tileB[k * 16 + x];
      workgroupBarrier();
    }
    c[globalId.y * n + globalId.x] = sum;
  },
);

export const timesVector = kernel(
  { workgroupSize: 256 },
  (matrix: readonly f32[], vector: readonly f32[], out: f32[], n: i32) => {
    const partial = shared<f32>(256);
    const row = workgroupId.x;
    const lane = localId.x;
    let sum = 0;
    for (let k = lane; k < n; k += 256) sum += matrix[row * n + k] * vector[k];
    partial[lane] = sum;
    workgroupBarrier();
    for (let half = 128; half > 0; half >>= 1) {
      if (lane < half) partial[lane] += partial[lane + half];
      workgroupBarrier();
    }
    if (lane === 0) out[row] = partial[0];
  },
);

export const softmax = kernel({ workgroupSize: 256 }, (logits: readonly f32[], out: f32[], n: i32) => {
  const partial = shared<f32>(256);
  const base = workgroupId.x * n;
  const lane = localId.x;
  const combine = (value: f32, operation: (a: f32, b: f32) => f32): f32 => {
    partial[lane] = value;
    workgroupBarrier();
    for (let half = 128; half > 0; half >>= 1) {
      if (lane < half) partial[lane] = operation(partial[lane], partial[lane + half]);
      workgroupBarrier();
    }
    const result = partial[0];
    workgroupBarrier();
    return result;
  };
  let most = -1e30;
  for (let k = lane; k < n; k += 256) most = Math.max(most, logits[base + k]);
  most = combine(most, (a, b) => Math.max(a, b));
  let sum = 0;
  for (let k = lane; k < n; k += 256) sum += Math.exp(logits[base + k] - most);
  sum = combine(sum, (a, b) => a + b);
  for (let k = lane; k < n; k += 256) out[base + k] = Math.exp(logits[base + k] - most) / sum;
});

export const biasSilu = kernel((values: readonly f32[], bias: readonly f32[], out: f32[], channels: i32) => {
  const i = globalId.x;
  const x = values[i] + bias[i % channels];
  out[i] = x / (1 + Math.exp(-x));
});

export const maxPool = kernel((src: readonly f32[], dst: f32[], w: i32, h: i32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  const i = 2 * y * 2 * w + 2 * x;
  dst[y * w + x] = Math.max(src[i], src[i + 1], src[i + 2 * w], src[i + 2 * w + 1]);
});

export const convolveChannels = kernel(
  (src: readonly f32[], weights: readonly f32[], dst: f32[], n: i32, channels: i32) => {
    const { x, y, z } = globalId;
    if (x >= n || y >= n || z >= channels) return;
    let sum = 0;
    for (let c = 0; c < channels; c++) {
      for (let ky = 0; ky < 3; ky++) {
        for (let kx = 0; kx < 3; kx++) {
          const sx = x + kx - 1;
          const sy = y + ky - 1;
          if (sx >= 0 && sx < n && sy >= 0 && sy < n)
            sum += src[(c * n + sy) * n + sx] * weights[((z * channels + c) * 3 + ky) * 3 + kx];
        }
      }
    }
    dst[(z * n + y) * n + x] = Math.max(sum, 0);
  },
);

export const embed = kernel((tokens: readonly u32[], table: readonly f32[], out: f32[], width: i32) => {
  const i = globalId.x;
  out[i] = table[tokens[Math.floor(i / width)] * width + (i % width)];
});

export const nearestCentre = kernel((points: readonly f32[], centres: readonly f32[], labels: u32[], count: i32) => {
  const i = globalId.x;
  let best = 0;
  let least = 1e30;
  for (let c = 0; c < count; c++) {
    let distance = 0;
    for (let d = 0; d < 4; d++) {
      const gap = points[i * 4 + d] - centres[c * 4 + d];
      distance += gap * gap;
    }
    if (distance < least) {
      least = distance;
      best = c;
    }
  }
  labels[i] = best;
});
