// Every operation on the 64-bit types, as a user writes it. Run as plain JavaScript, each gives its own right answer.
import { f64, globalId, i32, i64, kernel, u32, u64 } from 'typekernel';

export type Operations<In, Out> = Record<string, (a: In, b: In) => Out>;

const bit = (holds: boolean, place: i32): i32 => (holds ? 1 << place : 0);

export const ARITHMETIC: Operations<f64, f64> = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  remainder: (a, b) => a % b,
  sqrt: (a) => Math.sqrt(a),
  // A driver must neither fuse nor regroup these.
  multiplyAdd: (a, b) => a * b + a,
  lostInSum: (a, b) => b - (a + b - a),
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, -Math.abs(b)),
};

export const ROUNDING: Operations<f64, f64> = {
  compare: (a, b) =>
    bit(a < b, 0) | bit(a <= b, 1) | bit(a > b, 2) | bit(a >= b, 3) | bit(a === b, 4) | bit(a !== b, 5),
  kind: (a) =>
    bit(Number.isNaN(a), 0) |
    bit(Number.isFinite(a), 1) |
    bit(Number.isInteger(a), 2) |
    bit(Number.isSafeInteger(a), 3),
  floor: (a) => Math.floor(a),
  ceil: (a) => Math.ceil(a),
  trunc: (a) => Math.trunc(a),
  round: (a) => Math.round(a),
  sign: (a) => Math.sign(a),
  fround: (a) => Math.fround(a),
  wrapped: (a, b) => f64(a | 0) + f64(b >>> 0),
  saturated: (a, b) => f64(i32(a)) + f64(u32(b)),
  toI64: (a) => Number(i64(a)),
  toU64: (a) => Number(u64(a)),
};

export const POWERS: Operations<f64, f64> = {
  exp: (a) => Math.exp(a),
  expm1: (a) => Math.expm1(a),
  log: (a) => Math.log(a),
  log2: (a) => Math.log2(a),
  log10: (a) => Math.log10(a),
  log1p: (a) => Math.log1p(a),
  pow: (a, b) => a ** b,
  cbrt: (a) => Math.cbrt(a),
  hypot: (a, b) => Math.hypot(a, b),
};

export const ANGLES: Operations<f64, f64> = {
  sin: (a) => Math.sin(a),
  cos: (a) => Math.cos(a),
  tan: (a) => Math.tan(a),
  asin: (a) => Math.asin(a),
  acos: (a) => Math.acos(a),
  atan: (a) => Math.atan(a),
  atan2: (a, b) => Math.atan2(a, b),
};

export const HYPERBOLIC: Operations<f64, f64> = {
  sinh: (a) => Math.sinh(a),
  cosh: (a) => Math.cosh(a),
  tanh: (a) => Math.tanh(a),
  asinh: (a) => Math.asinh(a),
  acosh: (a) => Math.acosh(a),
  atanh: (a) => Math.atanh(a),
};

/** The store wraps each result. */
function ofBigints<T extends bigint>(): Operations<T, bigint> {
  return {
    add: (a: T, b: T) => a + b,
    subtract: (a: T, b: T) => a - b,
    multiply: (a: T, b: T) => a * b,
    multiplyHigh: (a: T, b: T) => (a * b) >> 64n,
    divide: (a: T, b: T) => (b === 0n ? 0n : a / b),
    remainder: (a: T, b: T) => (b === 0n ? 0n : a % b),
    squareModulo: (a: T, b: T) => (b === 0n ? 0n : (a * a) % b),
    shiftLeft: (a: T, b: T) => a << (b % 70n),
    shiftRight: (a: T, b: T) => a >> (b & 127n),
    compare: (a: T, b: T) => BigInt(bit(a < b, 0) | bit(a >= b, 1) | bit(a === b, 2)),
    throughDouble: (a: T) => BigInt(Number(a)),
  };
}
export const UNSIGNED = ofBigints<u64>();
export const SIGNED = ofBigints<i64>();

function applying<T, Out>(operations: ((a: T, b: T) => Out)[]) {
  return kernel((a: readonly T[], b: readonly T[], results: T[]) => {
    const i = globalId.x;
    operations.forEach((operation, k) => {
      results[i * operations.length + k] = operation(a[i], b[i]) as unknown as T;
    });
  });
}

export const arithmetic = applying<f64, f64>(Object.values(ARITHMETIC));
export const rounding = applying<f64, f64>(Object.values(ROUNDING));
export const powers = applying<f64, f64>(Object.values(POWERS));
export const angles = applying<f64, f64>(Object.values(ANGLES));
export const hyperbolic = applying<f64, f64>(Object.values(HYPERBOLIC));
export const unsigned = applying<u64, bigint>(Object.values(UNSIGNED));
export const signed = applying<i64, bigint>(Object.values(SIGNED));
