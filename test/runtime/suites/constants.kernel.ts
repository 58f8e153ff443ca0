// One step of a transformer, whose sizes come with the model.
import {
  array,
  globalId,
  kernel,
  localIndex,
  shared,
  workgroupBarrier,
  type Const,
  type f32,
  type i32,
} from 'typekernel';

export interface Config {
  headSize: Const<i32>;
  heads: i32;
}

export const rmsNorm = kernel({ workgroupSize: 'size' }, (size: Const<i32>, x: readonly f32[], out: f32[]) => {
  const partial = shared<f32>(size);
  for (let k = localIndex; k < x.length; k += size) partial[localIndex] += x[k] * x[k];
  for (let step = size / 2; step >= 1; step /= 2) {
    workgroupBarrier();
    if (localIndex < step) partial[localIndex] += partial[localIndex + Math.floor(step)];
  }
  workgroupBarrier();
  for (let k = localIndex; k < x.length; k += size) out[k] = x[k] / Math.sqrt(partial[0] / x.length);
});

export const project = kernel((width: Const<i32>, matrix: readonly f32[], x: readonly f32[], out: f32[]) => {
  const row = matrix.subarray(globalId.x * width, (globalId.x + 1) * width);
  out[globalId.x] = row.reduce((sum, weight, k) => sum + weight * x[k], 0);
});

export const attend = kernel(
  ({ headSize, heads }: Config, tokens: Const<i32>, q: readonly f32[], cache: readonly f32[], out: f32[]) => {
    const at = (token: i32, d: i32) => (token * heads + globalId.x) * headSize + d;
    const scores = new Array<number>(tokens).fill(0);
    for (let token = 0; token < tokens; token++) {
      for (let d = 0; d < headSize; d++) scores[token] += (q[at(0, d)] * cache[at(token, d)]) / Math.sqrt(headSize);
    }
    const most = Math.max(...scores);
    const weights = scores.map((score) => Math.exp(score - most));
    const total = weights.reduce((a, b) => a + b);
    const sums = array<f32>(headSize);
    weights.forEach((weight, token) => {
      for (let d = 0; d < headSize; d++) sums[d] += (weight / total) * cache[at(token, d)];
    });
    for (let d = 0; d < headSize; d++) out[at(0, d)] = sums[d];
  },
);

export const lengthOfHalf = kernel((n: Const<i32>, out: i32[]) => {
  const half = array<i32>(n / 2);
  out[0] = half.length;
});

export const lastOfTile = kernel({ workgroupSize: 1 }, (n: Const<i32>, out: i32[]) => {
  out[0] = shared<i32>(n)[n - 1];
});

export const headOffsets = kernel((dim: Const<i32>, heads: Const<i32>, out: i32[]) => {
  out[0] = dim / heads;
});

export const twoRows = kernel((n: Const<i32>, out: i32[]) => {
  const sized = array<i32>(n);
  const fixed = array<i32>(1000);
  sized[out[0]] = fixed[out[0]] = 1;
  out[0] += sized[out[0]] + fixed[out[0]];
});
