// `modf` and `frexp` are compiled from this source, so that no builtin needs a struct for its result.
import { lift } from './lift.js';
import { fma, trunc } from './numeric.js';
import type { i32 } from './scalars.js';
import type { FloatVector, VecOf } from './vector-types.js';

function exponentOf(x: number): number {
  if (x === 0) return 0;
  const guess = Math.floor(Math.log2(Math.abs(x)));
  // The logarithm of a number just below a power of two can round up to it.
  return Math.abs(x) < 2 ** guess ? guess : guess + 1;
}

export const frexpExponent: <T>(x: T) => T = /* @__PURE__ */ lift(exponentOf, 'i32');
export const frexpFraction: <T>(x: T) => T = /* @__PURE__ */ lift((x) => x / 2 ** exponentOf(x));

/** The fractional and whole parts, both with the sign of x. */
export function modf(x: number): { fract: number; whole: number };
export function modf<V extends FloatVector>(x: V): { fract: V; whole: V };
export function modf<T>(x: T): unknown {
  const whole = trunc(x as number);
  return { fract: fma(whole, -1, x as number), whole };
}

/** Splits x into `fract * 2 ** exp`, where the size of `fract` is at least 0.5 and below 1. Zero gives two zeros. */
export function frexp(x: number): { fract: number; exp: i32 };
export function frexp<V extends FloatVector>(x: V): { fract: V; exp: VecOf<V['__shape'][0], i32> };
export function frexp<T>(x: T): unknown {
  return { fract: frexpFraction(x), exp: frexpExponent(x) };
}
