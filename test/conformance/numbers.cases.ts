import { f32, i32, u16, u32, vec2f, vec2i, vec2u, type DataType } from 'typekernel';
import type { Case } from './case.js';
import * as k from './numbers.kernel.js';

const signed = [-(2 ** 31), -2147483647, -16777217, -7, -1, 0, 1, 2, 33, 16777217, 2 ** 31 - 1];
const unsigned = [0, 1, 3, 16777217, 2 ** 31 - 1, 2 ** 31, 4000000001, 2 ** 32 - 1];
const floats = [0, -0.75, 1.5, -7.25, 16777216, 2 ** 31, -3e9, 3e9, 2 ** 32, 6e9, -1e20].map(Math.fround);
const ROWS = signed.flatMap((s, a) => unsigned.map((u, b) => [s, u, floats[(a + b * 3) % floats.length]] as const));

function caseOf(
  kernel: Case['kernel'],
  rules: k.Rule[],
  type: DataType<any>,
  stored: (x: number) => number,
  tolerance?: number,
  rows = ROWS,
): Case {
  return {
    kernel,
    launch: { threads: rows.length },
    args: [
      ...[i32, u32, f32].map((buffer, column) => ({ buffer, data: rows.map((row) => row[column]) })),
      { buffer: type, length: rows.length * rules.length },
    ],
    expect: { 3: rows.flatMap((row) => rules.map((rule) => stored(rule(...row)))) },
    tolerance,
  };
}

const byWholes = ROWS.map(([s, u], row) => [s, u, [1, 10, 60, 7, 86_400][row % 5]] as const);
const byFractions = [0.5, 2.5, -4].map((x) => [-1001, 77, x] as const);

const times = [1_700_000_001, -1_999_999_999, 16_777_217, 5];

function byArgument(data: number[], step: number): Case {
  const out = new Int32Array(5 * data.length);
  data.forEach((_, i) => k.withNumber(Int32Array.from(data), out, i, step));
  return {
    kernel: k.byArgument,
    launch: { threads: data.length },
    args: [{ buffer: i32, data }, { buffer: i32, length: out.length }, { value: step }],
    expect: { 1: [...out] },
  };
}

/** Of every size and either sign. */
const spread = (length: number, seed: number) =>
  Int32Array.from({ length }, (_, i) => Math.imul(i + 1, seed) >> (i % 23) || 1);

function byArguments(data: Uint32Array, period: number, start: number): Case {
  const out = new Uint32Array(8 * data.length);
  data.forEach((_, i) => k.withWholeNumbers(data, out, i, period, start));
  return {
    kernel: k.byArguments,
    launch: { threads: data.length },
    args: [{ buffer: u32, data }, { buffer: u32, length: out.length }, { value: period }, { value: start }],
    expect: { 1: out },
  };
}

function products(length: number): Case {
  const [a, b] = [spread(length, 0x9e3779b1), Uint32Array.from(spread(length, 0x85ebca6b).reverse())];
  const [shorts, out] = [Uint16Array.from(a, (x) => ~x), new Int32Array(11 * length)];
  a.forEach((_, i) => k.withProducts(a, b, shorts, out, i));
  return {
    kernel: k.products,
    launch: { threads: length },
    args: [
      { buffer: i32, data: a },
      { buffer: u32, data: b },
      { buffer: u16, data: shorts },
      { buffer: i32, length: out.length },
    ],
    expect: { 3: out },
  };
}

const edges = [...floats, 2 ** 31 - 128, -(2 ** 31), 2 ** 30, NaN, Infinity, -Infinity];
const pairs = edges.flatMap((x) => edges.map((y) => [x, y]));
const saturated = (low: number, high: number) =>
  pairs.map((pair) => pair.map((x) => Math.min(Math.max(Math.trunc(x), low), high) || 0));

export default [
  caseOf(k.byValue, k.byValueRules, i32, (x) => x | 0),
  caseOf(k.width, k.widthRules, u32, (x) => x >>> 0),
  caseOf(k.inference, k.inferenceRules, f32, (x) => x, 1e-4),
  caseOf(k.byFloat, k.byFloatRules, i32, (x) => x | 0, undefined, [...byWholes, ...byFractions]),
  ...[60, 7].map((step) => byArgument(times, step)),
  byArgument([-1001], 2.5),
  ...[
    [1, 3],
    [2, -1000],
    [-3600, 16_000_001],
    [3e9, 5],
  ].map(([period, start]) => byArguments(Uint32Array.from(spread(100, 0x9e3779b1)), period, start)),
  byArguments(Uint32Array.of(7, 1001, 50_000), 2.5, 0.5),
  products(500),
  {
    kernel: k.saturatedVectors,
    launch: { threads: pairs.length },
    args: [{ buffer: vec2f, data: pairs }, ...[vec2i, vec2u].map((buffer) => ({ buffer, length: pairs.length }))],
    expect: { 1: saturated(-(2 ** 31), 2 ** 31 - 1), 2: saturated(0, 2 ** 32 - 1) },
  },
] satisfies Case[];
