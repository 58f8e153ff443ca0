import { i32, type AnyKernel } from 'typekernel';
import type { Case } from './case.js';
import * as k from './ownership.kernel.js';

const list = <T>(length: number, at: (index: number) => T): T[] => Array.from({ length }, (_, index) => at(index));
const cellsWith = (length: number, change: (index: number) => object = () => ({})) =>
  list(length, (index) => ({ a: 1 + index, b: 0, c: 0, d: 0, ...change(index) }));
const cells = (length: number) => ({ buffer: k.Cell, data: cellsWith(length) });

type Index = (x: number, y: number) => number;

/** What `out` holds after a launch of so many threads: 0 outside it. */
const oldAndNew = (index: Index, [width, height]: number[]) =>
  list(32, (thread) => {
    const [x, y] = [thread % 8, thread >> 3];
    return x < width && y < height ? 100 * (1 + index(x, y)) + 11 + index(x, y) : 0;
  });

const IN_TILE: Record<keyof typeof k.inTile, Index> = {
  row: (_, y) => y % 2,
  column: (x) => x % 4,
  globalColumn: (x) => x,
  globalRow: (_, y) => y,
  workgroup: (x) => x >> 2,
  flatAxis: () => 0,
  shortRows: (x, y) => (y % 2) * 3 + (x % 4),
  wholeRows: (x, y) => (y % 2) * 4 + (x % 4),
  transposed: (x, y) => (x % 4) * 2 + (y % 2),
};

// No barrier orders workgroups, so each launch is as large as it can be before two of them share an element.
const IN_BUFFER: Record<keyof typeof k.inBuffer, [Index, threads: [number, number]]> = {
  globalColumn: [(x) => x, [8, 2]],
  localColumn: [(x) => x, [4, 2]],
  workgroup: [(x, y) => (y >> 1) * 2 + (x >> 2), [8, 4]],
  shortRows: [(x, y) => y * 3 + x, [4, 2]],
  wholeRows: [(x, y) => y * 8 + x, [8, 4]],
};

const oneWorkgroup = (kernel: AnyKernel, right: (index: number) => number): Case => ({
  kernel,
  launch: { workgroups: 1 },
  args: [{ buffer: i32, length: 8 }],
  expect: { 0: list(8, right) },
});

const inRows = (index: number) => ({ b: 10 * Math.floor(index / 3) + (index % 3) });

export default [
  ...Object.entries(IN_TILE).map(([name, index]): Case => ({
    name: `inTile.${name}`,
    kernel: k.inTile[name as keyof typeof IN_TILE],
    launch: { threads: [8, 4] },
    args: [{ buffer: i32, length: 32 }],
    expect: { 0: oldAndNew(index, [8, 4]) },
  })),
  ...Object.entries(IN_BUFFER).map(([name, [index, threads]]): Case => ({
    name: `inBuffer.${name}`,
    kernel: k.inBuffer[name as keyof typeof IN_BUFFER],
    launch: { threads },
    args: [{ value: 3 }, cells(32), { buffer: i32, length: 32 }],
    expect: { 2: oldAndNew(index, threads) },
  })),
  oneWorkgroup(k.writesBeforeOverwrite, (index) => (index < 4 ? 3400 + 70 + 3 : 3700 + 70 + 5)),
  oneWorkgroup(k.storesItselfBack, (index) => 5 + (index >> 2)),
  oneWorkgroup(k.ownByTwoIndices, (index) => index + 1),
  {
    kernel: k.guardedRows,
    launch: { threads: [5, 3] },
    args: [{ value: 3 }, cells(8)],
    expect: { 1: cellsWith(8, inRows) },
  },
  {
    kernel: k.guardedSlices,
    launch: { threads: [4, 3, 2] },
    args: [{ value: 3 }, { value: 2 }, cells(12)],
    expect: { 2: cellsWith(12, (index) => ({ b: 100 * Math.floor(index / 6) + inRows(index % 6).b })) },
  },
  { kernel: k.rowsOfTheLaunch, launch: { threads: [3, 3] }, args: [cells(8)], expect: { 0: cellsWith(8, inRows) } },
  {
    kernel: k.overlappingRows,
    launch: { threads: [4, 3] },
    args: [{ value: 3 }, cells(9)],
    expect: { 1: cellsWith(9, (index) => ({ ...inRows(index), c: Number(index === 3 || index === 6) })) },
  },
] satisfies Case[];
