// Kernels with Const parameters.
import {
  array,
  globalId,
  kernel,
  localId,
  localIndex,
  shared,
  struct,
  vec2f,
  workgroupBarrier,
  workgroupId,
  workgroupSize,
  type Atomic,
  type Columns,
  type Const,
  type f16,
  type f32,
  i32,
  type Texture2D,
  type u32,
} from 'typekernel';

/** Each thread mixes the rows by its own weights. */
export const attend = kernel((headSize: Const<i32>, weights: readonly f32[], rows: readonly f32[], out: f32[]) => {
  const sums = array<f32>(headSize);
  const count = Math.floor(rows.length / headSize);
  for (let row = 0; row < count; row++) {
    for (let d = 0; d < headSize; d++) sums[d] += weights[globalId.x * count + row] * rows[row * headSize + d];
  }
  for (let d = 0; d < sums.length; d++) out[globalId.x * headSize + d] = sums[d];
});

export const treeSum = kernel({ workgroupSize: 'size' }, (size: Const<u32>, data: readonly i32[], sums: i32[]) => {
  const tile = shared<i32>(size);
  tile[localIndex] = data[globalId.x];
  for (let step = size >>> 1; step > 0; step >>>= 1) {
    workgroupBarrier();
    if (localIndex < step) tile[localIndex] += tile[localIndex + step];
  }
  if (localIndex === 0) sums[workgroupId.x] = tile[0];
});

export const tiledProduct = kernel(
  { workgroupSize: ['tile', 'tile'] },
  (tile: Const<i32>, n: i32, a: readonly i32[], b: readonly i32[], c: i32[]) => {
    const cells = tile * tile;
    const [left, right] = [shared<i32>(cells), shared<i32>(workgroupSize.x * workgroupSize.y)];
    const { x, y } = globalId;
    let sum = 0;
    for (let start = 0; start < n; start += tile) {
      left[localId.y * tile + localId.x] = start + localId.x < n ? a[y * n + start + localId.x] : 0;
      right[localId.y * tile + localId.x] = b[(start + localId.y) * n + x];
      workgroupBarrier();
      for (let k = 0; k < tile; k++) sum += left[localId.y * tile + k] * right[k * tile + localId.x];
      workgroupBarrier();
    }
    if (x < n && y < n) c[y * n + x] = sum;
  },
);

function padded(n: i32, to: i32): i32 {
  if (n % to === 0) return n;
  return Math.ceil(n / to) * to;
}

function lengthOfScratch(n: i32): i32 {
  const scratch = array<u32>(n + 2);
  return scratch.length;
}

export const lengths = kernel((n: Const<i32>, bits: Const<u32>, twice: Const<boolean>, out: i32[]) => {
  const side = n + 1;
  out[0] = array<f32>(side * side).length;
  out[1] = array<i32>(padded(n, 4)).length;
  out[2] = lengthOfScratch(n);
  out[3] = array<i32>(1 << bits).length;
  out[4] = array<i32>(2 ** bits).length;
  out[5] = array<i32>(twice ? 2 * n : n).length;
  out[6] = array<i32>(Math.max(n >> 1, 3)).length;
  out[7] = array<i32>(n / 2).length;
  out[8] = array<i32>(Math.floor((n + 7) / 3)).length;
  out[9] = array<i32>(n > 4 && !twice ? n % 5 : 9).length;
  out[10] = array<i32>(2 ** Math.ceil(Math.log2(n))).length;
  out[11] = array<i32>(Math.floor(n * 0.75) + Math.clz32(n)).length;
});

/** Some of these indices are past the end, and some divisors zero, for some values only. */
export const atTheEdges = kernel((n: Const<i32>, by: Const<i32>, out: i32[]) => {
  const items = array<i32>(n);
  const four = array<i32>(4);
  items[2] = 7;
  items[n] = 8;
  items[n - 1] += 1;
  four[n] = 5;
  out[0] = items[2];
  out[1] = items[n] + items[-1];
  out[2] = items[n - 1];
  out[3] = four[n];
  out[4] = by === 0 ? -1 : Math.trunc(100 / by) + (n % by);
  out[5] = 1 << by;
  out[6] = Math.imul(by, 0x7fffffff);
  out[7] = items[3] ?? -3;
});

export const scaleOrMask = kernel((scale: Const<f32>, masked: Const<boolean>, mask: Const<f32>, data: f32[]) => {
  const value = data[globalId.x] * scale;
  data[globalId.x] = masked && value < 0 ? mask : value;
});

interface Sample {
  at: vec2f;
  count: u32;
}

/** A thread's array lives across barriers, in a loop that also clears shared memory. */
export const keptAcrossBarriers = kernel({ workgroupSize: 'size' }, (n: Const<i32>, size: Const<i32>, out: f32[]) => {
  const kept = array<Sample>(n);
  for (let round = 1; round <= 2; round++) {
    const passed = shared<f32>(size + 1);
    passed[localIndex] += globalId.x * round;
    workgroupBarrier();
    for (const [k, sample] of kept.entries()) {
      sample.at = sample.at.add(vec2f(passed[localIndex + 1], k));
      sample.count++;
    }
  }
  workgroupBarrier();
  let total = 0;
  for (const { at, count } of kept) total += at.x + at.y + count;
  out[globalId.x] = total;
});

export const histogram = kernel(
  { workgroupSize: 8 },
  (bins: Const<u32>, data: readonly u32[], counts: Atomic<u32>[]) => {
    const own = shared<Atomic<u32>>(bins);
    own[data[globalId.x] % bins].add(1);
    workgroupBarrier();
    for (let bin = localIndex; bin < bins; bin += 8) counts[bin].add(own[bin].load());
  },
);

export interface Point {
  x: i32;
  y: i32;
}
export const Point = struct<Point>();

const ODD = Int32Array.from({ length: 3000 }, (_, k) => 2 * k + 1);

/** With all else that adds parameters or takes them apart. */
export const amongOthers = kernel((points: Columns<Point>, config: { window: Const<i32>; shift: i32 }) => {
  if (config.shift < 0) throw new RangeError('shift is negative');
  const recent = array<i32>(config.window + 1);
  const point = points[globalId.x];
  for (let k = 0; k < recent.length; k++) recent[k] = ODD[point.x + k];
  point.y = recent.reduce((sum, each) => sum + each, config.shift);
});

/** Each of these is longer than an array that grows has room for by default. */
export const copies = kernel((n: Const<i32>, out: Int32Array) => {
  const counts = Array.from({ length: n }, (_, k) => k);
  const bytes = new Uint8Array(n);
  bytes.set(counts.map((k) => k * 5));
  const joined = [...counts.filter((k) => k !== 1), ...bytes];
  const before = counts.slice();
  counts.fill(0);
  out.set([joined.length, joined[n - 2], joined[2 * n - 2], before[n - 1], Math.max(...bytes)]);
});

export const sampleRow = kernel({ fastMath: true }, (taps: Const<i32>, texture: Texture2D, out: Float32Array) => {
  const reds = Array.from({ length: taps }, (_, k) => texture.sample(vec2f((k + 0.5) / taps, 0.5)).x);
  out.set(reds);
});

/** Loops in loops, of which some run for no iterations, and one ends the thread. */
export const outerProducts = kernel((n: Const<u32>, stop: i32, out: i32[]) => {
  const [row, cells] = [array<i32>(n), array<i32>(n * n)];
  for (let k: u32 = 0; k < n; k++) row[k] = k + 2;
  for (let y = 0; y <= i32(n) - 1; y++) for (let x = 0; x < n; x++) cells[y * n + x] = row[y] * row[x];
  for (let k = 0; k < i32(n) - 3; k++) cells[k]++;
  for (let k = 0; k < cells.length; k++) {
    if (k === stop) return;
    out[k] = cells[k];
  }
});

const DIGITS = [3, 1, 4, 1];

/** Some indices are constants, and out of range, once the constants are known and the loop is written out. */
export const readsPastEnds = kernel((count: Const<i32>, far: Const<i32>, out: i32[]) => {
  const kept = array<i32>(count);
  for (let k = 0; k < count; k++) kept[k] = out[k];
  for (let k = 0; k < count; k++) out[k] = kept[k - 1] + 10 * kept[k + 1];
  const at = far;
  out[count] = DIGITS[at] + DIGITS[at + 11];
});

/** The test shows the index to be in range wherever it is used, and no driver can tell that it never is used. */
export const indexesIfEqual = kernel((n: Const<i32>, out: i32[]) => {
  out[globalId.x] = (out[globalId.x] & 3) === n ? DIGITS[n] : -1;
});

/** Only the quotients that are part of an index must be whole. */
export const swapsHalves = kernel((dim: Const<i32>, heads: Const<u32>, from: readonly f32[], out: f32[]) => {
  const size = dim / heads;
  const at = globalId.x * size;
  for (let d = 0; d < size; d++) out[at + d] = from[at + ((d + size / 2) % size)] + heads / 8;
});

export const tintsChannels = kernel((channels: Const<i32>, pixels: Uint8Array) => {
  for (let c = 0; c < channels; c++) pixels[globalId.x * channels + c] += c + 1;
});

export const weighsBytes = kernel((size: Const<i32>, bytes: Int8Array, out: i32[]) => {
  const weights = Array.from({ length: size }, (_, k) => k + 1);
  for (let k = 0; k < size; k++) out[globalId.x] += bytes[globalId.x * size + k] * weights[size - 1 - k];
});

/** Rows of halves and of bytes, some of which reach past their buffers' ends. */
export const mixesRows = kernel((size: Const<i32>, halves: readonly f16[], bytes: Uint8Array, out: f32[]) => {
  const sums = array<f32>(size);
  for (let row = 0; row < out[0]; row++) {
    const at = (globalId.x * 2 + row) * size;
    for (let d = 0; d < size; d++) sums[d] += halves[at + d] * (row + 1) + bytes[d + at - 3];
  }
  for (let d = 0; d < size; d++) out[1 + globalId.x * size + d] = sums[d];
});

/** Loops that start below zero, count down, double, skip an iteration, and start where an outer one has got to. */
export const sortsWindow = kernel((radius: Const<i32>, reversed: Const<boolean>, shorts: Int16Array, out: i32[]) => {
  const window = new Int32Array(2 * radius + 1).fill(1);
  for (let k = -radius; k <= radius; k++) window[k + radius] += shorts[radius + k];
  for (let a = 0; a < window.length; a++) {
    for (let b = a + 1; b < window.length; b++) {
      if (window[a] <= window[b]) continue;
      [window[a], window[b]] = [window[b], window[a]];
    }
  }
  for (let step = 1; step < padded(radius, 2); step *= 2) window[step] += 1000;
  if (reversed) for (let k = window.length - 1; k >= 0; k--) out[2 * radius - k] = window[k];
  else out[0] = window[radius];
});

export const dividesByConstants = kernel((period: Const<f32>, n: Const<i32>, times: BigInt64Array, data: f32[]) => {
  const i = globalId.x;
  const x = data[i];
  data[i] = (x % period) + 100 * Math.floor(x / period) + 10_000 * Math.round(period ** (i - 1));
  times[i] = times[i] / BigInt(n) + ((times[i] % BigInt(n)) << 32n);
});

/** A quotient bounds each loop. The first takes two numbers at a time. */
export const weighsPairs = kernel((size: Const<i32>, parts: Const<i32>, shorts: Uint16Array, out: i32[]) => {
  const [at, half] = [globalId.x * size, size / 2];
  let sum = 0;
  for (let k = 0; k < half; k++) sum += shorts[at + 2 * k + 1] * k - shorts[at + 2 * k];
  for (let k = 0; k <= size / parts && k < 9; k++) sum += 1000;
  out[globalId.x] = sum;
});

export const takesFirstChannel = kernel((channels: Const<i32>, pixels: Uint8Array, out: Uint8Array) => {
  out[globalId.x] = pixels[globalId.x * channels];
});

/** Each thread stores a stretch, which may start inside a word, and may pass the buffer's end. */
export const fillsStretches = kernel((size: Const<i32>, first: i32, bytes: Uint8Array, halves: f16[]) => {
  const at = first + globalId.x * size;
  for (let k = 0; k < size; k++) bytes[at + k] = 7 * k + at;
  for (let k = 1; k <= size; k++) halves[at + k - 1] = k / 4 - globalId.x;
});
