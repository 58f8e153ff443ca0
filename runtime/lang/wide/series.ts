// Taylor series, summed in fixed point with 63 bits after the point.
import type { i32 } from '../scalars.js';
import { vec2u } from '../vectors.js';
import { normalised, type Extended } from './extended.js';
import { add64, multiplyHighU64, shiftRightU64, withSign64 } from './integers.js';

const FACTORIALS = 20;
const ODD_NUMBERS = 23;

/** `1 / n!` and then `1 / (2n + 1)`, from n = 0. */
function coefficients(): vec2u[] {
  const divide = (a: vec2u, by: number): vec2u =>
    vec2u(Math.floor(((a.y % by) * 2 ** 32 + a.x) / by), Math.floor(a.y / by));
  const one = vec2u(0, 0x80000000);
  const all = [one];
  for (let n = 1; n < FACTORIALS; n++) all.push(divide(all[n - 1], n));
  for (let n = 0; n < ODD_NUMBERS; n++) all.push(divide(one, 2 * n + 1));
  return all;
}

const COEFFICIENTS: readonly vec2u[] = coefficients();

/** By Horner's rule. The size of `t` is below 1, and every partial sum is between 0 and 2. */
function series(t: Extended, first: i32, step: i32, terms: i32): Extended {
  const size = shiftRightU64(t.bits, (-1 - t.exponent) >>> 0);
  let sum = vec2u(0, 0);
  for (let k = terms - 1; k >= 0; k--) {
    sum = add64(COEFFICIENTS[first + k * step], withSign64(multiplyHighU64(sum, size), vec2u(0, t.sign)));
  }
  return normalised(0, 0, sum);
}

/** `expm1(r) / r`, for a size up to 0.35. */
export function exponentialSeries(r: Extended): Extended {
  return series(r, 1, 1, 15);
}

/** `cos(r)`, or `sin(r) / r` if `odd` is 1, where `t` is −r² and `r` is up to π/4. */
export function sineSeries(t: Extended, odd: i32): Extended {
  return series(t, odd, 2, FACTORIALS / 2);
}

/** `atanh(s) / s`, where `t` is s² and `s` is up to 0.172. */
export function logarithmSeries(t: Extended): Extended {
  return series(t, FACTORIALS, 1, 13);
}

/** `atan(s) / s`, where `t` is −s² and `s` is up to tan(π/8). */
export function arctangentSeries(t: Extended): Extended {
  return series(t, FACTORIALS, 1, ODD_NUMBERS);
}
