import { f32 } from 'typekernel';
import type { Case } from './case.js';
import { applyRules, rules } from './constants.kernel.js';

const THREADS = [0, 1, 2, 3];
const right = THREADS.flatMap((x) => rules.map((rule) => Math.fround(rule(x))));

export default [
  {
    kernel: applyRules,
    launch: { threads: THREADS.length },
    args: [{ buffer: f32, length: right.length }],
    expect: { 0: right },
  },
] satisfies Case[];
