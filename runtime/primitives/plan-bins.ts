import { fail } from '../core/errors.js';
import type { Input } from '../index.js';
import { bitcastToU32 } from '../lang/index.js';
import { BINNINGS, ordinalOf, type Binning } from './kernels/binning.js';

type BinPlan = Input<Binning>;

const UNUSED = { lowest: 0, reach: 0, shift: 0, slope: [0, 0, 0], offset: [0, 0, 0], min: 0, range: 0, binsPerUnit: 0 };

/** The ordinal of the lowest f32 that is not below x. */
const ordinalFrom = (x: number): number => ordinalOf(bitcastToU32(x)) + (Math.fround(x) < x ? 1 : 0);

function planFloats(min: number, max: number, bins: number): BinPlan | undefined {
  const range = max - min;
  if (Math.max(range * bins, bins / range, -min, max) >= 2 ** 126) {
    fail('limit', `histogram: ${bins} bins from ${min} to ${max} are past the range of f32 arithmetic`);
  }
  const lowest = ordinalFrom(min);
  const reach = ordinalFrom(max) - 1 - lowest;
  return reach < 0
    ? undefined
    : { ...UNUSED, kind: BINNINGS.float, lowest, reach, min, range, binsPerUnit: bins / range };
}

/** A number of at least 2⁻⁷⁵ in size, or zero, with no rounding. */
const exact = (x: number): bigint => (BigInt(Math.trunc(x)) << 128n) + BigInt(Math.round((x % 1) * 2 ** 128));

/** Rounded up, so that a value right on an edge is never short of it. */
function fixedPoint(numerator: bigint, denominator: bigint): number[] {
  const quotient = ((numerator << 64n) + denominator - 1n) / denominator;
  return [64n, 32n, 0n].map((shift) => Number((quotient >> shift) & 0xffffffffn));
}

function planIntegers(typeMin: number, min: number, max: number, bins: number): BinPlan | undefined {
  const lowest = Math.max(Math.ceil(min), typeMin);
  const highest = Math.min(Math.ceil(max) - 1, typeMin + 2 ** 32 - 1);
  if (highest < lowest) return undefined;
  const counted = { ...UNUSED, lowest: lowest | 0, reach: highest - lowest };

  const width = (max - min) / bins;
  const shift = 31 - Math.clz32(width);
  if (lowest === min && shift >= 0 && min + bins * 2 ** shift === max)
    return { ...counted, kind: BINNINGS.shift, shift };

  const range = exact(max) - exact(min);
  if (range === 0n) fail('limit', `histogram: min ${min} and max ${max} are too close together`);
  const slope = fixedPoint(exact(bins), range);
  const offset = fixedPoint((exact(lowest) - exact(min)) * BigInt(bins), range);
  return { ...counted, kind: BINNINGS.integer, slope, offset };
}

/** Nothing, if no value of the type lies in the range. */
export function planBins(scalar: 'u32' | 'i32' | 'f32', min: number, max: number, bins: number): BinPlan | undefined {
  return scalar === 'f32'
    ? planFloats(min, max, bins)
    : planIntegers(scalar === 'i32' ? -(2 ** 31) : 0, min, max, bins);
}
