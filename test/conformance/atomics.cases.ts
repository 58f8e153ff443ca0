import { f32, i32, u32, type AnyKernel } from 'typekernel';
import * as k from './atomics.kernel.js';
import type { Case } from './case.js';

const CELLS = [0, 5, -3, 2 ** 31 - 1, -(2 ** 31), 77, -1, 1234];
const OPERANDS = [3, -9, -3, 1, -1, 1234, 0, 2 ** 31 - 1];

function everyOperation(name: string, kernel: AnyKernel, type: typeof i32 | typeof u32): Case {
  const wrap = (x: number) => (type === u32 ? x >>> 0 : x | 0);
  const [cells, operands] = [CELLS.map(wrap), OPERANDS.map(wrap)];
  const right = operands.flatMap((x, at) => {
    const steps: ((cell: number) => number)[] = [
      (cell) => cell,
      (cell) => cell + x,
      (cell) => cell - 7,
      (cell) => Math.max(cell, x),
      (cell) => cell ^ 0x5a5a,
      (cell) => Math.min(cell, x),
      (cell) => cell | 0x1100,
      (cell) => cell & 0x7ffffff3,
      () => x,
      (cell) => (cell === 1234 ? 5 : cell),
      (cell) => (cell === x ? 6 : cell),
    ];
    return steps.reduce((seen, step) => [...seen, wrap(step(seen.at(-1)!))], [cells[at]]);
  });
  const args = [
    { buffer: type, data: cells },
    { buffer: type, data: operands },
    { buffer: type, length: right.length },
  ];
  return { name, kernel, launch: { threads: cells.length }, args, expect: { 2: right } };
}

const FLOATS = [0, -7.5, 10, 0.125];
const EIGHTHS = Array.from({ length: 32 }, (_, i) => (((i * 37) % 23) - 9) / 8);
const ones = (length: number) => new Array(length).fill(1);

function appendsInLoops(threads: number): Case {
  const counts = [0, 40];
  const found = new Array(100).fill(0);
  for (let x = 0; x < threads; x++)
    for (let step = 0; step < x % 4; step++)
      if (x % 7 !== 3 && (x + step) % 3 !== 0) found[step === 1 ? 50 + counts[1]-- : counts[0]++]++;
  const args = [
    { buffer: u32, data: [0, 40] },
    { buffer: u32, length: 50 },
    { buffer: u32, length: 100 },
  ];
  return { kernel: k.appendsInLoops, launch: { threads }, args, expect: { 0: counts, 2: found } };
}

function rareTickets(state: number, side: number): number {
  let [drawn, ticket] = [0, 0];
  for (let row = 0; row < side; row++) {
    for (let column = 0; column < side; column++) {
      state = (state * 37 + row) % 1009;
      if (state % 41 === 1) break;
      if (state % 67 === 0) drawn += state * ticket++;
      else if (state === 500) return 1009 * drawn + state;
    }
  }
  return 1009 * drawn + state;
}

const KEYS = Array.from({ length: 90 }, (_, i) => (i * i + 3 * (i >> 2)) % 23);
const TIMES = Array.from({ length: 23 }, (_, key) => KEYS.filter((each) => each === key).length);

export default [
  everyOperation('signedInBuffer', k.signedInBuffer, i32),
  everyOperation('unsignedInBuffer', k.unsignedInBuffer, u32),
  everyOperation('inSharedStructs', k.inSharedStructs, i32),
  {
    kernel: k.floatResults,
    launch: { threads: FLOATS.length },
    args: [
      { buffer: f32, data: FLOATS },
      { buffer: f32, length: 6 * FLOATS.length },
    ],
    expect: {
      1: FLOATS.flatMap((x) => {
        const raised = Math.max(x + 1.5, -2);
        return [x, x + 1.5, raised, raised - 0.25, Math.min(raised - 0.25, 3), -8];
      }),
    },
  },
  {
    kernel: k.tickets,
    launch: { workgroups: 5 },
    args: [
      { buffer: u32, length: 1 },
      { buffer: u32, length: 160 },
      { buffer: u32, length: 160 },
    ],
    expect: { 0: [160], 1: ones(160), 2: ones(160) },
  },
  {
    kernel: k.exchangeLoop,
    launch: { threads: 100 },
    args: [{ buffer: u32, data: [1] }],
    expect: { 0: [ones(100).reduce((product, _, i) => Math.imul(product, 2 * i + 1) >>> 0, 1)] },
  },
  {
    kernel: k.sharedFloats,
    launch: { workgroups: 2 },
    args: [
      { buffer: f32, data: EIGHTHS },
      { buffer: f32, length: 6 },
    ],
    expect: {
      1: [EIGHTHS.slice(0, 16), EIGHTHS.slice(16)].flatMap((part) => [
        part.reduce((a, b) => a + b),
        Math.min(0, ...part),
        Math.max(0, ...part),
      ]),
    },
  },
  {
    kernel: k.resultOutOfRange,
    launch: { threads: 4 },
    args: [
      { buffer: i32, data: [4, 5] },
      { buffer: i32, data: [9, 9, 9, 9] },
    ],
    expect: { 0: [14, 15], 1: [0, 4, 5, 0] },
  },
  appendsInLoops(60),
  {
    kernel: k.rareTickets,
    launch: { threads: 12 },
    args: [{ value: 15 }, { buffer: i32, length: 12 }, { buffer: i32, length: 12 }],
    expect: { 2: Array.from({ length: 12 }, (_, x) => rareTickets(x, 15)) },
  },
  {
    kernel: k.hashInserts,
    launch: { threads: KEYS.length },
    args: [
      { buffer: i32, data: KEYS },
      { buffer: i32, data: new Array(32).fill(-1) },
      { buffer: u32, length: 32 },
      { buffer: u32, length: 23 },
      { buffer: u32, length: 23 },
    ],
    expect: { 3: TIMES, 4: TIMES.map(Math.sign) },
  },
  {
    kernel: k.contended,
    launch: { threads: 96 },
    args: [
      { buffer: u32, data: [1, 0xff, 0xfff, 0, 2, 20, 0] },
      { buffer: f32, length: 2 },
      { buffer: u32, length: 8 },
    ],
    expect: { 1: [12, 12], 2: [1, 24, 12, 64, 1, 1, 1, 48 * 47] },
  },
] satisfies Case[];
