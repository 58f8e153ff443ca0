// 128-bit integers as four words, the lowest first. They hold what a bigint comes to on its way, as in `(a * b) % m`.
import type { i32, u32 } from '../scalars.js';
import { vec2u, vec4u } from '../vectors.js';
import { divideU64, reciprocalOf, remainderU64 } from './division.js';
import { fieldOf, roundScaled, significandOf, signOf, WHOLE } from './double-parts.js';
import {
  add64,
  carryOf,
  equal64,
  isZero64,
  leadingZeros64,
  lessI64,
  lessU64,
  multiply64,
  multiplyHigh,
  multiplyHighU64,
  shiftRightU64,
  u64FromU32,
} from './integers.js';

const widen = (a: vec2u): vec4u => vec4u(a, 0, 0);
const isZero128 = (a: vec4u): boolean => (a.x | a.y | a.z | a.w) === 0;
/** All ones if the top bit is set. */
const maskOf = (top: u32): i32 => (top | 0) >> 31;
const flip = (a: vec4u, mask: i32): vec4u => vec4u(a.x ^ mask, a.y ^ mask, a.z ^ mask, a.w ^ mask);
/** Negates `a` if the top bit of `sign` is set. */
export const withSign128 = (a: vec4u, sign: u32): vec4u => flip(add128(a, vec4u(maskOf(sign))), maskOf(sign));

function leadingZeros128(a: vec4u): i32 {
  return isZero64(a.zw) ? (leadingZeros64(a.xy) + 64) | 0 : leadingZeros64(a.zw) | 0;
}

export function add128(a: vec4u, b: vec4u): vec4u {
  const low = add64(a.xy, b.xy);
  return vec4u(low, add64(add64(a.zw, b.zw), u64FromU32(carryOf(a.y, b.y, low.y))));
}

export function subtract128(a: vec4u, b: vec4u): vec4u {
  return flip(add128(flip(a, -1), b), -1);
}

export function multiply128(a: vec4u, b: vec4u): vec4u {
  const across = add64(multiply64(a.xy, b.zw), multiply64(a.zw, b.xy));
  return vec4u(multiply64(a.xy, b.xy), add64(multiplyHighU64(a.xy, b.xy), across));
}

/** The exponent is unsigned. */
export function power128(base: vec4u, exponent: vec2u): vec4u {
  let result = vec4u(1, 0, 0, 0);
  let square = base;
  for (let rest = exponent; !isZero64(rest); rest = shiftRightU64(rest, 1)) {
    if ((rest.x & 1) !== 0) result = multiply128(result, square);
    square = multiply128(square, square);
  }
  return result;
}

function wordAt(a: vec4u, place: i32): u32 {
  return place === 0 ? a.x : place === 1 ? a.y : place === 2 ? a.z : place === 3 ? a.w : 0;
}

/** One word of a shifted number: left by whole words, which may be a negative number of them, and by up to 31 bits. */
function shiftedWord(a: vec4u, left: i32, place: i32): i32 {
  const source = place - (left >> 5);
  return (wordAt(a, source) << left) | ((wordAt(a, source - 1) >>> 1) >>> ~left);
}

/** A bigint's `a << left`, which goes right for a negative count. */
export function shift128(a: vec4u, left: i32): vec4u {
  return vec4u(shiftedWord(a, left, 0), shiftedWord(a, left, 1), shiftedWord(a, left, 2), shiftedWord(a, left, 3));
}

export function shiftI128(a: vec4u, left: i32): vec4u {
  const mask = maskOf(a.w) & (left >> 31);
  return flip(shift128(flip(a, mask), left), mask);
}

export function lessU128(a: vec4u, b: vec4u): boolean {
  return equal64(a.zw, b.zw) ? lessU64(a.xy, b.xy) : lessU64(a.zw, b.zw);
}

export function lessI128(a: vec4u, b: vec4u): boolean {
  return equal64(a.zw, b.zw) ? lessU64(a.xy, b.xy) : lessI64(a.zw, b.zw);
}

interface Division {
  quotient: vec4u;
  remainder: vec4u;
}

/** As in division.ts. The divisor is not zero. */
function divide(dividend: vec4u, divisor: vec4u): Division {
  const zeros = leadingZeros128(divisor);
  const reciprocal = reciprocalOf(shift128(divisor, zeros).w);
  let quotient = vec4u(0);
  let remainder = dividend;
  while (!lessU128(remainder, divisor)) {
    const spare = leadingZeros128(remainder);
    const place = zeros - spare - 31;
    const guess = multiplyHigh(shift128(remainder, spare).w, reciprocal) >>> Math.max(-place, 0);
    const digit = vec4u(Math.max(guess, 1), 0, 0, 0);
    quotient = add128(quotient, shift128(digit, Math.max(place, 0)));
    remainder = subtract128(remainder, shift128(multiply128(digit, divisor), Math.max(place, 0)));
  }
  return { quotient, remainder };
}

const areShort = (a: vec4u, b: vec4u): boolean => (a.z | a.w | b.z | b.w) === 0 || isZero128(b);

// By zero, these give zero.
export function divideU128(a: vec4u, b: vec4u): vec4u {
  if (areShort(a, b)) return widen(divideU64(a.xy, b.xy));
  return divide(a, b).quotient;
}

export function remainderU128(a: vec4u, b: vec4u): vec4u {
  if (areShort(a, b)) return widen(remainderU64(a.xy, b.xy));
  return divide(a, b).remainder;
}

export function divideI128(a: vec4u, b: vec4u): vec4u {
  return withSign128(divideU128(withSign128(a, a.w), withSign128(b, b.w)), (a.w ^ b.w) >>> 0);
}

export function remainderI128(a: vec4u, b: vec4u): vec4u {
  return withSign128(remainderU128(withSign128(a, a.w), withSign128(b, b.w)), a.w);
}

function toDouble(sign: i32, size: vec4u): vec2u {
  const zeros = leadingZeros128(size);
  const bits = shift128(size, zeros);
  return roundScaled(sign, vec2u(bits.z | (isZero64(bits.xy) ? 0 : 1), bits.w), 64 - zeros);
}

export function f64FromU128(a: vec4u): vec2u {
  return toDouble(0, a);
}

export function f64FromI128(a: vec4u): vec2u {
  return toDouble(signOf(a.zw), withSign128(a, a.w));
}

/** The whole part modulo 2¹²⁸. An infinity or a NaN gives 0. */
export function wrap128FromF64(a: vec2u): vec4u {
  return withSign128(shift128(widen(significandOf(a)), fieldOf(a) - WHOLE), a.y);
}
