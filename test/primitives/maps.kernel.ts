import { struct, type f32, type i32, type u32, type u8 } from 'typekernel';
import { operator } from 'typekernel/primitives';

interface Pair {
  a: readonly f32[];
  b: readonly f32[];
}
export const dot = operator(
  0,
  (x: f32, y: f32) => x + y,
  ({ a, b }: Pair, i) => a[i] * b[i],
);

export interface Best {
  value: f32;
  index: i32;
}
export const Best = struct<Best>();

export const argmax = operator<Best>(
  { value: -1e30, index: -1 },
  (a, b) => (b.value > a.value ? b : a),
  (values: Float32Array, index) => ({ value: values[index], index }),
);

/** It has a uniform, bytes, and reads that may be out of range. */
export const countAbove = operator<u32>(
  0,
  (a, b) => a + b,
  (from: { levels: readonly u8[]; picks: readonly i32[]; limit: i32 }, i) =>
    from.levels[from.picks[i]] > from.limit ? 1 : 0,
);
