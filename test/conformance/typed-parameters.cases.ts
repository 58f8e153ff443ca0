import { f32, i16, i32, i8, u16, u32, u64, u8 } from 'typekernel';
import type { Case } from './case.js';
import {
  brighten,
  brightens,
  convertAll,
  looksUp,
  lookUp,
  narrowArrays,
  storeNarrow,
  words,
} from './typed-parameters.kernel.js';

const floats = Float32Array.of(0.5, -7, 3, 2 ** 20, -100.25);
const [signed, unsigned] = [new Int32Array(5), new Uint32Array(5)];
floats.forEach((_, i) => convertAll(floats, signed, unsigned, i));

const edges = Float32Array.of(
  0.5,
  1.5,
  2.5,
  254.5,
  255.5,
  -0.75,
  -1.5,
  127,
  300.25,
  -129,
  70000.5,
  2 ** 23 + 3,
  NaN,
  Infinity,
  -Infinity,
);
const { length } = edges;
const narrow = [
  new Uint8Array(length),
  new Int8Array(length),
  new Uint16Array(length),
  new Int16Array(length),
  new Uint8ClampedArray(length),
] as const;
edges.forEach((x, i) => storeNarrow(x, i, ...narrow));

const pixels = Uint8ClampedArray.from({ length: 256 }, (_, i) => i);
const brighter = pixels.slice();
for (let i = 0; i < 64; i++) brighten(brighter, i, 1.5);

const [keys, bytes] = [BigUint64Array.of(3n, 7n, 200n, 2n ** 64n - 59n), Uint8Array.of(0, 3, 100, 200, 255)];
const found = new Float32Array(3 * bytes.length);
bytes.forEach((_, i) => lookUp(keys, bytes, found, i));

export default [
  {
    kernel: looksUp,
    launch: { threads: bytes.length },
    args: [
      { buffer: u64, data: keys },
      { buffer: u8, data: bytes },
      { buffer: f32, length: found.length },
    ],
    expect: { 2: found },
  },
  {
    kernel: narrowArrays,
    launch: { threads: length },
    args: [{ buffer: f32, data: edges }, ...[u8, i8, u16, i16, u8].map((buffer) => ({ buffer, length }))],
    expect: Object.fromEntries(narrow.map((array, k) => [k + 1, array])),
  },
  {
    kernel: brightens,
    launch: { threads: 64 },
    args: [{ buffer: u8, data: pixels }, { value: 1.5 }],
    expect: { 0: brighter },
  },
  {
    kernel: words,
    launch: { threads: 5 },
    args: [
      { buffer: f32, data: floats },
      { buffer: i32, length: 5 },
      { buffer: u32, length: 5 },
    ],
    expect: { 1: signed, 2: unsigned },
  },
] satisfies Case[];
