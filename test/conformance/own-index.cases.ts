import { f32, i32, u32, vec2f, vec3f, vec4f } from 'typekernel';
import type { Case } from './case.js';
import * as kernels from './own-index.kernel.js';

const list = <T>(length: number, at: (index: number) => T): T[] => Array.from({ length }, (_, index) => at(index));
const ints = (data: number[]) => ({ buffer: i32, data });
const zeros = (length: number) => ({ buffer: i32, length });

const wide = (base: number) =>
  list(3, (i) => ({ rows: list(13, (r) => list(4, (c) => base + 100 * i + 4 * r + c)), tag: 6 * i }));
const [swappedA, swappedB] = [wide(0), wide(1000)];
swappedA.forEach((a, i) => {
  const held = a.rows[a.tag];
  a.rows[a.tag] = swappedB[i].rows[12];
  swappedB[i].rows[a.tag] = held.map((word) => word + swappedB[i].tag);
});
const huge = list(3, (i) => ({ words: list(70, (k) => 100 * i + k) }));

function rowsCase(name: string, width: number, threads: [number, number]): Case {
  const right = list(20, () => 1000);
  for (let y = 0; y < threads[1]; y++) {
    for (let x = 0; x < Math.min(width, threads[0]); x++)
      if (y * width + x < 20) right[y * width + x] += 1 + x + 10 * y;
  }
  const args = [{ value: width }, ints(list(20, () => 1000))];
  return { name, kernel: kernels.rows, launch: { threads }, args, expect: { 1: right } };
}

function slicesCase(name: string, width: number, height: number, threads: [number, number, number]): Case {
  const right = list(width * height * threads[2], (i) => {
    const [x, y, z] = [i % width, Math.floor(i / width) % height, Math.floor(i / width / height)];
    return x < threads[0] && y < threads[1] ? 1 + x + 10 * y + 100 * z : 0;
  });
  const args = [{ value: width }, { value: height }, zeros(right.length)];
  return { name, kernel: kernels.slices, launch: { threads }, args, expect: { 2: right } };
}

export default [
  {
    // The third and fourth threads' writes are dropped, so they read zero.
    kernel: kernels.seesOwnWrite,
    launch: { threads: 4 },
    args: [ints([1, 2]), ints([-1, -1, -1, -1, -1])],
    expect: { 0: [6, 7], 1: [6, 7, 0, 0, -1] },
  },
  {
    kernel: kernels.seesOwnWriteByGather,
    launch: { threads: 3 },
    args: [ints([0, 1, 2]), ints([1, 2, 3]), zeros(3)],
    expect: { 1: [10, 20, 30], 2: [11, 22, 33] },
  },
  {
    kernel: kernels.accumulatesInPlace,
    launch: { threads: 5 },
    args: [ints([7, 7, 7, 7, 7, 7])],
    expect: { 0: [7, 8, 10, 13, 17, 7] },
  },
  {
    kernel: kernels.evenFromOdd,
    launch: { threads: 5 },
    args: [ints([1, 5, 2, 9, 3])],
    expect: { 0: [4, 5, 7, 9, -3] },
  },
  {
    kernel: kernels.lengthsDiffer,
    launch: { threads: 7 },
    args: [ints([1, 2, 3, 4]), ints([10]), zeros(2), zeros(6)],
    expect: { 2: [2, 3], 3: [111, 102, 103, 104, 100, 100] },
  },
  {
    name: 'emptyInputAndOutput',
    kernel: kernels.lengthsDiffer,
    launch: { threads: 3 },
    args: [zeros(0), ints([1, 2, 3]), zeros(0), zeros(3)],
    expect: { 2: [], 3: [101, 102, 103] },
  },
  {
    kernel: kernels.sixOutputs,
    launch: { threads: 2 },
    args: [
      { buffer: u32, data: [3, 4] },
      zeros(2),
      { buffer: vec2f, length: 2 },
      { buffer: vec3f, length: 2 },
      {
        buffer: vec4f,
        data: [
          [1, 2, 3, 4],
          [5, 6, 7, 8],
        ],
      },
      { buffer: f32, data: [0.5, 0.25] },
    ],
    expect: {
      0: [0xfffffffc, 0xfffffffb],
      1: [-3, -4],
      2: [3, 0.5, 4, 0.25],
      3: [0, 3, 1, 1, 4, 1],
      4: [4, 5, 6, 7, 9, 10, 11, 12],
      5: [3, 4],
    },
  },
  {
    kernel: kernels.twoWideOutputs,
    launch: { threads: 4 },
    args: [
      { buffer: kernels.Wide, data: wide(0) },
      { buffer: kernels.Wide, data: wide(1000) },
    ],
    expect: { 0: swappedA, 1: swappedB },
  },
  {
    kernel: kernels.hugeElements,
    launch: { threads: 3 },
    args: [
      { buffer: kernels.Huge, data: huge },
      { buffer: kernels.Huge, length: 3 },
    ],
    expect: {
      1: huge.map(({ words }, i) => ({ words: words.map((w, k) => (k === 69 - i ? w + words[i] + 1000 : w)) })),
    },
  },
  rowsCase('rowsAsWideAsTheLaunch', 5, [5, 4]),
  rowsCase('rowsPastTheEnd', 6, [6, 5]),
  rowsCase('rowsWiderThanTheLaunch', 5, [3, 4]),
  rowsCase('rowsNarrowerThanTheLaunch', 5, [8, 3]),
  rowsCase('oneRow', 9, [4, 1]),
  slicesCase('slicesLikeTheLaunch', 3, 4, [3, 4, 2]),
  slicesCase('slicesTallerThanTheLaunch', 3, 4, [3, 2, 2]),
  slicesCase('slicesOfOneRow', 3, 2, [3, 1, 3]),
  {
    kernel: kernels.byThreadCount,
    launch: { threads: [3, 2] },
    args: [ints([10, 20, 30]), zeros(6), zeros(6)],
    expect: { 1: [10, 20, 30, 11, 21, 31], 2: [10, 11, 20, 21, 30, 31] },
  },
  { kernel: kernels.onlyLastRow, launch: { threads: [2, 3] }, args: [zeros(6)], expect: { 0: [2, 2, 0, 0, 0, 0] } },
  { kernel: kernels.indexMovesOn, launch: { threads: 2 }, args: [zeros(5)], expect: { 0: [1, 1, 2, 2, 0] } },
] satisfies Case[];
