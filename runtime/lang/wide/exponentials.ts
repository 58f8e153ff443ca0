// Math's powers, logarithms and hyperbolic functions on doubles.
import type { i32 } from '../scalars.js';
import { vec2u } from '../vectors.js';
import { toInt32F64 } from './conversions.js';
import { absF64, multiplyF64, sqrtF64 } from './double-arithmetic.js';
import { isFiniteF64, isNaNF64, isTruthyF64 } from './double-order.js';
import { HALF, INFINITE, isNegative, NOT_A_NUMBER, ONE, signOf, sizeOf } from './double-parts.js';
import { isIntegerF64 } from './double-rounding.js';
import {
  constant,
  extend,
  extendInteger,
  minus,
  MINUS,
  over,
  plus,
  root,
  scaled,
  signed,
  times,
  toDouble,
  UNIT,
  type Extended,
} from './extended.js';
import { equal64 } from './integers.js';
import { exponentialSeries, logarithmSeries } from './series.js';

const LN2: Extended = constant(0xb17217f7, 0xd1cf79ac, -1);
const LOG2E: Extended = constant(0xb8aa3b29, 0x5c17f0bc, 0);
/** 11 bits, so that its product with a double is exact. */
const LOG2E_START: Extended = constant(0xb8a00000, 0, 0);
const LOG2E_REST: Extended = constant(0xa3b295c1, 0x7f0bbbe8, -12);
const LOG10E: Extended = constant(0xde5bd8a9, 0x37287195, -2);
const THIRD: Extended = constant(0xaaaaaaaa, 0xaaaaaaab, -2);
const ROOT_OF_TWO = 0xb504f333;
/** The high word of a double. */
const TWO = 0x40000000;

/** The number `(1 + excess) · 2 ** whole`. */
interface Power {
  readonly whole: i32;
  readonly excess: Extended;
}

/** `2 ** (exact + rest)`. The parts come apart, since their sum would lose the bits that a large whole part pushes out. */
function powerOfTwo(exact: Extended, rest: Extended): Power {
  const sum = plus(exact, rest);
  // Far past the range of doubles.
  if (sum.exponent > 11) return { whole: sum.sign === 0 ? 4096 : -4096, excess: extendInteger(0) };
  const size = sum.exponent < -1 ? 0 : (((sum.bits.y >>> (30 - sum.exponent)) + 1) >>> 1) | 0;
  const whole = sum.sign === 0 ? size : -size;
  const r = times(plus(minus(exact, extendInteger(whole)), rest), LN2);
  return { whole, excess: times(r, exponentialSeries(r)) };
}

function valueOf({ whole, excess }: Power): Extended {
  return scaled(plus(UNIT, excess), whole);
}

function exponential(x: Extended): Power {
  return powerOfTwo(times(x, LOG2E_START), times(x, LOG2E_REST));
}

function exponentialMinusOne(x: Extended): Extended {
  const power = exponential(x);
  return power.whole === 0 ? power.excess : minus(valueOf(power), UNIT);
}

/** The number `whole · ln 2 + rest`. */
interface Logarithm {
  readonly whole: i32;
  readonly rest: Extended;
}

/** Of a positive `x`. `excess` is `x - 1`, which the caller may know to more bits than `x` holds. */
function logarithm(x: Extended, excess: Extended): Logarithm {
  const whole = x.exponent + (x.bits.y > ROOT_OF_TWO ? 1 : 0);
  const near = scaled(x, -whole);
  const s = over(whole === 0 ? excess : minus(near, UNIT), plus(near, UNIT));
  return { whole, rest: scaled(times(s, logarithmSeries(times(s, s))), 1) };
}

function logarithmOfSize(a: vec2u): Logarithm {
  const x = extend(absF64(a));
  return logarithm(x, minus(x, UNIT));
}

function natural({ whole, rest }: Logarithm): Extended {
  return plus(times(extendInteger(whole), LN2), rest);
}

function logOfOnePlus(excess: Extended): Extended {
  return natural(logarithm(plus(UNIT, excess), excess));
}

const isOrdinary = (a: vec2u): boolean => isFiniteF64(a) && isTruthyF64(a);
const isPositive = (a: vec2u): boolean => isOrdinary(a) && !isNegative(a);

/** The logarithm of what is not a positive, finite number. */
function edgeLogarithm(a: vec2u): vec2u {
  if (sizeOf(a) === 0) return vec2u(0, MINUS | INFINITE);
  return isNegative(a) ? vec2u(0, NOT_A_NUMBER) : a;
}

export function expF64(a: vec2u): vec2u {
  return isNaNF64(a) ? a : toDouble(valueOf(exponential(extend(a))));
}

export function expm1F64(a: vec2u): vec2u {
  return isTruthyF64(a) ? toDouble(exponentialMinusOne(extend(a))) : a;
}

export function logF64(a: vec2u): vec2u {
  return isPositive(a) ? toDouble(natural(logarithmOfSize(a))) : edgeLogarithm(a);
}

export function log2F64(a: vec2u): vec2u {
  if (!isPositive(a)) return edgeLogarithm(a);
  const { whole, rest } = logarithmOfSize(a);
  return toDouble(plus(extendInteger(whole), times(rest, LOG2E)));
}

export function log10F64(a: vec2u): vec2u {
  return isPositive(a) ? toDouble(times(natural(logarithmOfSize(a)), LOG10E)) : edgeLogarithm(a);
}

export function log1pF64(a: vec2u): vec2u {
  if (isNegative(a) && sizeOf(a) >= ONE) return vec2u(0, sizeOf(a) === ONE ? MINUS | INFINITE : NOT_A_NUMBER);
  return isOrdinary(a) ? toDouble(logOfOnePlus(extend(a))) : a;
}

export function powF64(base: vec2u, exponent: vec2u): vec2u {
  if (sizeOf(exponent) === 0) return vec2u(0, ONE);
  if (isNaNF64(base) || isNaNF64(exponent)) return vec2u(0, NOT_A_NUMBER);
  const isWhole = isIntegerF64(exponent);
  const isUndefined = isFiniteF64(exponent) ? !isWhole && isNegative(base) && isOrdinary(base) : sizeOf(base) === ONE;
  if (isUndefined) return vec2u(0, NOT_A_NUMBER);
  const sign = isWhole && (toInt32F64(exponent) & 1) !== 0 ? signOf(base) : 0;
  if (!isOrdinary(base)) return vec2u(0, (sizeOf(base) === 0) === isNegative(exponent) ? sign | INFINITE : sign);
  // These two are expected to agree with the operations that round correctly.
  if (equal64(exponent, vec2u(0, TWO))) return multiplyF64(base, base);
  if (equal64(exponent, vec2u(0, HALF))) return sqrtF64(base);

  const { whole, rest } = logarithmOfSize(base);
  const y = extend(exponent);
  return toDouble(signed(valueOf(powerOfTwo(times(y, extendInteger(whole)), times(y, times(rest, LOG2E)))), sign));
}

export function cbrtF64(a: vec2u): vec2u {
  if (!isOrdinary(a)) return a;
  const { whole, rest } = logarithmOfSize(a);
  const third = Math.trunc(whole / 3);
  const left = plus(extendInteger(whole - 3 * third), times(rest, LOG2E));
  return toDouble(signed(valueOf(powerOfTwo(extendInteger(third), times(left, THIRD))), signOf(a)));
}

export function hypotF64(a: vec2u, b: vec2u): vec2u {
  if (sizeOf(a) === INFINITE || sizeOf(b) === INFINITE) return vec2u(0, INFINITE);
  if (isNaNF64(a) || isNaNF64(b)) return vec2u(0, NOT_A_NUMBER);
  const x = extend(a);
  const y = extend(b);
  return toDouble(root(plus(times(x, x), times(y, y))));
}

export function sinhF64(a: vec2u): vec2u {
  if (isNaNF64(a)) return a;
  const excess = exponentialMinusOne(extend(absF64(a)));
  return toDouble(signed(scaled(plus(excess, over(excess, plus(excess, UNIT))), -1), signOf(a)));
}

export function coshF64(a: vec2u): vec2u {
  if (isNaNF64(a)) return a;
  const grown = valueOf(exponential(extend(a)));
  return toDouble(scaled(plus(grown, over(UNIT, grown)), -1));
}

export function tanhF64(a: vec2u): vec2u {
  if (isNaNF64(a)) return a;
  const excess = exponentialMinusOne(scaled(extend(absF64(a)), 1));
  return toDouble(signed(over(excess, plus(excess, scaled(UNIT, 1))), signOf(a)));
}

export function asinhF64(a: vec2u): vec2u {
  if (!isOrdinary(a)) return a;
  const x = extend(absF64(a));
  const square = times(x, x);
  return toDouble(signed(logOfOnePlus(plus(x, over(square, plus(UNIT, root(plus(UNIT, square)))))), signOf(a)));
}

export function acoshF64(a: vec2u): vec2u {
  if (isNegative(a) || sizeOf(a) < ONE) return vec2u(0, NOT_A_NUMBER);
  if (!isFiniteF64(a)) return a;
  const x = extend(a);
  const excess = minus(x, UNIT);
  return toDouble(logOfOnePlus(plus(excess, root(times(excess, plus(x, UNIT))))));
}

export function atanhF64(a: vec2u): vec2u {
  if (sizeOf(a) >= ONE) return vec2u(0, sizeOf(a) === ONE ? signOf(a) | INFINITE : NOT_A_NUMBER);
  const x = extend(absF64(a));
  return toDouble(signed(scaled(logOfOnePlus(over(scaled(x, 1), minus(UNIT, x))), -1), signOf(a)));
}
