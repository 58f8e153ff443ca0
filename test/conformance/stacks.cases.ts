import { f32, i32 } from 'typekernel';
import type { Case } from './case.js';
import { mapCase } from './map-case.js';
import { applyRules, roomy, rules } from './stacks.kernel.js';

const INPUTS = [-2, 0, 1, 2, 3, 7, 20];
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
  },
  mapCase(roomy, i32, [0, 1, 100], i32, (count) => Math.max(2 * count - 1, 0)),
] satisfies Case[];
