// Long division with digits of about 28 bits, each guessed from a reciprocal. A guess is never too large.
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
