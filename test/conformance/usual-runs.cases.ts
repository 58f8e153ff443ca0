import { f32, i32, u32, type AnyKernel, type Extent } from 'typekernel';
import type { Case } from './case.js';
import * as kernels from './usual-runs.kernel.js';

const list = (length: number, at: (index: number) => number): number[] =>
  Array.from({ length }, (_, index) => at(index));
const data = (length: number) => list(length, (i) => ((i * 37) % 101) + 1);
const clamp = (x: number, low: number, high: number) => Math.min(Math.max(x, low), high);

interface Memory {
  get(buffer: number, index: number): number;
  add(index: number, amount: number): void;
}

/** The last buffer is written, and starts as zeros. `thread` is the kernel in plain JavaScript. */
function gridCase(
  name: string,
  kernel: AnyKernel,
  threads: number[],
  lengths: number[],
  values: number[],
  thread: (x: number, y: number, memory: Memory) => void,
): Case {
  const last = lengths.length - 1;
  const buffers = lengths.map((length, k) => (k < last ? data(length) : list(length, () => 0)));
  const right = [...buffers[last]];
  const memory: Memory = {
    get: (buffer, index) => buffers[buffer][index] ?? 0,
    add: (index, amount) => void (index in right && (right[index] += amount)),
  };
  for (let y = 0; y < (threads[1] ?? 1); y++) for (let x = 0; x < threads[0]; x++) thread(x, y, memory);
  const args = [...buffers.map((each) => ({ buffer: i32, data: each })), ...values.map((value) => ({ value }))];
  return {
    name: `${kernel.name}, ${name}`,
    kernel,
    launch: { threads: threads as unknown as Extent },
    args,
    expect: { [last]: right },
  };
}

const blur = (name: string, threads: number[], lengths: number[], w: number, h: number) =>
  gridCase(name, kernels.blursClamped, threads, lengths, [w, h], (x, y, { get, add }) => {
    if (x >= w || y >= h) return;
    for (const dy of [-1, 0, 1])
      for (const dx of [-1, 0, 1])
        add(y * w + x, get(0, clamp(y + dy, 0, h - 1) * w + clamp(x + dx, 0, w - 1)) * (dx + 3 * dy + 5));
  });

const inside = (name: string, w: number, h: number, margin: number) =>
  gridCase(name, kernels.blursInside, [w, h], [w * h, w * h], [w, h, margin], (x, y, { get, add }) => {
    const i = y * w + x;
    if (x >= 1 && y >= margin && x < w - 1 && y < h - 1) add(i, get(0, i - w) + 2 * get(0, i + w) + 3 * get(0, i + 1));
  });

const wrap = (name: string, shift: number) =>
  gridCase(name, kernels.wrapsAround, [9, 6], [54, 54], [9, shift], (x, y, { get, add }) =>
    add(y * 9 + x, get(0, y * 9 + ((x + shift + 9) % 9))),
  );

const product = (name: string, rows: number, inner: number, columns: number, shortBy = 0) =>
  gridCase(
    name,
    kernels.multiplies,
    [columns + 3, rows + 2],
    [rows * inner, inner * columns - shortBy, rows * columns],
    [rows, inner, columns],
    (x, y, { get, add }) => {
      for (let k = 0; y < rows && x < columns && k < inner; k++)
        add(y * columns + x, get(0, y * inner + k) * get(1, k * columns + x));
    },
  );

const strided = (name: string, threads: number, length: number, stride: number, offset: number) =>
  gridCase(name, kernels.strides, [threads], [length, threads], [stride, offset], (x, _, { get, add }) =>
    add(x, get(0, (Math.imul(x, stride) + offset) | 0) + 1),
  );

const stretch = (name: string, first: number, last: number, step: number) =>
  gridCase(name, kernels.sumsStretches, [20], [64, 40], [first, last, step], (x, _, { get, add }) => {
    let [sum, k] = [0, first + x];
    for (; k <= last; k += step) if (k % 5 !== 3) sum = (sum * 3 + get(0, k & 63)) & 0xffff;
    add(2 * x, sum);
    add(2 * x + 1, k);
  });

const byWorkgroup = (name: string, n: number, length: number): Case => ({
  ...gridCase(name, kernels.sumsByWorkgroup, [n, 3], [length, 3], [n], (x, y, { get, add }) =>
    add(y, get(0, y * n + x)),
  ),
  launch: { workgroups: 3 },
});

function tally(name: string, length: number): Case {
  const keys = list(1300, (i) => (i % 9 === 0 ? length + (i % 4) - 2 : i % 13 === 0 ? -1 : (i * i) % 40));
  const times = (key: number) => (key === 7 ? 0 : keys.filter((each) => each === key).length);
  return {
    name: `tallies, ${name}`,
    kernel: kernels.tallies,
    launch: { threads: keys.length },
    args: [
      { buffer: i32, data: keys },
      { buffer: i32, data: list(length, (i) => i) },
      { buffer: f32, length },
    ],
    expect: { 1: list(length, (key) => key - 2 * times(key)), 2: list(length, (key) => times(key) / 2) },
  };
}

function texels(shift: number): Case {
  const [w, h, source] = [7, 10, data(70)];
  const right = list(w * h, (i) => {
    const [x, y] = [i % w, Math.floor(i / w)];
    return source[clamp(y + shift, 0, h - 1) * w + clamp(x + shift, 0, w - 1)] + 1000 * (source[i + shift * w] ?? 0);
  });
  return {
    kernel: kernels.addsTexels,
    launch: { threads: [w, h] },
    args: [{ image: 'r32sint', size: [w, h], data: source }, { image: 'r32sint', size: [w, h] }, { value: shift }],
    expect: { 1: right },
  };
}

const STARTS = list(22, (row) => (row * (row - 1)) / 2);
const halvings = (value: number): number => (value <= 1 || value === 11 ? 0 : 1 + halvings(value >> 1));

/** Every float on the way is exact. */
function coordinates(name: string, scale: number, by: number, n: number): Case {
  const saturated = (x: number, low: number, high: number) => clamp(Math.trunc(x), low, high) || 0;
  const right = list(5, (id) => id * scale).flatMap((x) => {
    const cells = list(n, (k) => (Math.floor(x * by ** k) & 1023) + (Math.floor(x - k * by) & 1023));
    const [grown, shrunk] = [x * by ** n, x / by].map((value) => saturated(value, -(2 ** 31), 2 ** 31 - 1));
    return [cells.reduce((a, b) => a ^ b, 0), grown, shrunk, saturated(x, 0, 2 ** 32 - 1) >>> 1];
  });
  return {
    name: `convertsCoordinates, ${name}`,
    kernel: kernels.convertsCoordinates,
    launch: { threads: 5 },
    args: [{ buffer: i32, length: 20 }, ...[scale, by, n].map((value) => ({ value }))],
    expect: { 0: right },
  };
}

function clamped(most: number): Case {
  const values = [0, 2.5, -2.5, 300, -300, 2 ** 31, -(2 ** 40), 2 ** 100];
  const right = values.map((x) => Math.round(clamp(x, -most, most)) ^ Math.min(4 * clamp(x, 0, most), 2 ** 31 - 1));
  return {
    name: `convertsClamped, to ${most}`,
    kernel: kernels.convertsClamped,
    launch: { threads: values.length },
    args: [{ buffer: f32, data: values }, { buffer: i32, length: values.length }, { value: most }],
    expect: { 1: right },
  };
}

/** Lists of every length up to 13, and ones that are backwards, or start before the buffers, or end after either. */
function lists(): Case {
  const ranges = [
    ...list(14, (k) => k).map((k) => [3, 3 + k]),
    [9, 2],
    [-6, 7],
    [-9, -2],
    [20, 33],
    [25, 47],
    [50, 55],
  ];
  const [values, weights] = [data(40), data(30).reverse()];
  const right = ranges.flatMap(([start, end]) => {
    const counted = list(Math.max(0, end - start), (k) => start + k).filter((k) => (values[k] ?? 0) % 7 !== 3);
    return [counted.reduce((sum, k) => sum + (values[k] ?? 0) * (weights[k] ?? 0) + 1, 0), Math.max(start, end)];
  });
  return {
    kernel: kernels.walksLists,
    launch: { threads: ranges.length },
    args: [
      ...[ranges.flat(), values, weights].map((each) => ({ buffer: i32, data: each })),
      { buffer: i32, length: right.length },
    ],
    expect: { 3: right },
  };
}

const descent = (name: string, length: number) =>
  gridCase(name, kernels.descends, [110], [length, 110], [], (x, _, { get, add }) => {
    const leaf = (node: number, end: number): number =>
      node < end ? leaf(2 * node + Number(x >= get(0, node)), end) : node;
    add(x, 100 * leaf(1, 16) + leaf(1, 11));
  });

function halves(name: string, [w, h]: number[], [columns, rows]: number[]): Case {
  const source = data(w * h);
  const at = (x: number, y: number) => (x < w && y < h ? source[y * w + x] : 0);
  const halved = (x: number, y: number) => (x < 5 && y < 6 ? at(2 * x, 2 * y) + 1000 * at(2 * x + 1, 2 * y + 1) : 0);
  return {
    name: `halvesTexels, ${name}`,
    kernel: kernels.halvesTexels,
    launch: { threads: [5, 6] },
    args: [
      { image: 'r32sint', size: [w, h], data: source },
      { image: 'r32sint', size: [columns, rows] },
    ],
    expect: { 1: list(columns * rows, (i) => halved(i % columns, Math.floor(i / columns))) },
  };
}

const enlarged = (name: string, threads: number[], w: number, h: number) =>
  gridCase(name, kernels.enlarges, threads, [w * h, w * h + 9], [w, h, 3], (x, y, { get, add }) => {
    if (x < w && y < h) add(y * w + x, get(0, Math.floor(y / 3) * w + Math.floor(x / 3)));
  });

export default [
  lists(),
  gridCase('every third', kernels.skipsWhileFilling, [20], [23, 20], [], (x, _, { get, add }) => {
    for (const k of [0, 2, 3]) if (get(0, x + k) % 3 !== 0) add(x, (k + 1) * get(0, x + k));
  }),
  descent('a whole tree', 16),
  descent('a tree one short', 15),
  halves('an exact fit', [10, 12], [5, 6]),
  halves('a source one column short', [9, 12], [5, 6]),
  halves('a source one row short', [10, 11], [5, 6]),
  halves('a small destination', [10, 12], [5, 5]),
  enlarged('a launch past the grid', [130, 20], 101, 18),
  enlarged('a launch short of the grid', [33, 5], 70, 9),
  enlarged('less than a tile', [7, 1], 7, 1),
  clamped(255),
  clamped(2 ** 33),
  coordinates('small ones', 2.75, -2, 5),
  coordinates('negative ones', -2.75, 2, 5),
  coordinates('huge ones', 2 ** 30, 1, 0),
  coordinates('ones that grow huge', 1.25, 4, 17),
  coordinates('huge quotients', 3, 2 ** -30, 0),
  blur('odd sizes', [37, 19], [703, 703], 37, 19),
  blur('a launch past the grid', [45, 33], [703, 703], 37, 19),
  blur('a launch short of the grid', [20, 6], [703, 703], 37, 19),
  blur('fewer rows than a tile', [37, 3], [111, 111], 37, 3),
  blur('an input one short', [37, 19], [702, 703], 37, 19),
  blur('an output one short', [37, 19], [703, 702], 37, 19),
  inside('a margin of 1', 35, 22, 1),
  inside('a margin past the first tile', 35, 22, 6),
  inside('no margin', 35, 22, 0),
  inside('a negative margin', 35, 22, -3),
  inside('no row left', 35, 22, 30),
  wrap('forwards', 4),
  wrap('to the furthest back', -9),
  wrap('to a negative remainder', -12),
  gridCase('at every edge', kernels.skipsTheOutside, [33, 7], [231, 231], [33, 7], (x, y, { get, add }) => {
    const rows = [-2, -1, 0, 1, 2].map((d) => y + d).filter((row) => row >= 0 && row < 7);
    add(y * 33 + x, rows.length * (y === 0 || x === 32 ? 1 : rows.reduce((sum, row) => sum + get(0, row * 33 + x), 0)));
  }),
  product('odd sizes', 19, 21, 131),
  product('fewer iterations than a batch', 5, 3, 6),
  product('a matrix one short', 6, 9, 7, 1),
  gridCase('odd sizes', kernels.transposes, [9, 70], [630, 630], [9, 70], (x, y, { get, add }) =>
    add(x * 70 + y, get(0, y * 9 + x)),
  ),
  strided('to the last element', 1100, 2200, 2, 1),
  strided('one past the end', 1100, 2200, 2, 2),
  strided('one before the start', 50, 100, 2, -1),
  strided('backwards', 50, 100, -2, 99),
  strided('with an index that wraps into range', 5, 10, 2 ** 30 + 1, 3),
  strided('from an empty buffer', 5, 0, 0, 0),
  {
    kernel: kernels.readsWhatItWrote,
    launch: { threads: 1100 },
    args: [{ buffer: i32, data: list(2200, (i) => i) }, { value: 1090 }],
    expect: { 0: list(2200, (i) => (i < 4 || i >= 2180 ? i : i % 2 ? 2 * i + 4 : i + 5)) },
  },
  stretch('by ones', -3, 25, 1),
  stretch('by sevens', 0, 130, 7),
  stretch('not at all', 5, 0, 1),
  stretch('over more than half of all i32', -(2 ** 31), 2 ** 31 - 2 ** 28, 2 ** 27),
  {
    kernel: kernels.sumsRows,
    launch: { threads: 21 },
    args: [
      { buffer: u32, data: STARTS },
      { buffer: i32, data: data(200) },
      { buffer: i32, length: 21 },
    ],
    expect: {
      2: list(21, (row) =>
        data(200)
          .slice(STARTS[row], STARTS[row + 1])
          .reduce((a, b) => a + b, 0),
      ),
    },
  },
  {
    kernel: kernels.movesItsBound,
    launch: { threads: 2 },
    args: [{ buffer: i32, data: [20, 0, 9, 0] }],
    expect: { 0: [10, 45, 4, 10] },
  },
  {
    kernel: kernels.countsHalvings,
    launch: { threads: 400 },
    args: [
      { buffer: i32, data: list(400, (i) => i) },
      { buffer: i32, length: 400 },
    ],
    expect: { 1: list(400, halvings) },
  },
  byWorkgroup('uneven rows', 700, 2100),
  byWorkgroup('rows shorter than the workgroup', 70, 210),
  byWorkgroup('a last row cut short', 700, 1500),
  tally('into a short buffer', 30),
  tally('into the longest that is copied', 1024),
  tally('into a long buffer', 1025),
  ...[9, 2 ** 30 + 1].map((scale) => ({
    name: `scalesToFloat, by ${scale}`,
    kernel: kernels.scalesToFloat,
    launch: { threads: 6 },
    args: [{ buffer: f32, length: 12 }, { value: scale }],
    expect: { 0: list(12, (i) => (i % 2 ? 0 : ((i / 2) * (scale - 1)) / 4)) },
  })),
  texels(2),
  texels(-3),
] satisfies Case[];
