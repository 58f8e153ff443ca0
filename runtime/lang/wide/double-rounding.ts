// Doubles rounded to whole numbers.
import { vec2u } from '../vectors.js';
import { BIAS, fieldOf, HALF, isNegative, ONE, signOf, sizeOf, WHOLE } from './double-parts.js';
import { isFiniteF64 } from './double-order.js';
import { add64, and64, equal64, isZero64, lowMask64, not64, shiftRightModulo64 } from './integers.js';

/** The bits that lie after the point, in a number of 1 or more. */
function fractionMask(a: vec2u): vec2u {
  return lowMask64(Math.max(WHOLE - fieldOf(a), 0) >>> 0);
}

/** Adds `nudge` to the bits, and cuts off the fraction. A number below 1 becomes 1 if `reachesOne`, or else 0. */
function cutFraction(a: vec2u, nudge: vec2u, reachesOne: boolean): vec2u {
  if (fieldOf(a) < BIAS) return vec2u(0, signOf(a) | (reachesOne ? ONE : 0));
  return and64(add64(a, nudge), not64(fractionMask(a)));
}

function roundOutwardsIf(a: vec2u, outwards: boolean): vec2u {
  return cutFraction(a, outwards ? fractionMask(a) : vec2u(0, 0), outwards && sizeOf(a) !== 0);
}

function roundToNearest(a: vec2u, tiesOutwards: boolean): vec2u {
  const mask = fractionMask(a);
  const nudge = shiftRightModulo64(add64(mask, vec2u(tiesOutwards ? 1 : 0, 0)), 1);
  return cutFraction(a, nudge, sizeOf(a) > HALF || (sizeOf(a) === HALF && tiesOutwards));
}

export function truncF64(a: vec2u): vec2u {
  return cutFraction(a, vec2u(0, 0), false);
}

export function floorF64(a: vec2u): vec2u {
  return roundOutwardsIf(a, isNegative(a));
}

export function ceilF64(a: vec2u): vec2u {
  return roundOutwardsIf(a, !isNegative(a));
}

/** `Math.round`: ties go up. */
export function roundF64(a: vec2u): vec2u {
  return roundToNearest(a, !isNegative(a));
}

export function roundEvenF64(a: vec2u): vec2u {
  const unit = add64(fractionMask(a), vec2u(1, 0));
  return roundToNearest(a, fieldOf(a) >= BIAS && !isZero64(and64(a, unit)));
}

export function isIntegerF64(a: vec2u): boolean {
  return isFiniteF64(a) && equal64(truncF64(a), a);
}

export function isSafeIntegerF64(a: vec2u): boolean {
  return fieldOf(a) <= WHOLE && equal64(truncF64(a), a);
}
