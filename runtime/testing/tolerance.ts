import { fail } from '../core/errors.js';
import { describeValue } from '../core/scalars.js';
import { fromHalfBits, toHalfBits } from '../lang/half.js';

/** How far a float may be from the right value. Meeting any one of these is enough. Integers must be equal. */
export interface Tolerance {
  absolute?: number;
  /** As a fraction of the right value's size. */
  relative?: number;
  /** In representable values of the float's own type, or in steps of a normalised texel. */
  ulps?: number;
}

/** `norm` is a normalised texel's channel, as its stored integer. */
export type NumberKind = 'f64' | 'f32' | 'f16' | 'norm' | 'integer';

export function assertTolerance(tolerance: Tolerance): void {
  if (typeof tolerance !== 'object' || !tolerance)
    fail('argument', `A tolerance is { absolute, relative, ulps }, not ${describeValue(tolerance)}`);
  for (const [name, value] of Object.entries(tolerance)) {
    const isSize = value === undefined || (typeof value === 'number' && value >= 0);
    if (!['absolute', 'relative', 'ulps'].includes(name) || !isSize) {
      fail('argument', `A tolerance is { absolute, relative, ulps }, none negative, not ${JSON.stringify(tolerance)}`);
    }
  }
}

const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);

/** Numbers the values of a type in order, with both zeros at 0. */
function rank(kind: NumberKind, value: number): number {
  if (kind === 'norm') return value;
  single[0] = Math.abs(value);
  return Math.sign(value) * (kind === 'f16' ? toHalfBits(Math.abs(value)) : singleBits[0]);
}

/** The same for a double, whose rank a number cannot hold. */
const doubleRank = (value: number): bigint =>
  BigInt(Math.sign(value)) * new BigInt64Array(Float64Array.of(Math.abs(value)).buffer)[0];

/** Nothing if the numbers agree; otherwise what to say of the gap. The right value is first rounded to the type. */
export function gapBetween(kind: NumberKind, actual: number, right: number, tolerance: Tolerance): string | undefined {
  const stored = kind === 'f32' ? Math.fround(right) : kind === 'f16' ? fromHalfBits(toHalfBits(right)) : right;
  if (actual === stored || (Number.isNaN(actual) && Number.isNaN(stored))) return undefined;
  if (kind === 'integer' || !Number.isFinite(actual) || !Number.isFinite(stored)) return '';
  const { absolute = 0, relative = 0, ulps = 0 } = tolerance;
  const gap = Math.abs(actual - stored);
  const steps = Math.abs(
    kind === 'f64' ? Number(doubleRank(actual) - doubleRank(stored)) : rank(kind, actual) - rank(kind, stored),
  );
  if (gap <= absolute || gap <= relative * Math.abs(stored) || steps <= ulps) return undefined;
  return ` (off by ${Number(gap.toPrecision(3))}, ${steps} ULP)`;
}
