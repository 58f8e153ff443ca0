// A double is its IEEE bits in two words. These take one apart, and round one together.
import type { i32, u32 } from '../scalars.js';
import { vec2u } from '../vectors.js';
import { add64, leadingZeros64, shiftLeftModulo64, shiftRightModulo64 } from './integers.js';

// High words.
export const INFINITE = 0x7ff00000;
export const NOT_A_NUMBER = 0x7ff80000;
export const ONE = 0x3ff00000;
export const HALF = 0x3fe00000;
const HIDDEN_BIT = 0x100000;

/** The exponent field of 1. */
export const BIAS = 1023;
/** The exponent field from which the last bit is worth 1 or more. */
export const WHOLE = BIAS + 52;

/** The sign bit, in its place. */
export function signOf(a: vec2u): i32 {
  return a.y & (1 << 31);
}

export function isNegative(a: vec2u): boolean {
  return signOf(a) !== 0;
}

export function fieldOf(a: vec2u): i32 {
  return (a.y >>> 20) & 0x7ff;
}

/** One word that tells the kinds apart: 0 for a zero, `INFINITE` for an infinity, and more for a NaN. */
export function sizeOf(a: vec2u): i32 {
  return (a.y & 0x7fffffff) | Math.min(a.x, 1);
}

/** The 53 bits of a normal number. */
export function significandOf(a: vec2u): vec2u {
  return vec2u(a.x, (a.y & (HIDDEN_BIT - 1)) | HIDDEN_BIT);
}

/** The number `significand · 2 ** (exponent - WHOLE)`. */
export interface Parts {
  significand: vec2u;
  exponent: i32;
}

/** Of a finite number. A subnormal one has the exponent 1, and fewer than 53 bits. */
export function storedParts(a: vec2u): Parts {
  const exponent = Math.max(fieldOf(a), 1);
  return { significand: vec2u(a.x, (a.y & 0x7fffffff) + HIDDEN_BIT - (exponent << 20)), exponent };
}

/** Of a finite number that is not zero. The significand has 53 bits. */
export function normalParts(a: vec2u): Parts {
  const { significand, exponent } = storedParts(a);
  const shift = (leadingZeros64(significand) - 11) | 0;
  return { significand: shiftLeftModulo64(significand, shift >>> 0), exponent: exponent - shift };
}

/** Sets the lowest bit if any that falls off was set, so that rounding can tell a tie from a near tie. */
export function shiftRightSticky(a: vec2u, count: i32): vec2u {
  const bits: u32 = Math.min(count, 63) >>> 0;
  const kept = shiftRightModulo64(a, bits);
  const lost = (bits & 32) === 0 ? (a.x << 1) << ~bits : a.x | ((a.y << 1) << ~bits);
  return vec2u(kept.x | Math.min(lost >>> 0, 1), kept.y);
}

/**
 * Rounds off the last 10 of 63 bits, ties to even. The leading bit, and a carry out of it, add to the exponent field: so
 * `below` is one less than that, from 0 to 2046. Where it is 0, the leading bit may be missing.
 */
export function roundBits(sign: i32, below: i32, bits: vec2u): vec2u {
  const rounded = shiftRightModulo64(add64(bits, vec2u(0x1ff + ((bits.x >>> 10) & 1), 0)), 10);
  const high = Math.min((rounded.y + (below << 20)) >>> 0, INFINITE);
  return vec2u(high === INFINITE ? 0 : rounded.x, high | sign);
}

/** The double nearest to `bits · 2 ** (exponent - BIAS - 62)`, where bit 62 is the leading one. Any exponent will do. */
export function roundParts(sign: i32, exponent: i32, bits: vec2u): vec2u {
  let placed = bits;
  if (exponent < 1) placed = shiftRightSticky(bits, 1 - exponent);
  return roundBits(sign, Math.min(Math.max(exponent - 1, 0), 2046), placed);
}

/** The double nearest to `integer · 2 ** scale`. */
export function roundScaled(sign: i32, integer: vec2u, scale: i32): vec2u {
  const zeros = leadingZeros64(integer);
  if (zeros === 64) return vec2u(0, sign);
  return roundParts(sign, (BIAS + 63 + scale - zeros) | 0, shiftRightSticky(shiftLeftModulo64(integer, zeros), 1));
}
