import { f16, f32, i16, i32, i64, i8, u16, u32, u8 } from 'typekernel';
import type { Case } from './case.js';
import * as kernels from './specialised.kernel.js';

const series = <T>(length: number, at: (k: number) => T): T[] => Array.from({ length }, (_, k) => at(k));
const sum = (length: number, at: (k: number) => number) => series(length, at).reduce((a, b) => a + b, 0);
const values = (...given: unknown[]) => given.map((value) => ({ value }));

function attend(headSize: number): Case {
  const [weights, rows] = [series(3 * 2, (k) => k - 2), series(2 * headSize, (k) => k % 13)];
  const mixed = (k: number) =>
    sum(2, (row) => weights[Math.floor(k / headSize) * 2 + row] * rows[row * headSize + (k % headSize)]);
  return {
    kernel: kernels.attend,
    launch: { threads: 3 },
    args: [
      ...values(headSize),
      { buffer: f32, data: weights },
      { buffer: f32, data: rows },
      { buffer: f32, length: 3 * headSize },
    ],
    expect: { 3: series(3 * headSize, mixed) },
  };
}

function treeSum(size: number): Case {
  const data = series(3 * size, (k) => k * k - 50);
  return {
    kernel: kernels.treeSum,
    launch: { workgroups: 3 },
    args: [...values(size), { buffer: i32, data }, { buffer: i32, length: 3 }],
    expect: { 2: series(3, (group) => sum(size, (k) => data[group * size + k])) },
  };
}

function tiledProduct(tile: number, n: number): Case {
  const [a, b] = [series(n * n, (k) => (k % 7) - 3), series(n * n, (k) => k % 5)];
  return {
    kernel: kernels.tiledProduct,
    launch: { threads: [n, n] },
    args: [...values(tile, n), { buffer: i32, data: a }, { buffer: i32, data: b }, { buffer: i32, length: n * n }],
    expect: { 4: series(n * n, (at) => sum(n, (k) => a[at - (at % n) + k] * b[k * n + (at % n)])) },
  };
}

const lengths = (n: number, bits: number, twice: boolean): Case => ({
  kernel: kernels.lengths,
  launch: { threads: 1 },
  args: [...values(n, bits, twice), { buffer: i32, length: 12 }],
  expect: {
    3: [
      (n + 1) ** 2,
      Math.ceil(n / 4) * 4,
      n + 2,
      1 << bits,
      2 ** bits,
      twice ? 2 * n : n,
      Math.max(n >> 1, 3),
      n / 2,
      Math.floor((n + 7) / 3),
      n > 4 && !twice ? n % 5 : 9,
      2 ** Math.ceil(Math.log2(n)),
      Math.floor(n * 0.75) + Math.clz32(n),
    ],
  },
});

const atTheEdges = (n: number, by: number, first: number[], last: number): Case => ({
  kernel: kernels.atTheEdges,
  launch: { threads: 1 },
  args: [...values(n, by), { buffer: i32, length: 8 }],
  expect: { 2: [...first, by === 0 ? -1 : Math.trunc(100 / by) + (n % by), 1 << by, Math.imul(by, 0x7fffffff), last] },
});

const scaleOrMask = (scale: number, masked: boolean, mask: number): Case => ({
  kernel: kernels.scaleOrMask,
  launch: { threads: 3 },
  args: [...values(scale, masked, mask), { buffer: f32, data: [1, -2, 4] }],
  expect: { 3: [1, -2, 4].map((x) => (masked && x * scale < 0 ? mask : x * scale)) },
});

const keptAcrossBarriers = (n: number, size: number): Case => ({
  kernel: kernels.keptAcrossBarriers,
  launch: { workgroups: 2 },
  args: [...values(n, size), { buffer: f32, length: 2 * size }],
  expect: { 2: series(2 * size, (id) => sum(n, (k) => ((id + 1) % size ? 3 * (id + 1) : 0) + 2 * k + 2)) },
});

function histogram(bins: number): Case {
  const data = series(24, (k) => k * k);
  return {
    kernel: kernels.histogram,
    launch: { threads: 24 },
    args: [...values(bins), { buffer: u32, data }, { buffer: u32, length: bins }],
    expect: { 2: series(bins, (bin) => data.filter((x) => x % bins === bin).length) },
  };
}

const amongOthers = (window: number): Case => ({
  kernel: kernels.amongOthers,
  launch: { threads: 2 },
  args: [{ buffer: kernels.Point, data: [5, 2500].map((x) => ({ x, y: 0 })), inColumns: true }, ...values(window, 10)],
  expect: { 0: [5, 2500].map((x) => ({ x, y: 10 + sum(window + 1, (k) => 2 * (x + k) + 1) })) },
});

const outerProducts = (n: number, stop: number): Case => ({
  kernel: kernels.outerProducts,
  launch: { threads: 1 },
  args: [...values(n, stop), { buffer: i32, length: n * n }],
  expect: { 2: series(n * n, (k) => (k < stop ? (Math.floor(k / n) + 2) * ((k % n) + 2) + Number(k < n - 3) : 0)) },
});

const tinting = (channels: number): Case => ({
  kernel: kernels.tintsChannels,
  launch: { threads: 9 },
  args: [...values(channels), { buffer: u8, data: series(9 * channels, (k) => k) }],
  expect: { 1: series(9 * channels, (k) => k + (k % channels) + 1) },
});

const weighing = (size: number): Case => ({
  kernel: kernels.weighsBytes,
  launch: { threads: 3 },
  args: [...values(size), { buffer: i8, data: series(3 * size, (k) => k - 20) }, { buffer: i32, length: 3 }],
  expect: { 2: series(3, (x) => sum(size, (k) => (x * size + k - 20) * (size - k))) },
});

function mixesRows(size: number): Case {
  const [halves, bytes] = [series(6 * size - 1, (k) => (k % 23) - 7.5), series(6 * size, (k) => (k * 37) & 255)];
  const mixed = (k: number) =>
    sum(2, (row) => {
      const at = (Math.floor(k / size) * 2 + row) * size + (k % size);
      return (halves[at] ?? 0) * (row + 1) + (bytes[at - 3] ?? 0);
    });
  return {
    kernel: kernels.mixesRows,
    launch: { threads: 3 },
    args: [
      ...values(size),
      { buffer: f16, data: halves },
      { buffer: u8, data: bytes },
      { buffer: f32, data: [2, ...series(3 * size, () => 0)] },
    ],
    expect: { 3: [2, ...series(3 * size, mixed)] },
  };
}

function sortsWindow(radius: number, reversed: boolean): Case {
  const data = series(2 * radius + 1, (k) => ((k * 7919) % 401) - 200);
  const isRaised = (k: number) => k > 0 && (k & (k - 1)) === 0 && k < radius + (radius % 2);
  const sorted = data.toSorted((a, b) => a - b).map((x, k) => x + (isRaised(k) ? 1001 : 1));
  return {
    kernel: kernels.sortsWindow,
    launch: { threads: 1 },
    args: [...values(radius, reversed), { buffer: i16, data }, { buffer: i32, length: reversed ? data.length : 1 }],
    expect: { 3: reversed ? sorted.reverse() : [sorted[radius]] },
  };
}

function dividesByConstants(period: number, n: number): Case {
  const [data, times] = [
    [-7.25, 21, 30.5],
    [-(2n ** 63n) + 5n, 2n ** 40n + 12_345n, 77n],
  ];
  return {
    kernel: kernels.dividesByConstants,
    launch: { threads: 3 },
    args: [...values(period, n), { buffer: i64, data: times }, { buffer: f32, data }],
    expect: {
      2: times.map((time) => BigInt.asIntN(64, time / BigInt(n) + ((time % BigInt(n)) << 32n))),
      3: data.map((x, i) => (x % period) + 100 * Math.floor(x / period) + 10_000 * Math.round(period ** (i - 1))),
    },
  };
}

function weighsPairs(size: number, parts: number): Case {
  const data = series(3 * size + 1, (k) => (k * 7919) & 0xffff);
  const weighed = (at: number) => sum(Math.ceil(size / 2), (k) => data[at + 2 * k + 1] * k - data[at + 2 * k]);
  return {
    kernel: kernels.weighsPairs,
    launch: { threads: 3 },
    args: [...values(size, parts), { buffer: u16, data }, { buffer: i32, length: 3 }],
    expect: { 3: series(3, (x) => weighed(x * size) + sum(9, (k) => (k <= size / parts ? 1000 : 0))) },
  };
}

const takesFirstChannel = (channels: number): Case => ({
  kernel: kernels.takesFirstChannel,
  launch: { threads: 9 },
  args: [...values(channels), { buffer: u8, data: series(9 * channels, (k) => k + 1) }, { buffer: u8, length: 9 }],
  expect: { 2: series(9, (k) => k * channels + 1) },
});

function fillsStretches(size: number, first: number): Case {
  const length = 3 * size - 2;
  const right = (of: (thread: number, k: number) => number) =>
    series(length, (at) => (at < first ? 9 : of(Math.floor((at - first) / size), (at - first) % size)));
  return {
    kernel: kernels.fillsStretches,
    launch: { threads: 3 },
    args: [...values(size, first), { buffer: u8, data: right(() => 9) }, { buffer: f16, data: right(() => 9) }],
    expect: { 2: right((x, k) => (7 * k + first + x * size) & 255), 3: right((x, k) => (k + 1) / 4 - x) },
  };
}

export default [
  fillsStretches(12, 0),
  fillsStretches(36, 1),
  weighsPairs(5, 2),
  weighsPairs(36, 0),
  weighsPairs(2, -3),
  ...[2, 3].map(takesFirstChannel),
  ...[1, 7, 35].map(mixesRows),
  sortsWindow(1, false),
  sortsWindow(5, true),
  dividesByConstants(4, 1024),
  dividesByConstants(2.25, -86_400),
  dividesByConstants(-7, 2 ** 31 - 1),
  ...[7, 16, 31].map(weighing),
  ...[3, 4, 5, 8].map(tinting),
  {
    kernel: kernels.swapsHalves,
    launch: { threads: 3 },
    args: [...values(12, 3), { buffer: f32, data: series(12, (k) => k) }, { buffer: f32, length: 12 }],
    expect: { 3: series(12, (k) => (k ^ 2) + 3 / 8) },
  },
  outerProducts(2, 9),
  outerProducts(7, 40),
  ...[1, 5, 60].map(attend),
  ...[1, 8, 128].map(treeSum),
  tiledProduct(3, 7),
  tiledProduct(8, 10),
  lengths(6, 3, false),
  lengths(4, 0, true),
  atTheEdges(1, 0, [0, 0, 1, 5], -3),
  atTheEdges(3, 40, [8, 0, 8, 5], -3),
  atTheEdges(9, -7, [7, 0, 1, 0], 0),
  scaleOrMask(0.25, false, 0),
  scaleOrMask(-3, true, -Infinity),
  keptAcrossBarriers(1, 1),
  keptAcrossBarriers(41, 5),
  ...[1, 11].map(histogram),
  ...[0, 6].map(amongOthers),
  {
    kernel: kernels.copies,
    launch: { threads: 1 },
    args: [...values(70), { buffer: i32, length: 5 }],
    expect: { 1: [139, 69, (69 * 5) & 255, 69, 255] },
  },
  {
    kernel: kernels.sampleRow,
    launch: { threads: 1 },
    args: [
      ...values(4),
      { image: 'rgba16float', size: [2, 1], data: [0, 0, 0, 0, 1, 0, 0, 0] },
      { buffer: f32, length: 4 },
    ],
    expect: { 2: [0, 0.25, 0.75, 1] },
    tolerance: 0.01,
  },
  {
    kernel: kernels.readsPastEnds,
    launch: { threads: 1 },
    args: [...values(3, -9), { buffer: i32, data: [1, 2, 3, 0] }],
    expect: { 2: [20, 31, 2, 4] },
  },
  ...[2, 1000].map((n) => ({
    kernel: kernels.indexesIfEqual,
    launch: { threads: 2 },
    args: [...values(n), { buffer: i32, data: [1, 6] }],
    expect: { 1: [-1, n === 2 ? 4 : -1] },
  })),
] satisfies Case[];
