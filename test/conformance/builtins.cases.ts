import {
  countOneBits,
  createRandom,
  dot,
  f32,
  firstLeadingBit,
  i32,
  mat4x4f,
  randomFloat,
  randomU32,
  u32,
  vec2f,
  vec2i,
  vec2u,
  vec3f,
  vec3i,
  vec3u,
  vec4f,
  vec4i,
  vec4u,
} from 'typekernel';
import * as k from './builtins.kernel.js';
import type { Case } from './case.js';
import { mapCase } from './map-case.js';

const random = createRandom(7);
const times = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));
const signedUnit = () => f32(randomFloat(random) * 1.9 - 0.95);
const anyFloat = (maxExponent: number) => f32(signedUnit() * 2 ** Math.round(signedUnit() * maxExponent));
const pairsOf = (values: number[]) => values.flatMap((a) => values.map((b) => [f32(a), f32(b)] as const));
const triplesOf = (values: number[]) => values.map((x, n) => [x, values.at(n - 1)!, values.at(n - 3)!] as const);

const HALVES = [
  0, 0.5, -0.5, 1.5, -1.5, 2.5, -2.5, 0.49999997, -0.50000006, 1, -1, 8388607.5, 3.3, -7.7, 1e-6, 2049, 65519,
];
const WORDS = [
  0,
  1,
  2,
  3,
  7,
  41,
  255,
  2 ** 31 - 1,
  2 ** 31,
  2 ** 31 + 1,
  2 ** 32 - 7,
  2 ** 32 - 2,
  2 ** 32 - 1,
  0x00f0f000,
];
const words = [...WORDS, ...times(50, () => randomU32(random) >>> (randomU32(random) & 15))];
const FIELDS = [
  [0, 0],
  [0, 32],
  [0, 40],
  [31, 1],
  [32, 1],
  [40, 4],
  [4, 0],
  [20, 20],
  [3, 2 ** 32 - 1],
];
const fields = words.map((_, n) => FIELDS[n] ?? [randomU32(random) & 31, randomU32(random) & 15]);
const units = times(64, () => vec2f(signedUnit(), signedUnit()));
const wordPairs = WORDS.flatMap((a) => WORDS.map((b) => [a, b] as const));

function integerCase(kernel: Case['kernel'], vector: typeof vec3i, results: any, scalar: typeof i32): Case {
  const data = triplesOf(words).map((parts) => vector(...parts));
  const total = (v: vec3i) => vector(dot(v, v.yzx) + firstLeadingBit(v).x + countOneBits(v.y)).x;
  return {
    kernel,
    launch: { threads: data.length },
    args: [
      { buffer: vector, data },
      { buffer: vec2u, data: fields },
      { buffer: results, length: data.length },
      { buffer: scalar, length: data.length },
    ],
    expect: { 2: data.map((v, n) => k.integers(v, v.yzx, vec2u(fields[n][0], fields[n][1]))), 3: data.map(total) },
  };
}

function divisionCase(kernel: Case['kernel'], pair: typeof vec2i, four: typeof vec4i): Case {
  const data = wordPairs.map((parts) => pair(...parts));
  // An integer vector wraps its parts, which turns a division by zero into 0.
  const scalars = data.map(({ x, y }) => four(x / y, Math.floor(x / y), Math.ceil(x / y), x % y));
  const vectors = data.map(({ x, y }) => four(x / y, y / x, x % y, y % x));
  return {
    kernel,
    launch: { threads: data.length },
    args: [
      { buffer: pair, data },
      { buffer: four, length: data.length },
      { buffer: four, length: data.length },
    ],
    expect: { 1: scalars, 2: vectors },
  };
}

const points = [...pairsOf([0, 1, -1, 3, -4, 1e-25, 1e25]), ...times(64, () => [anyFloat(4), anyFloat(4)] as const)];
const vectorsOf = (pairs: (readonly [number, number])[]) => pairs.map((parts) => vec2f(...parts));
const power = ({ x, y }: vec2f) => x ** y;

export default [
  mapCase(
    k.exactFloatFunctions,
    vec3f,
    triplesOf(HALVES.map(f32)).map((parts) => vec3f(...parts)),
    k.ExactFloats,
    k.exactFloats,
  ),
  mapCase(
    k.floatPartFunctions,
    vec2f,
    vectorsOf(pairsOf([0, 1, -2.75, 0.99999994, 1e-30, 3e38])),
    k.FloatParts,
    k.floatParts,
  ),
  mapCase(k.trigonometricFunctions, vec2f, units, k.RoughFloats, k.roughFloats, 1e-3),
  mapCase(k.closeFloatFunctions, vec2f, units, k.CloseFloats, k.closeFloats, 1e-5),
  mapCase(
    k.geometricFunctions,
    mat4x4f,
    times(32, () => (mat4x4f as any)(...times(16, signedUnit))),
    k.Geometry,
    k.geometry,
    1e-5,
  ),

  mapCase(
    k.mathOfAnySize,
    f32,
    [0, 1, -8, 27, Math.PI, Math.PI / 4, -Math.PI / 2, 1e6, 3.4e38].map(f32).concat(
      times(100, () => anyFloat(10)),
      times(300, () => anyFloat(130)),
    ),
    k.Angles,
    k.angles,
    2e-6,
  ),
  mapCase(
    k.mathNearZero,
    f32,
    [...times(100, signedUnit), ...times(60, (n) => f32(signedUnit() * 2 ** -n))],
    k.NearZero,
    k.nearZero,
    4e-6,
  ),
  {
    kernel: k.mathOfTwo,
    launch: { threads: points.length },
    args: [
      { buffer: vec2f, data: points },
      { buffer: f32, length: points.length },
      { buffer: f32, length: points.length },
    ],
    expect: { 1: points.map(([x, y]) => Math.atan2(y, x)), 2: points.map(([x, y]) => Math.hypot(x, y)) },
    tolerance: 1e-6,
  },
  mapCase(
    k.powers,
    vec2f,
    [0, 1, -1, 2, -3, 7, 10].flatMap((x) => [0, 1, 2, 3, 7].map((y) => vec2f(x, y))),
    f32,
    power,
  ),
  mapCase(
    k.powers,
    vec2f,
    vectorsOf([
      [0, 0.5],
      [0, 100],
      [-1, 101],
      [-1, 1e10],
      [-1.0625, 65],
      [-2, -3],
      [10, -5],
      [2.5, 1.5],
      [9, -0.5],
      [1.125, 64],
    ]),
    f32,
    power,
    1e-5,
  ),
  mapCase(
    k.wholeLogarithms,
    vec2f,
    times(11, (n) => vec2f(10 ** n, 2 ** (n * 9 - 20))),
    vec2f,
    (_, n) => [n, n * 9 - 20],
  ),

  mapCase(
    k.remainders,
    vec2f,
    vectorsOf([
      ...pairsOf([41, -41, 82, 1, 0.1, 256, -5.5, 3e38, 1e-25]),
      ...times(200, () => [anyFloat(30), anyFloat(30)] as const),
    ]),
    vec3f,
    ({ x, y }) => [x % y, x % y, y % x],
  ),
  mapCase(
    k.convertFloats,
    f32,
    [0.9, -0.9, -1.5, 2 ** 31, -(2 ** 31), 2147483520, 3e9, -3e9, 4294967040, 2 ** 32, 1e30, Infinity, -Infinity]
      .map(f32)
      .concat(times(100, () => anyFloat(60))),
    k.Conversions,
    k.conversions,
  ),
  divisionCase(k.divideSigned, vec2i, vec4i),
  divisionCase(k.divideUnsigned, vec2u as any, vec4u as any),

  integerCase(k.signedFunctions, vec3i, k.Signed, i32),
  integerCase(k.unsignedFunctions, vec3u as any, k.Unsigned, u32 as any),
  // Multiples of 1/128 stay exact when they are scaled, so a half is a half on every target.
  mapCase(
    k.packing,
    vec4f,
    times(81, (n) => vec4f(n * 4 - 160, 64 - n, n * 3 + 1, -n).div(128)),
    k.Packed,
    k.packed,
  ),
  mapCase(k.unpacking, u32, [...words, 0x80808080, 0x7f7f7f7f, 0x80008001, 0x03ff0400], k.Unpacked, k.unpacked, 1e-6),
] satisfies Case[];
