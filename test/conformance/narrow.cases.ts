import { f16, f32, i16, i32, i8, u16, u8 } from 'typekernel';
import type { Case } from './case.js';
import { mapCase } from './map-case.js';
import * as k from './narrow.kernel.js';

const upTo = (length: number) => Array.from({ length }, (_, i) => i);
const BYTES = Uint8Array.from(upTo(8203), (i) => i * 37 + (i >> 8));
const SIGNED = new Int8Array(BYTES.buffer, 0, 45);
const SHORTS = Uint16Array.from(upTo(45), (i) => i * 1777);
const toU8 = (x: number) => x & 255;
const toI8 = (x: number) => (x << 24) >> 24;
const toI16 = (x: number) => (x << 16) >> 16;

const FLOATS = [-40000, -128.9, -0.5, 1.9, 127.5, 255.9, 300, 70000, NaN];
const limited = (x: number, least: number, most: number) => Math.min(Math.max(x, least), most) | 0;

const PIXELS = upTo(11).map((i) => ({ r: BYTES[i], g: BYTES[i + 20], b: SIGNED[i] }));
const SWAPPED = PIXELS.map(({ r, g, b }) => ({ r: toU8(g + 200), g: toU8(r * 3), b: toI8(b - 100) }));
const UNITS = upTo(5).map((i) => ({
  team: 250 + i,
  colour: PIXELS[i],
  at: [i, -9, 0.5],
  health: 9000 * i - 20000,
  alive: i > 2,
  items: [...BYTES.subarray(i, i + 5)],
}));
const LINES = upTo(3).map((i) => ({ text: [...BYTES.subarray(i, i + 70)], length: 33 * i }));
const ROWS = [
  { flag: 7, pair: [-1, 2], price: 0.1, token: { kind: 'run', length: 200, value: -3 }, tint: [1, 2, 3], last: 255 },
  {
    flag: undefined,
    pair: [3, 4],
    price: 1e10,
    token: { kind: 'jump', distance: 40000 },
    tint: [0.5, 0, -1],
    last: 200,
  },
];
const WIDE = upTo(5).map((n) => Object.fromEntries([...'abcdefghij'].map((name, k) => [name, 20 * n + k + 30])));
const TILE = [300, -1, 127, 128, 255, 256, -129, 5];

const shading = (width: number, height: number, threads: [number, number]): Case => ({
  name: `shades, ${width} wide`,
  kernel: k.shades,
  launch: { threads },
  args: [{ buffer: u8, data: BYTES.slice(0, 120) }, { buffer: u8, length: 120 }, { value: width }, { value: height }],
  expect: { 1: upTo(120).map((i) => (i < width * height ? toU8(BYTES[i] + Math.floor(i / width)) : 0)) },
});

function interleaving(pitch: number, width: number, height: number): Case {
  const right = BYTES.slice(0, 101);
  for (const y of upTo(height)) for (let x = 0; x < width; x += 3) right[50 + y * pitch - x] += 10 * y + x;
  return {
    name: `interleavesRows, ${pitch} apart`,
    kernel: k.interleavesRows,
    launch: { threads: [width, height] },
    args: [{ buffer: u8, data: BYTES.slice(0, 101) }, { value: pitch }, { value: 50 }],
    expect: { 0: right },
  };
}

function turning(width: number, height: number): Case {
  const length = width * height;
  const at = (i: number, y: number) => BYTES[y * width + Math.floor(i / height)];
  return {
    name: `turns, ${height} high`,
    kernel: k.turns,
    launch: { threads: [width + 2, height + 5] },
    args: [
      { buffer: u8, data: BYTES.slice(0, length) },
      { buffer: u8, length },
      { buffer: i16, length },
      { value: width },
      { value: height },
    ],
    expect: {
      1: upTo(length).map((i) => at(i, i % height)),
      2: upTo(length).map((i) => 0 - at(i, height - 1 - (i % height))),
    },
  };
}

function stretches(size: number, pitch: number): Case {
  const right = BYTES.slice(0, 21 * pitch);
  for (const x of upTo(21)) for (const n of upTo(Math.min(size, x + 2))) right[x * pitch + n] += right[x * pitch] + n;
  return {
    name: `fillsStretches, ${pitch} apart`,
    kernel: k.fillsStretches,
    launch: { threads: 21 },
    args: [{ buffer: u8, data: BYTES.slice(0, 21 * pitch) }, { value: size }, { value: pitch }],
    expect: { 0: right },
  };
}

function mirroring(width: number): Case {
  const rows = BYTES.slice(0, 3 * width).map((byte, i) => byte + (i % width));
  return {
    name: `mirrorsRows, ${width} wide`,
    kernel: k.mirrorsRows,
    launch: { workgroups: 3 },
    args: [{ buffer: u8, data: BYTES.slice(0, 3 * width) }, { buffer: i16, length: 3 * width }, { value: width }],
    expect: { 0: rows, 1: upTo(3 * width).map((i) => 0 - rows[i + width - 1 - 2 * (i % width)]) },
  };
}

/** With fewer rows than `height`, its slices do not follow each other. */
function splitting(width: number, height: number, rows: number): Case {
  const length = width * height * 6;
  const from = upTo(length).map((i) => (Math.floor(i / width) % height < rows ? BYTES[i] : 0));
  return {
    name: `splitsVolume, ${rows} rows of ${height}`,
    kernel: k.splitsVolume,
    launch: { threads: [width + 2, rows, 6] },
    args: [
      { buffer: u8, data: BYTES.slice(0, length) },
      { buffer: u8, length },
      { buffer: i16, length },
      { value: width },
      { value: height },
    ],
    expect: { 1: from.map((byte) => byte & 15), 2: from.map((byte) => 0 - byte) },
  };
}

export default [
  splitting(67, 5, 5),
  splitting(67, 5, 4),
  stretches(7, 8),
  stretches(3, 3),
  mirroring(20),
  mirroring(13),
  {
    kernel: k.centresTiles,
    launch: { workgroups: 3 },
    args: [{ buffer: u8, data: BYTES.slice(0, 24) }, { buffer: f16, length: 24 }, { value: 21 }],
    expect: {
      0: upTo(24).map((i) => toU8(BYTES[i] - (i < 21 ? BYTES[i & ~7] : 0))),
      1: upTo(24).map((i) => (i < 21 ? BYTES[i ^ 7] / 4 : 0)),
    },
  },
  mapCase(k.mapBytes, u8, [...BYTES], u8, (x) => toU8(x * 3 + 1)),
  {
    name: 'mapBytes, over a short input and a longer output',
    kernel: k.mapBytes,
    launch: { threads: [14, 2] },
    args: [
      { buffer: u8, data: BYTES.slice(0, 9) },
      { buffer: u8, data: BYTES.slice(0, 19) },
    ],
    expect: { 1: upTo(19).map((i) => (i < 9 ? toU8(BYTES[i] * 3 + 1) : i < 14 ? 1 : BYTES[i])) },
  },
  {
    kernel: k.everyWidth,
    launch: { threads: 64 },
    args: [
      { buffer: i8, data: SIGNED },
      { buffer: u16, data: SHORTS },
      { buffer: i16, length: 45 },
      { buffer: i8, data: SIGNED },
      { value: 45 },
    ],
    expect: {
      1: SHORTS.map((x) => x + 40000),
      2: Int16Array.from(SIGNED, (x, i) => x * 300 - SHORTS[i]),
      3: SIGNED.map((x, i) =>
        ((SHORTS[i] + 40000) & 65535) > 30000 ? (SIGNED[i + 1] ?? 0) + (SIGNED[i - 1] ?? 0) : x,
      ),
    },
  },
  {
    kernel: k.saturates,
    launch: { threads: FLOATS.length },
    args: [
      { buffer: f32, data: FLOATS },
      { buffer: i32, length: 4 * FLOATS.length },
    ],
    expect: {
      1: FLOATS.flatMap((x) => [
        limited(x, 0, 255),
        limited(x, -128, 127),
        limited(x, 0, 65535),
        limited(x, -32768, 32767),
      ]),
    },
  },
  {
    kernel: k.reverses,
    launch: { threads: 45 },
    args: [
      { buffer: i16, data: Int16Array.from(SHORTS) },
      { buffer: u8, length: 45 },
      { buffer: i16, length: 45 },
    ],
    expect: { 1: Uint8Array.from(SHORTS).reverse(), 2: Int16Array.from(SHORTS, (x) => x + toU8(x)).reverse() },
  },
  {
    kernel: k.marks,
    launch: { threads: 500 },
    args: [{ buffer: u8, data: upTo(11).map(() => 200) }],
    expect: { 0: upTo(11).map((i) => ([0, 1, 3, 4, 5, 9].includes(i) ? 7 : 200)) },
  },
  turning(5, 72),
  turning(9, 7),
  interleaving(1, 20, 3),
  interleaving(-1, 1, 9),
  interleaving(-7, 7, 6),
  shading(2, 31, [8, 32]),
  shading(12, 9, [12, 9]),
  shading(23, 5, [32, 8]),
  {
    kernel: k.spreads,
    launch: { threads: 21 },
    args: [
      { buffer: u8, data: BYTES.slice(0, 21) },
      { buffer: u8, length: 63 },
      { buffer: u8, data: BYTES.slice(0, 42) },
    ],
    expect: {
      1: upTo(63).map((i) => toU8(BYTES[Math.floor(i / 3)] + (i % 3))),
      2: upTo(42).map((i) => (i % 2 ? toU8(~BYTES[i >> 1]) : BYTES[i])),
    },
  },
  {
    kernel: k.sumsRows,
    launch: { threads: 7 },
    args: [{ buffer: i8, data: new Int8Array(BYTES.buffer, 0, 7 * 37) }, { buffer: i16, length: 7 }, { value: 37 }],
    expect: {
      1: upTo(7).map((row) => toI16(upTo(37).reduce((sum, i) => sum + toI8(BYTES[37 * row + i]) * SIGNED[i], 0))),
    },
  },
  {
    kernel: k.smooths,
    launch: { threads: 16 },
    args: [
      { buffer: i8, data: SIGNED.slice(0, 15) },
      { buffer: u16, data: SHORTS.slice(0, 44) },
      { buffer: i32, length: 16 },
    ],
    expect: {
      2: upTo(16).map((i) => {
        const short = (k: number) => (3 * i + k < 44 ? SHORTS[3 * i + k] : 0);
        const sum = upTo(6).reduce((sum, k) => sum + (SIGNED.subarray(0, 15)[i + k - 2] ?? 0) * (k + 3), 0);
        return sum + short(0) - 2 * short(2) + short(i > 3 ? -9 : 1) + short(1);
      }),
    },
  },
  {
    kernel: k.swaps,
    launch: { threads: 11 },
    args: [{ buffer: k.Rgb, data: PIXELS }, { buffer: k.Rgb, length: 11 }, { value: { r: 200, g: 3, b: -100 } }],
    expect: { 0: SWAPPED, 1: SWAPPED.toReversed() },
  },
  {
    kernel: k.fights,
    launch: { threads: 5 },
    args: [{ buffer: k.Unit, data: UNITS }, { buffer: k.Unit, length: 5 }, { value: UNITS[4] }],
    expect: {
      0: UNITS.map((unit, i) => {
        const health = toI16(unit.health - UNITS[4].items[i] * 200 - UNITS[4].colour.b);
        const item = toU8(unit.items[i] + unit.team);
        return {
          ...unit,
          health,
          items: unit.items.with(i, item),
          colour: { ...unit.colour, g: item },
          alive: health > -9,
        };
      }),
      1: UNITS,
    },
  },
  {
    kernel: k.sharesWord,
    launch: { threads: 40 },
    args: [{ buffer: k.Tally, data: upTo(20).map((i) => ({ low: i, high: 99, least: 5 })) }],
    expect: { 0: upTo(20).map((i) => ({ low: toU8(i + 250), high: 2 * i + 1, least: -2 * i - 1 })) },
  },
  {
    kernel: k.mixesKinds,
    launch: { threads: 2 },
    args: [{ buffer: k.Row, data: ROWS }, { value: ROWS[1] }],
    expect: {
      0: [
        {
          ...ROWS[0],
          flag: undefined,
          pair: [-1, toI8(-600)],
          price: 0.1 + (255 + 1e10),
          token: ROWS[1].token,
          tint: [1.5, 2, 2],
        },
        {
          ...ROWS[1],
          flag: 44,
          pair: [3, 64],
          price: 2e10 + 200,
          token: { kind: 'run', length: 44, value: -56 },
          tint: [1, 0, -2],
        },
      ],
    },
  },
  {
    kernel: k.mergesColumns,
    launch: { threads: 5 },
    args: [{ buffer: k.Wide, data: WIDE, inColumns: true }],
    expect: {
      0: WIDE.map((row) => {
        const a = toU8(row.a + row.b + row.c);
        return { ...row, a, d: toU8(row.e + row.f), g: toI8(row.h + row.i), j: row.j + a };
      }),
    },
  },
  mapCase(k.shiftsLines, k.Line, LINES, k.Line, ({ text, length }) => ({ text: text.with(length, 255), length })),
  {
    kernel: k.recolours,
    launch: { threads: 11 },
    args: [{ buffer: k.Rgb, data: PIXELS, inColumns: true }],
    expect: { 0: PIXELS.map(({ r, g }) => ({ r: toU8(r + g), g, b: toI8(-r - g) })) },
  },
  {
    kernel: k.mirrorsTile,
    launch: { workgroups: 1 },
    args: [{ buffer: i32, data: TILE }],
    expect: { 0: TILE.toReversed().map((x) => toI8(x) * 1000 + toU8(x) - 56 + toI8(TILE[0])) },
  },
  {
    kernel: k.fillsLargeTile,
    launch: { workgroups: 1 },
    args: [{ buffer: i32, data: TILE }],
    expect: { 0: upTo(8).map((i) => toU8(TILE[8 - i] ?? 0)) },
  },
  {
    kernel: k.sizedTile,
    launch: { workgroups: 1 },
    args: [{ value: 7 }, { buffer: i32, data: TILE }],
    expect: { 1: upTo(8).map((i) => (i > 0 ? toI8(TILE[7 - i]) : 0)) },
  },
  mapCase(k.looksUp, u16, [0, 1, 2, 40, 299, 65535], i16, (key) =>
    key < 300 ? toU8(key * 7) * ((key % 3) - 1) + 0 : 0,
  ),
] satisfies Case[];
