import { f32, i32, type AnyKernel, type DataType } from 'typekernel';
import * as kernels from './bounded.kernel.js';
import type { Case } from './case.js';

/** Two rows of 100 threads. The arguments keep every sum and product exact. */
const rows = (
  kernel: AnyKernel,
  type: DataType<number>,
  values: number[],
  at: (x: number, y: number) => number,
): Case => ({
  name: `${kernel.name}(${values.join(', ')})`,
  kernel,
  launch: { threads: [100, 2] },
  args: [{ buffer: type, length: 200 }, ...values.map((value) => ({ value }))],
  expect: { 0: Array.from({ length: 200 }, (_, i) => at(i % 100, Math.floor(i / 100))) },
});

const turns = (start: number, step: number): Case => ({
  ...rows(kernels.turns, f32, [start, step], (x, y) => (y === 0 ? Math.sin : Math.cos)(start + x * step)),
  tolerance: 5e-7,
});

const wraps = (start: number, step: number, period: number): Case =>
  rows(kernels.wraps, f32, [start, step, period], (x, y) => ((y === 0 ? 1 : -1) * (start + x * step)) % f32(period));

const divides = (start: number, by: number): Case =>
  rows(kernels.divides, i32, [start, by], (x, y) => (y === 0 ? Math.floor : Math.round)((start + x) / by) | 0);

const values = [
  -3e9,
  -129,
  -128.5,
  -127.5,
  -2.5,
  -0.5,
  0.49999997,
  0.5,
  1.5,
  2.5,
  126.5,
  2 ** 24,
  2 ** 24 + 2,
  3e9,
  1e30,
].map(Math.fround);
const between = (x: number, low: number, high: number): number => Math.min(Math.max(x, low), high);

const rounds = (last: number): Case => ({
  kernel: kernels.rounds,
  launch: { threads: values.length },
  args: [{ buffer: f32, data: values }, { buffer: i32, length: 3 * values.length }, { value: last }],
  expect: {
    1: values.flatMap((x) =>
      [
        between(Math.round(x), -128, 127),
        between(Math.floor(x), -2, last) * 3 + 1,
        between(Math.ceil(x), -last, last),
      ].map((each) => each | 0),
    ),
  },
});

const cells = (start: number, step: number): Case =>
  rows(
    kernels.cells,
    i32,
    [start, step],
    (x, y) => (y === 0 ? Math.floor(start + x * step) : Math.round(start - x * step)) | 0,
  );

const edges = [
  41,
  82.5,
  2 ** 20 + 37,
  2 ** 22 - 0.5,
  2 ** 22,
  2 ** 22 + 1,
  41 * 409_200,
  2 ** 31 - 128,
  2 ** 31,
  3e9,
  2 ** 54 + 2 ** 31,
  2 ** 55,
  1e30,
].flatMap((x) => [f32(x), f32(-x)]);

const hashes: Case = {
  kernel: kernels.hashes,
  launch: { threads: edges.length },
  args: [{ buffer: f32, data: edges }, { buffer: i32, length: 3 * edges.length }, { value: 41 }],
  expect: {
    1: edges.flatMap((x) => [x | 0, Math.floor(x) | 0, Math.abs(x) <= 2 ** 24 ? Math.floor(Math.floor(x) / 41) : 0]),
  },
};

// Each kernel has arguments on both sides of its limit.
export default [
  turns(-12.5, 0.25),
  turns(80_000, 1),
  turns(3e6, 64),
  wraps(0.25, 0.75, 7.3),
  wraps(20_000, 0.125, -0.1),
  wraps(41, 41, 41),
  wraps(2 ** 17, 1, 0.7),
  wraps(2 ** 23, 1, 0.001),
  divides(-50, 14),
  divides(0, 41),
  divides(900_000, 6),
  divides(2 ** 20 - 50, -7),
  divides(2 ** 24 - 100, 10),
  cells(-10, 0.25),
  cells(2 ** 21 - 2000, 0.5),
  cells(2 ** 22, 0.5),
  hashes,
  rounds(9),
  rounds(2 ** 24 + 1),
] satisfies Case[];
