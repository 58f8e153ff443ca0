// The working numbers of Math's functions: 64 bits and any exponent, with no infinity or NaN. Each operation cuts its
// result off, which the 11 bits beyond a double's absorb. So the functions can be written as their textbook formulas.
import type { i32 } from '../scalars.js';
import { vec2u, vec4u } from '../vectors.js';
import { f64FromI32 } from './conversions.js';
import { reciprocalOf } from './division.js';
import { sqrtF64 } from './double-arithmetic.js';
import { BIAS, roundScaled, signOf, storedParts } from './double-parts.js';
import { multiply128, shift128, subtract128 } from './integers-128.js';
import {
  add64,
  carryOf,
  isZero64,
  leadingZeros64,
  lessU64,
  multiplyHigh,
  shiftLeftModulo64,
  shiftRightModulo64,
  shiftRightU64,
  subtract64,
  u64FromU32,
} from './integers.js';

/** `bits · 2 ** (exponent - 63)`. The top bit is set, unless the number is zero. */
export interface Extended {
  /** The sign bit, in its place. */
  readonly sign: i32;
  readonly exponent: i32;
  readonly bits: vec2u;
}

export const MINUS = 1 << 31;
/** Below that of any other number. */
const ZERO_EXPONENT = -100000;

export function constant(high: number, low: number, exponent: i32): Extended {
  return { sign: 0, exponent, bits: vec2u(low, high) };
}

export const UNIT: Extended = constant(0x80000000, 0, 0);

/** Shifts the leading bit to the top. */
export function normalised(sign: i32, exponent: i32, bits: vec2u): Extended {
  const zeros = leadingZeros64(bits);
  return {
    sign,
    exponent: zeros === 64 ? ZERO_EXPONENT : (exponent - zeros) | 0,
    bits: shiftLeftModulo64(bits, zeros),
  };
}

/** An infinity counts as 2¹⁰²⁴. */
export function extend(a: vec2u): Extended {
  const { significand, exponent } = storedParts(a);
  return normalised(signOf(a), exponent - BIAS + 11, significand);
}

export function extendInteger(a: i32): Extended {
  return extend(f64FromI32(a));
}

export function toDouble(a: Extended): vec2u {
  return roundScaled(a.sign, a.bits, a.exponent - 63);
}

export function signed(a: Extended, sign: i32): Extended {
  return { sign, exponent: a.exponent, bits: a.bits };
}

/** `a · 2 ** power`. */
export function scaled(a: Extended, power: i32): Extended {
  return { sign: a.sign, exponent: a.exponent + power, bits: a.bits };
}

/** Compares sizes, whatever the signs. */
export function isSmaller(a: Extended, b: Extended): boolean {
  return a.exponent === b.exponent ? lessU64(a.bits, b.bits) : a.exponent < b.exponent;
}

export function plus(a: Extended, b: Extended): Extended {
  const swaps = isSmaller(a, b);
  const { sign, exponent, bits } = swaps ? b : a;
  const aligned = shiftRightU64(swaps ? a.bits : b.bits, (exponent - Math.min(a.exponent, b.exponent)) >>> 0);
  if (a.sign !== b.sign) return normalised(sign, exponent, subtract64(bits, aligned));
  const sum = add64(bits, aligned);
  const carry = carryOf(bits.y, aligned.y, sum.y);
  const kept = shiftRightModulo64(sum, carry);
  return { sign, exponent: (exponent + carry) | 0, bits: vec2u(kept.x, kept.y | (carry << 31)) };
}

export function minus(a: Extended, b: Extended): Extended {
  return plus(a, signed(b, b.sign ^ MINUS));
}

/** Exact if the product has no more than 64 bits. */
export function times(a: Extended, b: Extended): Extended {
  const product = multiply128(vec4u(a.bits, 0, 0), vec4u(b.bits, 0, 0));
  const carry = product.w >>> 31;
  return {
    sign: a.sign ^ b.sign,
    exponent: isZero64(product.zw) ? ZERO_EXPONENT : (a.exponent + b.exponent + carry) | 0,
    bits: carry === 0 ? shift128(product, 1).zw : product.zw,
  };
}

/** Long division, in three digits of 21 bits. The divisor is not zero. */
export function over(a: Extended, b: Extended): Extended {
  const doubles = lessU64(a.bits, b.bits);
  const reciprocal = reciprocalOf(b.bits.y);
  let rest = vec4u(a.bits, 0, 0);
  if (doubles) rest = shift128(rest, 1);
  let quotient = vec2u(0, 0);
  for (let k = 0; k < 3; k++) {
    const digit = multiplyHigh(shift128(rest, -33).x, reciprocal) >>> 9;
    quotient = add64(shiftLeftModulo64(quotient, 21), u64FromU32(digit));
    rest = subtract128(shift128(rest, 21), multiply128(vec4u(digit, 0, 0, 0), vec4u(b.bits, 0, 0)));
  }
  return normalised(a.sign ^ b.sign, a.exponent - b.exponent - (doubles ? 1 : 0), quotient);
}

/** The root of the size: a double's, and then one step of Heron's method. */
export function root(a: Extended): Extended {
  const size = signed(a, 0);
  if (isZero64(a.bits)) return size;
  const half = a.exponent >> 1;
  const guess = scaled(extend(sqrtF64(toDouble(scaled(size, -2 * half)))), half);
  return scaled(plus(guess, over(size, guess)), -1);
}
