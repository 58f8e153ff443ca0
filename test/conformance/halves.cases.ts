import { f16, f32, f64, vec2h } from 'typekernel';
import type { Case } from './case.js';
import {
  feedsFloats,
  halfArithmetic,
  halfStructs,
  movesHalves,
  roundsDoubles,
  roundToHalf,
  Sprite,
} from './halves.kernel.js';
import { mapCase } from './map-case.js';

const QUARTERS = [0, 1.25, -3.5, 12, -0.75];
const SPRITES = [
  { size: 2, at: [1, -2, 0.5], weight: 0.1 },
  { size: -0.5, at: [4, 3, -6], weight: 7 },
];

const EDGES = [65504, -65504, 2 ** -14, 1 + 2 ** -10, -3 * 2 ** -24];

// Through the nearest f32, each of the first four would land on a tie.
const DOUBLES = [
  1 + 2 ** -11 + 2 ** -40,
  1 + 3 * 2 ** -11 - 2 ** -40,
  -2049.0000001,
  2 ** -14 * (1 + 2 ** -11 + 2 ** -52),
  2049,
  0.1,
];

export default [
  {
    kernel: roundsDoubles,
    launch: { threads: DOUBLES.length },
    args: [
      { buffer: f64, data: DOUBLES },
      { buffer: f16, length: DOUBLES.length },
      { buffer: f32, length: 2 * DOUBLES.length },
    ],
    expect: { 1: DOUBLES.map(f16), 2: DOUBLES.flatMap((x) => [f16(x), f16(2 * x)]) },
  },
  // A GPU may round either way, by one part in 2¹⁰.
  mapCase(roundToHalf, f32, [0, 1, -2.5, 1000.3, 65504, 1 / 3], f32, (x) => x, 2 ** -10),
  {
    kernel: halfArithmetic,
    launch: { threads: QUARTERS.length },
    args: [{ buffer: f16, data: QUARTERS }, { buffer: f16, length: QUARTERS.length }, { value: 1.5 }],
    expect: { 1: QUARTERS.map((x) => Math.max(x * 1.5 - 1, -4) + Math.abs(x) / 2) },
  },
  {
    kernel: feedsFloats,
    launch: { threads: 1 },
    args: [
      { buffer: f16, data: [300, -400, 1000] },
      { buffer: vec2h, data: [[300, 400]] },
      { buffer: f32, length: 11 },
    ],
    expect: { 2: [1250000, 90000, 90000, 3e7, 250000, 120000, 1229100, 0, 100301, 1, 60] },
  },
  {
    kernel: movesHalves,
    launch: { threads: 5 },
    args: [
      { buffer: f16, data: EDGES },
      { buffer: f16, length: 5 },
      { buffer: f32, length: 5 },
    ],
    expect: { 1: EDGES.toReversed(), 2: EDGES },
  },
  {
    kernel: halfStructs,
    launch: { workgroups: 1 },
    args: [{ buffer: Sprite, data: SPRITES }],
    expect: {
      0: SPRITES.map(({ size, at: [x, y, z], weight }, i) => ({
        size: SPRITES[1 - i].size,
        at: [-y * size, x * size, z * size],
        weight: Math.fround(weight) + x * x + y * y + z * z,
      })),
    },
  },
] satisfies Case[];
