import { f32, i32, u32 } from 'typekernel';
import type { Case } from './case.js';
import * as kernels from './scatter.kernel.js';

const list = <T>(length: number, at: (index: number) => T): T[] => Array.from({ length }, (_, index) => at(index));
const ints = (data: number[]) => ({ buffer: i32, data });
const zeros = (length: number) => ({ buffer: i32, length });
const scrambled = (index: number): number => Math.imul(index + 1, 0x9e3779b1) >>> 0;

type Fold = (a: number, b: number) => number;

/** Three groups of cells, each of which folds every third value. */
function foldCase(name: string, type: typeof u32 | typeof i32, values: number[], start: number[]): Case {
  const unsigned: Fold[] = [
    (a, b) => (a + b) >>> 0,
    (a, b) => (a - b) >>> 0,
    Math.min,
    Math.max,
    (a, b) => (a & (b | 0x7ffffffe)) >>> 0,
    (a, b) => (a | (b & 0x80010401)) >>> 0,
    (a, b) => (a ^ b) >>> 0,
  ];
  const folds: Fold[] = type === u32 ? unsigned : [(a, b) => (a + b) | 0, Math.min, Math.max];
  const data = [...start, ...start, ...start];
  const right = [...data];
  values.forEach((value, i) => {
    const at = folds.length * (i % 3);
    folds.forEach((fold, k) => (right[at + k] = fold(right[at + k], value)));
  });
  return {
    name,
    kernel: type === u32 ? kernels.unsignedAtomics : kernels.signedAtomics,
    launch: { threads: values.length },
    args: [
      { buffer: type, data: values },
      { buffer: type, data },
    ],
    expect: { 1: right },
  };
}

const unsorted = list(18, (i) => (scrambled(i) % 19) - 9);
const cell = (at: number[], marks: number[], alive: boolean) => ({ at, marks, alive });
const counted = list(50, scrambled);

export default [
  {
    // The last thread's writes are dropped, so it reads zeros.
    kernel: kernels.laterWriteWins,
    launch: { threads: 3 },
    args: [zeros(4), ints([-1, -1, -1])],
    expect: { 0: [1, 2, 3, 2], 1: [12, 32, 0] },
  },
  {
    kernel: kernels.runningSums,
    launch: { threads: 2 },
    args: [{ value: 4 }, ints([1, 2, 3, 4, 10, 20, 30, 40, 7])],
    expect: { 1: [1, 3, 6, 10, 10, 30, 60, 100, 7] },
  },
  { kernel: kernels.gridStride, launch: { threads: 3 }, args: [zeros(29)], expect: { 0: list(29, (i) => i * i) } },
  {
    kernel: kernels.expandRuns,
    launch: { threads: 4 },
    args: [ints([0, 2, 3, 3, 14]), zeros(14), ints([-1, -1, -1, -1])],
    expect: { 1: [1, 1, 0, 4, 0, 4, 4, 4, 4, 0, 4, 0, 0, 0], 2: [2, -1, 0, 6] },
  },
  {
    kernel: kernels.insertionSort,
    launch: { threads: 3 },
    args: [{ value: 6 }, ints(unsorted)],
    expect: { 1: [0, 6, 12].flatMap((start) => unsorted.slice(start, start + 6).sort((a, b) => a - b)) },
  },
  {
    kernel: kernels.marksFirstMatch,
    launch: { threads: 3 },
    args: [ints([5, 9, 8]), ints([8, 5, 5, 8]), zeros(4)],
    expect: { 2: [3, 1, 0, 0] },
  },
  {
    kernel: kernels.breaksOnlyInner,
    launch: { threads: 2 },
    args: [zeros(8)],
    expect: { 0: [1, 2, 0, 0, 1, 2, 3, 0] },
  },
  {
    kernel: kernels.fieldsElsewhere,
    launch: { threads: 4 },
    args: [
      ints([2, 0, -1, 1]),
      { buffer: kernels.Cell, data: list(4, () => cell([9, 9, 9], [1, 2, 3], false)) },
      { buffer: f32, length: 4 },
    ],
    expect: {
      1: [
        cell([1, 2, 3], [1, 7, 3], true),
        cell([3, 2, 3], [1, 2, 3], true),
        cell([0, 2, 3], [7, 2, 3], true),
        cell([9, 9, 9], [1, 2, 3], false),
      ],
      2: [3023, 3073, 0, 3023],
    },
  },
  foldCase('unsignedFewerThanCells', u32, [0xfffffffe, 1, 0x80000000, 7], [5, 5, 0x90000000, 6, 0xffffffff, 2, 9]),
  foldCase(
    'unsignedSameHighHalf',
    u32,
    list(40, (i) => 0x12340000 + (scrambled(i) >>> 16)),
    [0, 0, 0x1234ffff, 0x12340000, 1, 0, 0],
  ),
  foldCase(
    'unsignedLowHalfOfLoser',
    u32,
    list(9, (i) => (i < 3 ? 0x0001ffff : 0x00020000 + i)),
    [0, 0, 0x00030000, 0xffff, 1, 0, 0],
  ),
  foldCase('unsignedMany', u32, list(1000, scrambled), [0xffffffff, 0, 0xffffffff, 0, 0xffffffff, 0, 0]),
  foldCase('signedExtremes', i32, [-(2 ** 31), 2 ** 31 - 1, -1, -1, 1, -70000], [0, 0, -5]),
  foldCase(
    'signedFullBytes',
    i32,
    list(1000, () => -1),
    [-1, 3, -3],
  ),
  {
    kernel: kernels.floatAtomics,
    launch: { threads: 6 },
    args: [
      { buffer: f32, data: [1.5, -2, -0.25, -8, 4, -2.0009765625] },
      {
        buffer: kernels.Tally,
        data: [1, 0xffc00001, 0x7f800001].map((bits) => ({ sum: 1, low: Infinity, high: -Infinity, bits })),
      },
    ],
    expect: {
      1: [
        { sum: 6.25, low: -0.25, high: 4, bits: 1 },
        { sum: -11.0009765625, low: -8, high: -2, bits: 0xffc00001 },
        { sum: 1, low: Infinity, high: -Infinity, bits: 0x7f800001 },
      ],
    },
  },
  {
    kernel: kernels.seesOwnAtomics,
    launch: { threads: 3 },
    args: [ints([1, -20]), ints([9, 9, 9])],
    expect: { 0: [-1, -1], 1: [1099, 499, 0] },
  },
  {
    kernel: kernels.atomicsInLoop,
    launch: { threads: 8 },
    args: [
      { buffer: u32, data: counted },
      { buffer: u32, length: 4 },
    ],
    expect: { 1: list(4, (bin) => counted.filter((value) => value % 5 === bin).length) },
  },
] satisfies Case[];
