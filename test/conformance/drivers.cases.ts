import { f32, i32 } from 'typekernel';
import type { Case } from './case.js';
import { rules, shapes } from './drivers.kernel.js';

const xs = Array.from({ length: 32 }, (_, k) => ((k * 7) % 13) - 3);

export default [
  {
    kernel: shapes,
    launch: { threads: xs.length },
    args: [
      { buffer: i32, data: xs },
      { buffer: f32, length: xs.length * rules.length },
    ],
    expect: { 1: xs.flatMap((x, t) => rules.map((rule) => rule(t, x))) },
  },
] satisfies Case[];
