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
};

export const LITERAL = {
  attention: [8, 32, 64, 128].map((size) => withLiteral(attention, size)),
  normalise: [64, 128, 256].map((size) => withLiteral(normalise, size, { workgroupSize: size })),
  square: [8, 16, 32].map((size) => withLiteral(square, size, { workgroupSize: [size, size] })),
  smooth: [1, 4, 40].map((size) => withLiteral(smooth, size)),
  rotate: [64, 96].map((size) => withLiteral(rotate, size)),
};
