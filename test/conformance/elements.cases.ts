import { i32 } from 'typekernel';
import type { Case } from './case.js';
import * as kernels from './elements.kernel.js';
import { mapCase } from './map-case.js';

const list = <T>(length: number, at: (index: number) => T): T[] => Array.from({ length }, (_, index) => at(index));
const ints = (data: number[]) => ({ buffer: i32, data });
const zeros = (length: number) => ({ buffer: i32, length });

const QUADS = list(4, (i) => ({ a: i, b: 10 + i, c: 20 + i, d: 30 + i }));
const quads = { buffer: kernels.Quad, data: QUADS };
const quadsWith = (change: (quad: kernels.Quad, i: number) => object) =>
  QUADS.map((quad, i) => ({ ...quad, ...change(quad, i) }));

const MOTES = list(10, (age) => ({ pos: [1, 2, age], spin: [4, 5], age, marks: [6, 7, 8], mass: 0.5 }));
const motesAfter = MOTES.map((mote) => {
  const { age } = mote;
  if (age === 1) return mote;
  const stopped = age >= 2 && age <= 4;
  const marks = mote.marks.map((mark, k) => (k === age - 5 ? 77 : stopped && k >= age - 2 ? mark : -mark));
  return { ...mote, mass: 1.5, marks, pos: stopped ? mote.pos : [4, 5, 1.5] };
});

// Past two workgroups of four threads an invocation, so that whole and partial invocations both occur.
const MANY = 2500;

function sumCase(name: string, threads: number, aLength: number, bLength: number, sumLength: number): Case {
  const [a, b] = [list(aLength, (i) => i + 1), list(bLength, (i) => 10_000 * i)];
  const right = list(sumLength, (i) => (i < threads ? (a[i] ?? 0) + (b[i + 1] ?? 0) : 0));
  return {
    name,
    kernel: kernels.addsUnequalLengths,
    launch: { threads },
    args: [ints(a), ints(b), zeros(sumLength)],
    expect: { 2: right },
  };
}

export default [
  {
    kernel: kernels.leavesEarly,
    launch: { threads: 12 },
    args: [{ buffer: kernels.Mote, data: MOTES }],
    expect: { 0: motesAfter },
  },
  {
    kernel: kernels.missingElementStaysZero,
    launch: { threads: 6 },
    args: [quads, zeros(6)],
    expect: { 0: quadsWith(() => ({ b: 5 })), 1: [26, 27, 28, 29, 1, 1] },
  },
  {
    kernel: kernels.storesCopyBack,
    launch: { threads: 4 },
    args: [quads],
    expect: { 0: quadsWith(({ a, c }) => ({ c: a > 1 ? -1 : c })) },
  },
  {
    kernel: kernels.crossesFields,
    launch: { threads: 4 },
    args: [quads],
    expect: { 0: quadsWith(({ a, b }) => ({ a: b, b: a })) },
  },
  {
    kernel: kernels.restoresField,
    launch: { threads: 5 },
    args: [quads, zeros(5)],
    expect: { 0: QUADS, 1: [9, 9, 9, 9, 0] },
  },
  {
    kernel: kernels.takesFromAnother,
    launch: { threads: 4 },
    args: [{ buffer: kernels.Quad, data: [{ a: 1, b: 2, c: 3, d: 4 }] }, quads],
    expect: { 1: quadsWith((_, i) => ({ b: i === 0 ? 2 : 0 })) },
  },
  {
    kernel: kernels.rowsShareAnElement,
    launch: { threads: [4, 2] },
    args: [quads],
    expect: { 0: quadsWith(() => ({ a: -1, b: -2 })) },
  },
  {
    kernel: kernels.neighboursShareAnElement,
    launch: { threads: 4 },
    args: [quads],
    expect: { 0: quadsWith(({ b }, i) => ({ a: -1, b: i === 0 ? b : -2 })) },
  },
  sumCase('fewerThreads', MANY, 3000, 3000, 3000),
  sumCase('shortFirstInput', MANY, 1100, 3000, MANY),
  sumCase('inputEndsWithAWorkgroup', MANY, MANY, 2048, MANY),
  sumCase('shortOutput', MANY, MANY, MANY, 1800),
  sumCase('emptyInput', MANY, 0, MANY, MANY),
  {
    kernel: kernels.guardedChain,
    launch: { threads: MANY },
    args: [{ value: 1900 }, ints(list(MANY, () => 1)), zeros(MANY)],
    expect: {
      1: list(MANY, (i) => (i < 1900 ? i + 1 : 1)),
      2: list(MANY, (i) => (i < 1900 ? 2 * (i + 1) + Number((i + 1) % 3 !== 0) : 0)),
    },
  },
  {
    kernel: kernels.wrappedInBranch,
    launch: { threads: MANY },
    args: [{ value: 100 }, ints(list(700, (i) => i + 1)), zeros(MANY)],
    expect: { 2: list(MANY, (i) => (i >= 100 && i < 2200 ? Math.floor((i - 100) / 3) + 1 : 0)) },
  },
  {
    // Keys 5 and -1 are out of range, and the threads past the keys read key 0.
    kernel: kernels.countsEachThreadOnce,
    launch: { threads: [MANY, 2] },
    args: [ints(list(2100, (i) => (i % 7) - 1)), zeros(5)],
    expect: { 1: [1400, 600, 600, 600, 600] },
  },
  {
    kernel: kernels.tallGrid,
    launch: { threads: [35, 70] },
    args: [{ value: 40 }, ints(list(2600, (i) => i)), ints(list(3000, () => 1))],
    expect: {
      2: list(3000, (at) =>
        at % 40 < 35 && at < 2800 ? 1 + (at >= 40 && at < 2640 ? at - 40 : 0) + Math.floor(at / 40) : 1,
      ),
    },
  },
  mapCase(
    kernels.throughVector,
    i32,
    list(MANY, (i) => 2 * i),
    i32,
    (x, i) => (i === 7 ? 0 : x + i),
  ),
  {
    kernel: kernels.movesNarrowRows,
    launch: { threads: 6 },
    args: [
      { buffer: kernels.Triple, data: list(5, (a) => ({ a, marks: [10, 20] })) },
      { buffer: kernels.Disc, data: list(5, (size) => ({ size, at: [1, 2], hits: 7 })) },
    ],
    expect: {
      0: list(5, (a) => ({ a, marks: a & 1 ? [10, 20 + a] : [10 + a, 20] })),
      1: list(5, (size) => ({ size, at: [1, 22 + (size & 1 ? size : 0)], hits: size > 2 ? 8 : 7 })),
    },
  },
] satisfies Case[];
