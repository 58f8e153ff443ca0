import { f32, i16, i32, u8, vec2f, type AnyKernel, type DataType } from 'typekernel';
import * as kernels from './bounded.kernel.js';
import type { Case } from './case.js';
import { mapCase } from './map-case.js';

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

const operands = [
  0,
  0.25,
  0.99999994,
  1,
  2,
  2.5,
  19.5,
  63.999996,
  64,
  100_001,
  2 ** 23 + 1,
  2 ** 24 + 2,
  3e9,
  1e30,
].flatMap((x) => [f32(x), f32(-x)]);

const shortForms: Case = {
  kernel: kernels.shortForms,
  launch: { threads: operands.length },
  args: [
    { buffer: f32, data: operands },
    { buffer: f32, length: 5 * operands.length },
  ],
  expect: {
    1: operands.flatMap((x) => [
      x % 1,
      x % 64,
      Math.sin(x) * 2 + Math.cos(x),
      Math.abs(x) <= 20 ? 3 ** x : 0,
      x < -2 ? -2 : x <= 0.25 ? 4 * x : 1 / x,
    ]),
  },
  tolerance: 1e-5,
};

const fewTurns = (span: number): Case => ({
  ...rows(kernels.fewTurns, f32, [span], (x, y) =>
    y === 0
      ? Math.sin(x * 0.84375) + 2 * Math.cos(x * 0.84375)
      : Math.sin((x & 63) * 4 ** (-(x % span) / span)) + Math.log((x + 1) / 256),
  ),
  tolerance: 2e-4,
});

const far = [
  -(2 ** 40),
  -(2 ** 32),
  -(2 ** 22) - 1,
  -4.5,
  -0.5,
  0,
  1.5,
  3.5,
  4,
  2 ** 20 + 1,
  2 ** 22 + 3,
  2 ** 30,
  2 ** 32,
  2 ** 38,
];
const places = [...far.flatMap((x) => far.map((y) => [x, y])), [-(2 ** 22) + 1, 2 ** 20], [2 ** 23 + 5, -(2 ** 21)]];

function looksUp(n: number): Case {
  const grid = Array.from({ length: 16 }, (_, k) => 10 + k);
  const at = (index: number): number => grid[index] ?? 0;
  const right = places.flatMap((place) => {
    const [x, y] = place.map(Math.floor);
    const near = [0, 1, 2, 3].filter((k) => Math.abs(k - x) <= 1).reduce((sum, k) => sum + grid[5 * k], 0);
    return [
      at(y * 4 + x),
      (between(x, 0, n - 1) + 1) | 0,
      x >= 0 && x < n && y >= 0 && y < n ? at(y * 4 + x) : 0,
      near,
      x < -4 || x > n || y > n ? 0 : at(y * 4 + x + 4),
    ];
  });
  return {
    name: `looksUp(${n})`,
    kernel: kernels.looksUp,
    launch: { threads: places.length },
    args: [
      { buffer: vec2f, data: places },
      { buffer: i32, data: grid },
      { buffer: i32, length: right.length },
      { value: n },
    ],
    expect: { 2: right },
  };
}

const marches = (stride: number): Case => ({
  name: `marchesRay(${stride})`,
  kernel: kernels.marchesRay,
  launch: { threads: 5 },
  args: [{ buffer: i32, length: 5 }, { value: stride }],
  expect: {
    0: [0, 1, 2, 3, 4].map((x) =>
      [0, 1, 2, 3, 4, 5, 6, 7].reduce((cells, k) => (cells === 9 ? 9 : cells ^ Math.floor(0.625 + k * stride * x)), 0),
    ),
  },
});

function amplifies(gain: number): Case {
  const bytes = Array.from({ length: 256 }, (_, k) => k);
  const shorts = bytes.map((k) => (k % 2 ? 257 * k - 32768 : 5 * k - 125));
  const whole = bytes.flatMap((byte, k) => [
    Math.round(byte * gain),
    Math.floor((byte - 128) * gain),
    shorts[k] * gain,
    Math.round((byte * shorts[k]) / 250),
  ]);
  const shown = bytes.flatMap((byte, k) => [byte * gain, (byte + shorts[k]) / 6]);
  return {
    name: `amplifies(${gain})`,
    kernel: kernels.amplifies,
    launch: { threads: bytes.length },
    args: [
      { buffer: u8, data: bytes },
      { buffer: i16, data: shorts },
      { buffer: i32, length: whole.length },
      { buffer: u8, length: shown.length },
      { value: gain },
    ],
    expect: { 2: [...Int32Array.from(whole)], 3: [...Uint8ClampedArray.from(shown)] },
  };
}

function tones(gain: number, bias: number): Case {
  const bytes = Array.from({ length: 256 }, (_, k) => k);
  const right = bytes.flatMap((byte) => [
    Math.min(200, Math.round(byte * gain)),
    between(Math.round((byte - 128) * gain), 0, 255),
    Math.max(-9, Math.round((byte - 128) * gain)),
    Math.round(byte + bias),
  ]);
  return {
    name: `tones(${gain}, ${bias})`,
    kernel: kernels.tones,
    launch: { threads: bytes.length },
    args: [{ buffer: u8, data: bytes }, { buffer: i16, length: right.length }, { value: gain }, { value: bias }],
    expect: { 1: [...Int16Array.from(right)] },
  };
}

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
  shortForms,
  mapCase(kernels.wholePowers, f32, [0, -0, 1, 2, 3, 7, 10], f32, (exponent) => 10 ** exponent),
  fewTurns(8),
  fewTurns(-8),
  looksUp(4),
  looksUp(2 ** 31 - 1),
  looksUp(-(2 ** 31)),
  marches(-1.25),
  marches(1000.25),
  ...[0.5, -1.25, 2 ** 12, 2 ** 15, 2 ** 25].map(amplifies),
  tones(0.5, 0.5),
  tones(1.25, 0.5 - 2 ** -16),
  tones(-0.5, 0),
  tones(0.25, -100.5),
  rounds(9),
  rounds(2 ** 24 + 1),
] satisfies Case[];
