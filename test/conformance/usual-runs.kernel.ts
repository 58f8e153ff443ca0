// Kernels whose WGSL drops checks for usual runs, runs several threads in step, or batches a loop's iterations.
import {
  array,
  clamp,
  globalId,
  kernel,
  localId,
  shared,
  vec2i,
  workgroupBarrier,
  workgroupId,
  type Atomic,
  type f32,
  i32,
  type Image2D,
  u32,
} from 'typekernel';

export const blursClamped = kernel((src: readonly i32[], dst: i32[], w: i32, h: i32) => {
  const { x, y } = globalId;
  if (x >= w || y >= h) return;
  let sum = 0;
  for (let dy = -1; dy <= 1; dy++) {
    for (let dx = -1; dx <= 1; dx++)
      sum += src[clamp(y + dy, 0, h - 1) * w + clamp(x + dx, 0, w - 1)] * (dx + 3 * dy + 5);
  }
  dst[y * w + x] += sum;
});

export const blursInside = kernel((src: readonly i32[], dst: i32[], w: i32, h: i32, margin: i32) => {
  const { x, y } = globalId;
  if (x < 1 || y < margin || x >= w - 1 || y >= h - 1) return;
  dst[y * w + x] += src[(y - 1) * w + x] + 2 * src[(y + 1) * w + x] + 3 * src[y * w + x + 1];
});

export const wrapsAround = kernel((src: readonly i32[], dst: i32[], w: i32, shift: i32) => {
  const { x, y } = globalId;
  dst[y * w + x] = src[y * w + ((x + shift + w) % w)];
});

export const skipsTheOutside = kernel((src: readonly i32[], dst: i32[], w: i32, h: i32) => {
  const { x, y } = globalId;
  let count = 0;
  let sum = 0;
  for (let d = -2; d <= 2; d++) {
    if (y + d < 0 || y + d >= h) continue;
    sum += src[(y + d) * w + x];
    count++;
  }
  if (y === 0 || x === w - 1) {
    dst[y * w + x] += count;
    return;
  }
  dst[y * w + x] += sum * count;
});

export const multiplies = kernel(
  (a: readonly i32[], b: readonly i32[], c: i32[], rows: i32, inner: i32, columns: i32) => {
    const { x, y } = globalId;
    if (y < rows && x < columns) {
      let sum = 0;
      for (let k = 0; k < inner; k++) sum += a[y * inner + k] * b[k * columns + x];
      c[y * columns + x] += sum;
    }
  },
);

export const transposes = kernel((src: readonly i32[], dst: i32[], w: i32, h: i32) => {
  if (globalId.x < w && globalId.y < h) dst[globalId.x * h + globalId.y] += src[globalId.y * w + globalId.x];
});

export const strides = kernel((src: readonly i32[], dst: i32[], stride: i32, offset: i32) => {
  dst[globalId.x] = src[Math.imul(globalId.x, stride) + offset] + 1;
});

export const readsWhatItWrote = kernel((cells: i32[], n: i32) => {
  const i = globalId.x;
  if (i < 2 || i >= n) return;
  cells[2 * i] += 5;
  cells[2 * i + 1] += cells[2 * i];
});

export const sumsStretches = kernel((src: readonly i32[], dst: i32[], first: i32, last: i32, step: i32) => {
  let sum = 0;
  let k = first + globalId.x;
  for (; k <= last; k += step) {
    if (k % 5 === 3) continue;
    sum = (sum * 3 + src[k & 63]) & 0xffff;
  }
  dst[2 * globalId.x] = sum;
  dst[2 * globalId.x + 1] = k;
});

export const sumsRows = kernel((starts: readonly u32[], values: readonly i32[], sums: i32[]) => {
  let sum = 0;
  let k = starts[globalId.x];
  while (k < starts[globalId.x + 1]) {
    sum += values[k];
    k++;
  }
  sums[globalId.x] = sum;
});

export const movesItsBound = kernel((cells: i32[]) => {
  const own = 2 * globalId.x;
  for (let k = 0; k < cells[own]; k++) {
    cells[own]--;
    cells[own + 1] += k;
  }
});

export const countsHalvings = kernel((values: readonly i32[], counts: i32[]) => {
  let count = 0;
  for (let value = values[globalId.x]; value > 1; value >>= 1) {
    if (value === 11) break;
    count++;
  }
  counts[globalId.x] = count;
});

export const sumsByWorkgroup = kernel({ workgroupSize: 256 }, (src: readonly i32[], sums: i32[], n: u32) => {
  const partial = shared<i32>(256);
  const lane = localId.x;
  let sum = 0;
  for (let k = lane; k < n; k += 256) sum += src[workgroupId.x * n + k];
  partial[lane] = sum;
  workgroupBarrier();
  for (let half = 128; half > 0; half >>= 1) {
    if (lane < half) partial[lane] += partial[lane + half];
    workgroupBarrier();
  }
  if (lane === 0) sums[workgroupId.x] = partial[0];
});

export const tallies = kernel((keys: readonly i32[], counts: Atomic<i32>[], weights: Atomic<f32>[]) => {
  const key = keys[globalId.x];
  if (key === 7) return;
  counts[key].sub(2);
  weights[key].add(0.5);
});

export const addsTexels = kernel((src: Image2D<'r32sint'>, dst: Image2D<'r32sint'>, shift: i32) => {
  const at = globalId.xy;
  const clamped = src.load(clamp(at.add(vec2i(shift)), vec2i(0), src.size.sub(1)));
  dst.store(at, clamped.add(src.load(at.add(vec2i(0, shift))).mul(1000)));
});

export const scalesToFloat = kernel((out: f32[], scale: i32) => {
  out[2 * globalId.x] = (globalId.x * (scale - 1)) / 4;
});

export const convertsClamped = kernel((values: readonly f32[], out: i32[], most: f32) => {
  const x = values[globalId.x];
  out[globalId.x] = Math.round(Math.min(most, Math.max(-most, x))) ^ i32(4 * clamp(x, 0, most));
});

const cell = (x: f32): i32 => Math.floor(x) & 1023;

/** The host can bound each of these floats, so a usual run converts them with the plain instruction. */
export const convertsCoordinates = kernel((out: i32[], scale: f32, by: f32, n: i32) => {
  const x = globalId.x * scale;
  let grown = x;
  let walked = x;
  let cells = 0;
  for (let k = 0; k < n; k++) {
    cells ^= cell(grown) + cell(walked);
    grown *= by;
    walked -= by;
  }
  const at = 4 * globalId.x;
  out[at] = cells;
  out[at + 1] = i32(grown);
  out[at + 2] = i32(x / by);
  out[at + 3] = u32(x) >>> 1;
});

export const walksLists = kernel(
  (ends: readonly i32[], values: readonly i32[], weights: readonly i32[], out: i32[]) => {
    const i = globalId.x;
    let sum = 0;
    let k = ends[2 * i];
    for (; k < ends[2 * i + 1]; k++) {
      if (values[k] % 7 === 3) continue;
      sum += values[k] * weights[k] + 1;
    }
    out[2 * i] = sum;
    out[2 * i + 1] = k;
  },
);

export const descends = kernel((limits: readonly i32[], leaves: i32[]) => {
  let node = 1;
  while (node < 16) {
    if (globalId.x < limits[node]) node *= 2;
    else node = 2 * node + 1;
  }
  // Its leaves lie at several depths.
  let uneven = 1;
  while (uneven < 11) uneven = 2 * uneven + (globalId.x < limits[uneven] ? 0 : 1);
  leaves[globalId.x] = 100 * node + uneven;
});

export const halvesTexels = kernel((src: Image2D<'r32sint'>, dst: Image2D<'r32sint'>) => {
  const corner = globalId.xy.mul(2);
  dst.store(globalId.xy, src.load(corner).add(src.load(corner.add(1)).mul(1000)));
});

export const enlarges = kernel((src: readonly i32[], dst: i32[], w: i32, h: i32, factor: i32) => {
  const { x, y } = globalId;
  if (x < w && y < h) dst[y * w + x] = src[Math.floor(y / factor) * w + Math.floor(x / factor)];
});

export const skipsWhileFilling = kernel((src: readonly i32[], dst: i32[]) => {
  const near = array<i32>(4);
  for (let k = 0; k < 4; k++) {
    if (k === 1 || src[globalId.x + k] % 3 === 0) continue;
    near[k] = src[globalId.x + k];
  }
  dst[globalId.x] = near[0] + 2 * near[1] + 3 * near[2] + 4 * near[3];
});
