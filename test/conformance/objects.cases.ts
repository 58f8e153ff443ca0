import { f32, i32, u32 } from 'typekernel';
import type { Case } from './case.js';
import { advance, multiply, rowTimes, Spark } from './objects.kernel.js';

const MATRIX = { rows: 3, starts: [0, 2, 2, 5], columns: [0, 2, 0, 1, 2], values: [1, 2, 3, 4, 5] };
const X = [10, 20, 30];
const SPARKS = [0.5, 3, 1].map((life, id) => ({ life, id }));

export default [
  {
    kernel: multiply,
    launch: { threads: 4 },
    args: [
      { value: MATRIX.rows },
      { buffer: i32, data: MATRIX.starts },
      { buffer: i32, data: MATRIX.columns },
      { buffer: f32, data: MATRIX.values },
      { buffer: f32, data: X },
      { buffer: f32, data: [-1, -1, -1, -1] },
    ],
    expect: { 5: [...X.map((_, row) => rowTimes(MATRIX, row, X)), -1] },
  },
  {
    kernel: advance,
    launch: { threads: SPARKS.length },
    args: [
      { value: 2 },
      { value: { dt: 0.5, mode: 'age' } },
      { buffer: Spark, data: SPARKS, inColumns: true },
      { buffer: u32, length: 1 },
    ],
    expect: { 2: SPARKS.map(({ life, id }) => ({ life: life - 1, id })), 3: [2] },
  },
] satisfies Case[];
