import { f32, i32, u32 } from 'typekernel';
import type { Case } from './case.js';
import { acrossAll, amongFour } from './subgroups.kernel.js';

const FOUR = [7, -3, 21, 13];
const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);
const product = (numbers: number[]) => numbers.reduce((a, b) => a * b, 1);

const seenBy = (lane: number) => [
  ...[sum, product].flatMap((fold) => [4, lane + 1, lane].map((count) => fold(FOUR.slice(0, count)))),
  Math.min(...FOUR),
  Math.max(...FOUR),
  FOUR.reduce((a, b) => a & b),
  FOUR.reduce((a, b) => a | b),
  FOUR.reduce((a, b) => a ^ b),
  ...[1, 0, 1, 0, 0b1101, Number(lane === 0)],
  ...[0, 2, (lane + 1) & 3, lane ^ 3, lane - 1, lane + 2, 1, lane ^ 1, lane ^ 2, lane ^ 3].map(
    (from) => FOUR[from] ?? 0,
  ),
];

const HALVES = Array.from({ length: 384 }, (_, i) => (((i * 29) % 17) - 6) / 2);

export default [
  {
    kernel: amongFour,
    launch: { workgroups: 1 },
    args: [
      { buffer: i32, data: FOUR },
      { buffer: i32, length: 4 * seenBy(0).length },
    ],
    expect: { 1: [0, 1, 2, 3].flatMap(seenBy) },
  },
  {
    kernel: acrossAll,
    launch: { workgroups: 3 },
    args: [
      { buffer: f32, data: HALVES },
      { buffer: u32, length: 3 },
      { buffer: f32, length: 2 },
    ],
    expect: { 1: [384, 384, HALVES.filter((x) => x > 0).length], 2: [sum(HALVES), sum(HALVES.map((x) => x * x))] },
  },
] satisfies Case[];
