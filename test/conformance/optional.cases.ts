import { f32, i32 } from 'typekernel';
import { applyRules, rules } from './optional.kernel.js';
import type { Case } from './case.js';

const INPUTS = [-2, -1, 0, 1, 2, 3, 7];
const DATA = [13, 11, 12];
const right = INPUTS.flatMap((x) => rules.map((rule) => rule(x, DATA)));

export default [
  {
    kernel: applyRules,
    launch: { threads: INPUTS.length },
    args: [
      { buffer: i32, data: INPUTS },
      { buffer: i32, data: DATA },
      { buffer: f32, length: right.length },
    ],
    expect: { 2: right },
    tolerance: 1e-6,
  },
] satisfies Case[];
