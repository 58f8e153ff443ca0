// What JavaScript gives for each operation of wide-library.kernel.ts.
import { bitcastToF32, bitcastToU32, i32, u32, vec2u, type AnyKernel } from 'typekernel';
import { roundToEven } from '../../runtime/lang/half.js';
import * as k from '../conformance/wide-library.kernel.js';
import { bitsOf, doubleOf, type Operands, type Pairs } from './operands.js';

type Right = (a: bigint, b: bigint) => bigint;

export interface Group {
  readonly name: string;
  readonly kernel: AnyKernel;
  readonly operations: Readonly<Record<string, (a: vec2u, b: vec2u) => vec2u>>;
  readonly right: Readonly<Record<string, Right>>;
  readonly operands: (source: Operands, count: number) => Pairs;
}

const signed = (a: bigint) => BigInt.asIntN(64, a);
const low = (a: bigint) => Number(BigInt.asUintN(32, a));
const words = (x: number, y = 0) => BigInt(x >>> 0) | (BigInt(y >>> 0) << 32n);
const clamp = (a: bigint, least: bigint, most: bigint) => (a < least ? least : a > most ? most : a);
const whole = (x: number) => (Number.isNaN(x) ? 0n : BigInt(Math.trunc(Math.min(Math.max(x, -1e30), 1e30))));
const isPlain = (bits: number) => ![0, 255].includes((bits >>> 23) & 255);

const ofDoubles =
  (operation: (a: number, b: number) => bigint | boolean): Right =>
  (a, b) =>
    BigInt(operation(doubleOf(a), doubleOf(b)));
const toDouble = (operation: (a: number, b: number) => number) => ofDoubles((a, b) => bitsOf(operation(a, b)));

const signedLong = (a: bigint) => BigInt.asIntN(128, a);
const mixed = (a: bigint) => a + 3n * (a >> 64n);
const long =
  (operation: Right): Right =>
  (a, b) =>
    mixed(operation(b | (a << 64n), a & 1n ? b | ((a & 2n ? a : b) << 64n) : b));

const pairOf = (a: bigint) => vec2u(low(a), low(a >> 32n));
const asJavaScript =
  (operation: Group['operations'][string]): Right =>
  (a, b) => {
    const { x, y } = operation(pairOf(a), pairOf(b));
    return bitsOf(doubleOf(words(x, y)));
  };

export const GROUPS: readonly Group[] = [
  {
    name: 'arithmetic on doubles',
    kernel: k.arithmetic,
    operations: k.ARITHMETIC,
    operands: (source, count) => source.doubles(count),
    right: {
      add: toDouble((a, b) => a + b),
      subtract: toDouble((a, b) => a - b),
      multiply: toDouble((a, b) => a * b),
      divide: toDouble((a, b) => a / b),
      remainder: toDouble((a, b) => a % b),
      sqrt: toDouble(Math.sqrt),
      min: toDouble(Math.min),
      max: toDouble(Math.max),
      negate: toDouble((a) => -a),
      abs: toDouble(Math.abs),
      sign: toDouble(Math.sign),
      floor: toDouble(Math.floor),
      ceil: toDouble(Math.ceil),
      trunc: toDouble(Math.trunc),
      round: toDouble(Math.round),
      roundEven: toDouble(roundToEven),
      fround: toDouble(Math.fround),
      fromF32: (a) => (isPlain(low(a >> 32n)) ? bitsOf(bitcastToF32(low(a >> 32n))) : 0n),
    },
  },
  {
    name: 'comparisons and conversions of doubles',
    kernel: k.ofDoubles,
    operations: k.OF_DOUBLES,
    operands: (source, count) => source.doubles(count),
    right: {
      equal: ofDoubles((a, b) => a === b),
      less: ofDoubles((a, b) => a < b),
      lessEqual: ofDoubles((a, b) => a <= b),
      isNaN: ofDoubles(Number.isNaN),
      isFinite: ofDoubles(Number.isFinite),
      isInteger: ofDoubles(Number.isInteger),
      isSafeInteger: ofDoubles(Number.isSafeInteger),
      isTruthy: ofDoubles(Boolean),
      toF32: ofDoubles((a) => words(bitcastToU32(a) & (isPlain(bitcastToU32(a)) ? -1 : 0x7f800000))),
      toInt32: ofDoubles((a) => words(a | 0)),
      toI32: ofDoubles((a) => words(i32(a))),
      toIndex: ofDoubles((a) => words(Number.isNaN(a) ? -1 : i32(a))),
      toU32: ofDoubles((a) => words(u32(a))),
      toI64: ofDoubles((a) => clamp(whole(a), -(2n ** 63n), 2n ** 63n - 1n)),
      toU64: ofDoubles((a) => clamp(whole(a), 0n, 2n ** 64n - 1n)),
      wrap: ofDoubles((a) => (Number.isFinite(a) ? BigInt(Math.trunc(a)) : 0n)),
    },
  },
  {
    name: 'integers',
    kernel: k.ofIntegers,
    operations: k.OF_INTEGERS,
    operands: (source, count) => source.integers(count),
    right: {
      add: (a, b) => a + b,
      subtract: (a, b) => a - b,
      negate: (a) => -a,
      multiply: (a, b) => a * b,
      multiplyHighU: (a, b) => (a * b) >> 64n,
      multiplyHighI: (a, b) => (signed(a) * signed(b)) >> 64n,
      divideU: (a, b) => b && a / b,
      divideI: (a, b) => b && signed(a) / signed(b),
      remainderU: (a, b) => b && a % b,
      remainderI: (a, b) => b && signed(a) % signed(b),
      divideByWordU: (a, b) => b && a / (b >> 32n || b),
      divideByWordI: (a, b) => BigInt.asIntN(32, b) && signed(a) / BigInt.asIntN(32, b),
      remainderByWordU: (a, b) => b && a % (b >> 32n || b),
      remainderByWordI: (a, b) => BigInt.asIntN(32, b) && signed(a) % BigInt.asIntN(32, b),
      power: (a, b) => a ** (b & 63n),
      bits: (a, b) => (a | b) ^ ~(a & b),
      equal: (a, b) => BigInt(a === b),
      lessU: (a, b) => BigInt(a < b),
      lessI: (a, b) => BigInt(signed(a) < signed(b)),
      shiftLeft: (a, b) => signed(a) << clamp(signed(b), -200n, 200n),
      shiftRightU: (a, b) => a >> b,
      asUintN: (a, b) => BigInt.asUintN(Math.min(low(b), 200), a),
      asIntN: (a, b) => BigInt.asIntN(Math.min(low(b), 200), a),
      saturateU: (a) => words(u32(Number(a)), i32(Number(a))),
      saturateI: (a) => words(u32(Number(signed(a))), i32(Number(signed(a)))),
      fromI32: (a) => BigInt.asIntN(32, a),
      doubleFromU32: (a) => bitsOf(low(a)),
      doubleFromI32: (a) => bitsOf(low(a) | 0),
      doubleFromU64: (a) => bitsOf(Number(a)),
      doubleFromI64: (a) => bitsOf(Number(signed(a))),
      singles: (a) => words(bitcastToU32(Number(a)), bitcastToU32(Number(signed(a)))),
    },
  },
  {
    name: 'integers of 128 bits',
    kernel: k.ofLongIntegers,
    operations: k.OF_LONG_INTEGERS,
    operands: (source, count) => source.integers(count),
    right: {
      add: long((a, b) => a + b),
      subtract: long((a, b) => a - b),
      multiply: long((a, b) => a * b),
      divideU: long((a, b) => b && a / b),
      divideI: long((a, b) => b && signedLong(a) / signedLong(b)),
      remainderU: long((a, b) => b && a % b),
      remainderI: long((a, b) => b && signedLong(a) % signedLong(b)),
      power: long((a, b) => a ** (b & 15n)),
      shiftU: long((a, b) => a << BigInt.asIntN(9, b)),
      shiftI: long((a, b) => signedLong(a) << BigInt.asIntN(9, b)),
      less: long((a, b) => BigInt(a < b) | (BigInt(signedLong(a) < signedLong(b)) << 64n)),
      toDoubles: long((a) => bitsOf(Number(a)) | (bitsOf(Number(signedLong(a))) << 64n)),
      fromDouble: (a) => mixed(BigInt(Math.trunc(doubleOf((a & ~(0x78n << 56n)) | (1n << 62n))))),
    },
  },
  {
    name: "Math's functions",
    kernel: k.functions,
    operations: k.FUNCTIONS,
    operands: (source, count) => source.arguments(count),
    // functions.test.ts compares these with Math's own.
    right: Object.fromEntries(Object.entries(k.FUNCTIONS).map(([name, operation]) => [name, asJavaScript(operation)])),
  },
];

export function rightResults({ operations, right }: Group, [a, b]: Pairs): BigUint64Array {
  const each = Object.keys(operations).map((name) => right[name]);
  const results = new BigUint64Array(a.length * each.length);
  for (let i = 0; i < a.length; i++)
    each.forEach((operation, n) => (results[i * each.length + n] = operation(a[i], b[i])));
  return results;
}
