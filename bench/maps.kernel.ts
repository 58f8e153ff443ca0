import { struct, type f32, type i32 } from 'typekernel';
import { operator } from 'typekernel/primitives';

export const dot = operator<f32>(
  0,
  (x, y) => x + y,
  ({ a, b }: { a: readonly f32[]; b: readonly f32[] }, i) => a[i] * b[i],
);

export interface Best {
  value: f32;
  index: i32;
}
export const Best = struct<Best>();

export const argmax = operator<Best>(
  { value: -1, index: -1 },
  (a, b) => (b.value > a.value ? b : a),
  (values: readonly f32[], index) => ({ value: values[index], index }),
);
