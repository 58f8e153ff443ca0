// Each body is a kernel with `Const` parameters, and others with literals in their place.
import {
  array,
  globalId,
  kernel,
  localId,
  localIndex,
  shared,
  threadCount,
  workgroupBarrier,
  workgroupId,
  type Const,
  type KernelOptions,
  type f16,
  type f32,
  type i32,
} from 'typekernel';

export const KEYS = 128;
export const WIDTH = 2048;

function attention(headSize: i32, input: readonly f32[], out: f32[]): void {
  const [query, sums] = [array<f32>(headSize), array<f32>(headSize)];
  for (let d = 0; d < headSize; d++) query[d] = input[globalId.x * headSize + d];
  let total = 0;
  for (let key = 0; key < KEYS; key++) {
    let score = 0;
    for (let d = 0; d < headSize; d++) score += query[d] * input[key * headSize + d];
    const weight = Math.exp(score / headSize);
    total += weight;
    for (let d = 0; d < headSize; d++) sums[d] += weight * input[(KEYS + key) * headSize + d];
  }
  for (let d = 0; d < headSize; d++) out[globalId.x * headSize + d] = sums[d] / total;
}

function normalise(size: i32, input: readonly f32[], out: f32[]): void {
  const [partial, row] = [shared<f32>(size), workgroupId.x * WIDTH];
  let sum = 0;
  for (let k = localIndex; k < WIDTH; k += size) sum += input[row + k] * input[row + k];
  partial[localIndex] = sum;
  for (let step = size >> 1; step > 0; step >>= 1) {
    workgroupBarrier();
    if (localIndex < step) partial[localIndex] += partial[localIndex + step];
  }
  workgroupBarrier();
  const scale = 1 / Math.sqrt(partial[0] / WIDTH);
  for (let k = localIndex; k < WIDTH; k += size) out[row + k] = input[row + k] * scale;
}

function square(tile: i32, input: readonly f32[], out: f32[]): void {
  const [left, right] = [shared<f32>(tile * tile), shared<f32>(tile * tile)];
  const { x, y } = globalId;
  let sum = 0;
  for (let start = 0; start < threadCount.x; start += tile) {
    left[localId.y * tile + localId.x] = input[y * threadCount.x + start + localId.x];
    right[localId.y * tile + localId.x] = input[(start + localId.y) * threadCount.x + x];
    workgroupBarrier();
    for (let k = 0; k < tile; k++) sum += left[localId.y * tile + k] * right[k * tile + localId.x];
    workgroupBarrier();
  }
  out[y * threadCount.x + x] = sum;
}

function smooth(radius: i32, input: readonly f32[], out: f32[]): void {
  let sum = 0;
  for (let k = -radius; k <= radius; k++) sum += input[globalId.x + k];
  out[globalId.x] = sum / (2 * radius + 1);
}

/** Swaps the halves of each head, and negates one. */
function rotate(headSize: i32, input: readonly f32[], out: f32[]): void {
  const [half, d] = [headSize >> 1, globalId.x % headSize];
  out[globalId.x] = d < half ? -input[globalId.x + half] : input[globalId.x - half];
}

/** The middle one of each element's neighbours. */
function median(radius: i32, input: readonly f32[], out: f32[]): void {
  const window = array<f32>(2 * radius + 1);
  for (let k = -radius; k <= radius; k++) window[k + radius] = input[globalId.x + k];
  for (let a = 0; a <= radius; a++) {
    for (let b = a + 1; b < window.length; b++) {
      [window[a], window[b]] = [Math.min(window[a], window[b]), Math.max(window[a], window[b])];
    }
  }
  out[globalId.x] = window[radius];
}

/** Each 32 threads weigh the same rows. */
function mixRows(size: i32, weights: readonly f32[], rows: readonly f16[], out: f32[]): void {
  const sums = array<f32>(size);
  for (let row = 0; row < weights.length; row++) {
    for (let d = 0; d < size; d++)
      sums[d] += weights[row] * rows[((globalId.x >> 5) * weights.length + row) * size + d];
  }
  for (let d = 0; d < size; d++) out[d * threadCount.x + globalId.x] = sums[d];
}

/** A block of weights, two to a byte, times a vector. */
function weighNibbles(size: i32, vector: readonly f32[], bytes: Uint8Array, out: f32[]): void {
  let sum = 0;
  for (let k = 0; k < size / 2; k++) {
    const byte = bytes[globalId.x * (size >> 1) + k];
    sum += ((byte & 15) - 8) * vector[2 * k] + ((byte >> 4) - 8) * vector[2 * k + 1];
  }
  out[globalId.x] = sum;
}

/** Each thread makes bytes of a block, whose largest number becomes 127. */
function quantise(size: i32, input: readonly f32[], out: Int8Array): void {
  let largest = 0;
  for (let k = 0; k < size; k++) largest = Math.max(largest, Math.abs(input[globalId.x * size + k]));
  const scale = 127 / largest;
  for (let k = 0; k < size; k++) out[globalId.x * size + k] = Math.round(input[globalId.x * size + k] * scale);
}

/** Each thread keeps the steps between the bytes of its stretch. */
function encodeDeltas(size: i32, bytes: Uint8Array, out: Int8Array): void {
  let last = 0;
  for (let k = 0; k < size; k++) {
    const byte = bytes[globalId.x * size + k];
    out[globalId.x * size + k] = byte - last;
    last = byte;
  }
}

/** Of a square of bytes, in rows of `WIDTH`. */
function sumWindow(side: i32, bytes: Uint8Array, out: f32[]): void {
  const { x, y } = globalId;
  let sum = 0;
  for (let dy = 0; dy < side; dy++) for (let dx = 0; dx < side; dx++) sum += bytes[(y + dy) * WIDTH + x + dx];
  out[y * WIDTH + x] = sum;
}

type Body = (size: i32, input: readonly f32[], out: f32[]) => void;

const withConst = (body: Body, options: KernelOptions = {}) =>
  kernel(options, (size: Const<i32>, input: readonly f32[], out: f32[]) => body(size, input, out));

const withLiteral = (body: Body, size: i32, options: KernelOptions = {}) => ({
  size,
  kernel: kernel(options, (input: readonly f32[], out: f32[]) => body(size, input, out)),
});

export const GENERAL = {
  attention: withConst(attention),
  normalise: withConst(normalise, { workgroupSize: 'size' }),
  square: withConst(square, { workgroupSize: ['size', 'size'] }),
  smooth: withConst(smooth),
  rotate: withConst(rotate),
  median: withConst(median),
  mixRows: kernel((size: Const<i32>, weights: readonly f32[], rows: readonly f16[], out: f32[]) =>
    mixRows(size, weights, rows, out),
  ),
  weighNibbles: kernel((size: Const<i32>, vector: readonly f32[], bytes: Uint8Array, out: f32[]) =>
    weighNibbles(size, vector, bytes, out),
  ),
  quantise: kernel((size: Const<i32>, input: readonly f32[], out: Int8Array) => quantise(size, input, out)),
  encodeDeltas: kernel((size: Const<i32>, bytes: Uint8Array, out: Int8Array) => encodeDeltas(size, bytes, out)),
  sumWindow: kernel((size: Const<i32>, bytes: Uint8Array, out: f32[]) => sumWindow(size, bytes, out)),
};

export const LITERAL = {
  attention: [8, 32, 64, 128].map((size) => withLiteral(attention, size)),
  normalise: [64, 128, 256].map((size) => withLiteral(normalise, size, { workgroupSize: size })),
  square: [8, 16, 32].map((size) => withLiteral(square, size, { workgroupSize: [size, size] })),
  smooth: [1, 4, 40].map((size) => withLiteral(smooth, size)),
  rotate: [64, 96].map((size) => withLiteral(rotate, size)),
  median: [2, 7].map((size) => withLiteral(median, size)),
  mixRows: [7, 20, 64, 80].map((size) => ({
    size,
    kernel: kernel((weights: readonly f32[], rows: readonly f16[], out: f32[]) => mixRows(size, weights, rows, out)),
  })),
  weighNibbles: [12, 40].map((size) => ({
    size,
    kernel: kernel((vector: readonly f32[], bytes: Uint8Array, out: f32[]) => weighNibbles(size, vector, bytes, out)),
  })),
  quantise: [12, 32].map((size) => ({
    size,
    kernel: kernel((input: readonly f32[], out: Int8Array) => quantise(size, input, out)),
  })),
  encodeDeltas: [5, 10, 18].map((size) => ({
    size,
    kernel: kernel((bytes: Uint8Array, out: Int8Array) => encodeDeltas(size, bytes, out)),
  })),
  sumWindow: [3, 5].map((size) => ({
    size,
    kernel: kernel((bytes: Uint8Array, out: f32[]) => sumWindow(size, bytes, out)),
  })),
};
