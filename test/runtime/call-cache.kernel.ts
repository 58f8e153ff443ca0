import { kernel, type f32, type u32, type vec2f } from 'typekernel';
import { operator } from 'typekernel/primitives';

export const scaledSum = operator<f32>(
  0,
  (a, b) => a + b,
  ({ values, scale }: { values: readonly f32[]; scale: vec2f }, i) => values[i] * scale.y,
);

export const refuse = kernel((input: u32[]) => {
  if (input[0] === 0) throw new Error('no input');
  input[0] = 1;
});
