import { globalId, kernel, type i32, type u8 } from 'typekernel';

/** It reads and writes both its own elements and others. */
function spreadAt(k: i32, a: readonly i32[], b: readonly i32[], sums: i32[], marks: i32[]): void {
  sums[k] += a[k] + b[k + 1];
  marks[2 * k] = k + a.length;
}

export const spread = kernel((a: readonly i32[], b: readonly i32[], sums: i32[], marks: i32[]) => {
  spreadAt(globalId.x, a, b, sums, marks);
});

export const checkedSpread = kernel((a: readonly i32[], b: readonly i32[], sums: i32[], marks: i32[]) => {
  if (a[0] < -1000) throw new RangeError('too low');
  spreadAt(globalId.x, a, b, sums, marks);
});

export const splitBytes = kernel((from: readonly u8[], low: u8[], high: u8[]) => {
  low[globalId.x] = from[globalId.x] & 15;
  high[globalId.x] = from[globalId.x] >> 4;
});
