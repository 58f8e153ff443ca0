import {
  globalId,
  kernel,
  localId,
  shared,
  workgroupBarrier,
  workgroupId,
  type Atomic,
  type f32,
  type i32,
  type u32,
} from 'typekernel';

export const sparseProduct = kernel(
  (starts: readonly u32[], columns: readonly u32[], values: readonly f32[], vector: readonly f32[], out: f32[]) => {
    const row = globalId.x;
    let sum = 0;
    for (let k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * vector[columns[k]];
    out[row] = sum;
  },
);

export const transposeMatrix = kernel((src: readonly f32[], dst: f32[], w: i32, h: i32) => {
  const { x, y } = globalId;
  if (x < w && y < h) dst[x * h + y] = src[y * w + x];
});

export const blockSums = kernel({ workgroupSize: 256 }, (values: readonly f32[], sums: f32[]) => {
  const partial = shared<f32>(256);
  const lane = localId.x;
  partial[lane] = values[globalId.x];
  workgroupBarrier();
  for (let half = 128; half > 0; half >>= 1) {
    if (lane < half) partial[lane] += partial[lane + half];
    workgroupBarrier();
  }
  if (lane === 0) sums[workgroupId.x] = partial[0];
});

export const blockScan = kernel({ workgroupSize: 256 }, (values: readonly u32[], out: u32[]) => {
  const sums = shared<u32>(256);
  const lane = localId.x;
  sums[lane] = values[globalId.x];
  for (let gap = 1; gap < 256; gap *= 2) {
    workgroupBarrier();
    const before = lane >= gap ? sums[lane - gap] : 0;
    workgroupBarrier();
    sums[lane] += before;
  }
  out[globalId.x] = sums[lane];
});

export const countValues = kernel((values: readonly f32[], bins: Atomic<u32>[]) => {
  bins[Math.floor(values[globalId.x] * bins.length)].add(1);
});

export const hashKeys = kernel((keys: readonly u32[], hashes: u32[], seed: u32) => {
  let h: u32 = keys[globalId.x] ^ seed;
  h = Math.imul(h ^ (h >>> 16), 0x85ebca6b);
  h = Math.imul(h ^ (h >>> 13), 0xc2b2ae35);
  hashes[globalId.x] = h ^ (h >>> 16);
});

export const lowerBound = kernel((sorted: readonly u32[], queries: readonly u32[], found: u32[]) => {
  const query = queries[globalId.x];
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < query) low = middle + 1;
    else high = middle;
  }
  found[globalId.x] = low;
});

export const bitonicStep = kernel((keys: u32[], block: i32, gap: i32) => {
  const i = globalId.x;
  const partner = i ^ gap;
  if (partner <= i) return;
  const a = keys[i];
  const b = keys[partner];
  if (a > b === ((i & block) === 0)) {
    keys[i] = b;
    keys[partner] = a;
  }
});

export const filterSignal = kernel((signal: readonly f32[], taps: readonly f32[], out: f32[]) => {
  let sum = 0;
  for (let k = 0; k < taps.length; k++) sum += signal[globalId.x + k] * taps[k];
  out[globalId.x] = sum;
});

export const columnMeans = kernel((table: readonly f32[], means: f32[], rows: i32) => {
  let sum = 0;
  for (let row = 0; row < rows; row++) sum += table[row * means.length + globalId.x];
  means[globalId.x] = sum / rows;
});
