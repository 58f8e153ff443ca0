import { f32, i32, u32 } from 'typekernel';
import type { Case } from './case.js';
import { convertAll, words } from './typed-parameters.kernel.js';

const floats = Float32Array.of(0.5, -7, 3, 2 ** 20, -100.25);
const [signed, unsigned] = [new Int32Array(5), new Uint32Array(5)];
floats.forEach((_, i) => convertAll(floats, signed, unsigned, i));

export default [
  {
    kernel: words,
    launch: { threads: 5 },
    args: [
      { buffer: f32, data: floats },
      { buffer: i32, length: 5 },
      { buffer: u32, length: 5 },
    ],
    expect: { 1: signed, 2: unsigned },
  },
] satisfies Case[];
