import { f32, i32, u32, type DataType } from 'typekernel';
import type { Case } from './case.js';
import * as k from './javascript.kernel.js';

type Pair = readonly [number, number];

const pairsOf = (left: number[], right = left): Pair[] => left.flatMap((a) => right.map((b) => [a, b] as const));

function caseOf(
  kernel: Case['kernel'],
  rules: k.Rule<any>[],
  pairs: Pair[],
  [input, output]: DataType<any>[],
  tolerance?: number,
): Case {
  const stored = (x: number) => (output === f32 ? Math.fround(x) + 0 : x | 0);
  return {
    kernel,
    launch: { threads: pairs.length },
    args: [
      ...[0, 1].map((side) => ({ buffer: input, data: pairs.map((pair) => pair[side]) })),
      { buffer: output, length: pairs.length * rules.length },
    ],
    expect: { 2: pairs.flatMap((pair) => rules.map((rule) => stored(rule(...pair)))) },
    tolerance,
  };
}

const pixels = pairsOf([0, 1, 0x03000000, 0x7f80ff10, 0x80000000, 0xc8123456, 0xffffffff]);
const signed = pairsOf([-(2 ** 31), -2e9, -50000, -3, 0, 3, 7, 46341, 16777217, 1234567891, 2 ** 31 - 1]);
const divisors = [-82, -7, -2, -1, 1, 2, 3, 41, 47, 82, 255, 1001, 65537];
const wholes = [41, 47, 61, 97, 123, 205, 255, 3003, 8388607, 16777213, 16777214, 16777215].flatMap((a) => [a, -a]);
const multiples = Array.from({ length: 300 }, (_, n): Pair => [(n + 3) * ((n % 17) + 1), n + 3]);
const odd = [NaN, Infinity, -Infinity, 0, -0.5, 1, 4, 16777216, 1e30].map(Math.fround);

export default [
  caseOf(k.narrow, k.narrowRules, pixels, [u32, f32]),
  caseOf(k.counters, k.counterRules, pairsOf([0, 1, 2, 5, 40]), [u32, f32]),
  caseOf(k.floats, k.floatRules, signed, [i32, f32], 1e-6),
  caseOf(k.cancelling, k.cancellingRules, signed, [i32, f32]),
  caseOf(
    k.integerQuotients,
    k.integerQuotientRules,
    pairsOf([-(2 ** 31), -123, -41, -1, 0, 5, 41, 123, 100000000, 2 ** 31 - 1], [0, ...divisors, 2 ** 31 - 1]),
    [i32, i32],
  ),
  caseOf(
    k.timestamps,
    k.timestampRules,
    pairsOf(
      [1789999199, 1789999200, 1789999201, -1789999199, 1790078399, 1790078401, 2 ** 31 - 1, 7],
      [3600, -1000, 86400],
    ),
    [i32, i32],
  ),
  caseOf(k.floatQuotients, k.floatQuotientRules, [...pairsOf(wholes, divisors), ...multiples], [f32, i32]),
  caseOf(k.rounded, k.roundedRules, pairsOf([-123456789, 0, 16777217, 2147400000], [-16397, -2, 1, 9, 31, 20013]), [
    i32,
    i32,
  ]),
  caseOf(k.classes, k.classRules, pairsOf(odd), [f32, i32]),
  caseOf(k.logarithms, k.logarithmRules, pairsOf([0, -0, -1, -4, 1, 8, Infinity, NaN], [0]), [f32, f32], 1e-5),
];
