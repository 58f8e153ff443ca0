// Long division with digits of about 28 bits, each guessed from a reciprocal. A guess is never too large. A divisor of
// one word takes three digits, which come from the GPU's own division.
import type { u32 } from '../scalars.js';
import { vec2u } from '../vectors.js';
import {
  add64,
  isZero64,
  leadingZeros64,
  lessU64,
  multiply64,
  multiplyHigh,
  multiplyWords,
  shiftLeftModulo64,
  shiftRightModulo64,
  shiftU64,
  subtract64,
  u64FromU32,
  withSign64,
  xor64,
} from './integers.js';

/** For a word whose top bit is set: at most 2⁶³ / (top + 1), and within one part in 2^28.6 of 2⁶³ / top. */
export function reciprocalOf(top: u32): u32 {
  const rough = Math.floor(0xffffffff / (((top >>> 16) + 1) >>> 0)) >>> 0;
  // One step of Newton's method, which stays below the true value.
  const shortfall = subtract64(vec2u(0, 0x10000), add64(multiplyWords(rough, top), u64FromU32(rough)));
  return ((rough << 15) + multiplyHigh((rough << 1) >>> 0, shiftRightModulo64(shortfall, 2).x)) >>> 0;
}

interface Division {
  quotient: vec2u;
  remainder: vec2u;
}

/** By zero, both parts are zero. */
function divide(dividend: vec2u, divisor: vec2u): Division {
  if (isZero64(divisor)) return { quotient: divisor, remainder: divisor };
  const zeros = leadingZeros64(divisor);
  const reciprocal = reciprocalOf(shiftLeftModulo64(divisor, zeros).y);
  let quotient = vec2u(0, 0);
  let remainder = dividend;
  while (!lessU64(remainder, divisor)) {
    const spare = leadingZeros64(remainder);
    const digit = multiplyHigh(shiftLeftModulo64(remainder, spare).y, reciprocal);
    const guess = shiftU64(u64FromU32(digit), (zeros - spare - 31) | 0);
    const step = isZero64(guess) ? vec2u(1, 0) : guess;
    quotient = add64(quotient, step);
    remainder = subtract64(remainder, multiply64(step, divisor));
  }
  return { quotient, remainder };
}

export function divideU64(a: vec2u, b: vec2u): vec2u {
  return divide(a, b).quotient;
}

export function remainderU64(a: vec2u, b: vec2u): vec2u {
  return divide(a, b).remainder;
}

export function divideI64(a: vec2u, b: vec2u): vec2u {
  return withSign64(divideU64(withSign64(a, a), withSign64(b, b)), xor64(a, b));
}

export function remainderI64(a: vec2u, b: vec2u): vec2u {
  return withSign64(remainderU64(withSign64(a, a), withSign64(b, b)), a);
}

/** One step of long division: the next 16 bits of the quotient, and what is left. `top` is below `divisor`, whose top bit is set. */
function nextDigit(top: u32, digit: u32, divisor: u32): vec2u {
  const guess = Math.floor(top / (divisor >>> 16)) >>> 0;
  const left = (((top - Math.imul(guess, divisor >>> 16)) << 16) | digit) >>> 0;
  const owed = Math.imul(guess, divisor & 0xffff) >>> 0;
  const excess = owed <= left ? 0 : (owed - left) >>> 0 <= divisor ? 1 : 2;
  return vec2u((guess - excess) >>> 0, (left - owed + Math.imul(excess, divisor)) >>> 0);
}

/** It has no loop, so a driver that knows the divisor makes products or shifts of it all. */
function divideByWord(dividend: vec2u, divisor: u32): Division {
  const zeros = Math.clz32(divisor) & 31;
  const scaled = ((divisor << zeros) | 0x80000000) >>> 0;
  const high = Math.floor(dividend.y / (scaled >>> zeros)) >>> 0;
  const rest = vec2u(dividend.x, (dividend.y - Math.imul(high, divisor)) >>> 0);
  const { x, y } = shiftLeftModulo64(rest, zeros >>> 0);
  const upper = nextDigit(y, x >>> 16, scaled);
  const lower = nextDigit(upper.y, x & 0xffff, scaled);
  if (divisor === 0) return { quotient: vec2u(0, 0), remainder: vec2u(0, 0) };
  return { quotient: vec2u(((upper.x << 16) | lower.x) >>> 0, high), remainder: u64FromU32(lower.y >>> zeros) };
}

// These four are for a `b` whose magnitude fits a word.
export function divideByWordU64(a: vec2u, b: vec2u): vec2u {
  return divideByWord(a, b.x).quotient;
}

export function remainderByWordU64(a: vec2u, b: vec2u): vec2u {
  return divideByWord(a, b.x).remainder;
}

/** The high word is all zeros or all ones. */
const magnitudeOf = (b: vec2u): u32 => ((b.x ^ b.y) - b.y) >>> 0;

export function divideByWordI64(a: vec2u, b: vec2u): vec2u {
  return withSign64(divideByWord(withSign64(a, a), magnitudeOf(b)).quotient, xor64(a, b));
}

export function remainderByWordI64(a: vec2u, b: vec2u): vec2u {
  return withSign64(divideByWord(withSign64(a, a), magnitudeOf(b)).remainder, a);
}
