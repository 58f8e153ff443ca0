import { f32, i32, u32, type DataType } from 'typekernel';
import type { Case } from './case.js';
import * as k from './numbers.kernel.js';

const signed = [-(2 ** 31), -2147483647, -16777217, -7, -1, 0, 1, 2, 33, 16777217, 2 ** 31 - 1];
const unsigned = [0, 1, 3, 16777217, 2 ** 31 - 1, 2 ** 31, 4000000001, 2 ** 32 - 1];
const floats = [0, -0.75, 1.5, -7.25, 16777216, 2 ** 31, -3e9, 3e9, 2 ** 32, 6e9, -1e20].map(Math.fround);
const rows = signed.flatMap((s, a) => unsigned.map((u, b) => [s, u, floats[(a + b * 3) % floats.length]] as const));

function caseOf(
  kernel: Case['kernel'],
  rules: k.Rule[],
  type: DataType<any>,
  stored: (x: number) => number,
  tolerance?: number,
): Case {
  return {
    kernel,
    launch: { threads: rows.length },
    args: [
      ...[i32, u32, f32].map((buffer, column) => ({ buffer, data: rows.map((row) => row[column]) })),
      { buffer: type, length: rows.length * rules.length },
    ],
    expect: { 3: rows.flatMap((row) => rules.map((rule) => stored(rule(...row)))) },
    tolerance,
  };
}

export default [
  caseOf(k.byValue, k.byValueRules, i32, (x) => x | 0),
  caseOf(k.width, k.widthRules, u32, (x) => x >>> 0),
  caseOf(k.inference, k.inferenceRules, f32, (x) => x, 1e-4),
];
