import { fromHalfBits, toHalfBits } from '../../../runtime/lang/half.js';
import type { ScalarKind } from '../../ir/types.js';

const LARGEST_F32 = 3.4028234663852886e38;

/** The number that a float literal stands for at its own width. */
export const roundedTo = (scalar: ScalarKind, value: number): number =>
  scalar === 'f16' ? fromHalfBits(toHalfBits(value)) : Math.fround(value);

/** A finite literal. An i32 or f32 needs no suffix: no operation that is printed has only constant operands. */
export function literalText(scalar: ScalarKind, value: number | boolean): string {
  if (typeof value === 'boolean' || scalar === 'i32') return String(value);
  if (scalar === 'u32') return value > 0xffffff ? `0x${value.toString(16)}u` : `${value}u`;
  const digits = Object.is(value, -0) ? '-0' : String(scalar === 'f16' ? roundedTo(scalar, value) : shortest(value));
  return `${digits}${/[.e]/.test(digits) ? '' : '.0'}${scalar === 'f16' ? 'h' : ''}`;
}

/** The number with the fewest digits that rounds to this f32. */
function shortest(value: number): number {
  for (let digits = 1; digits <= 9; digits++) {
    const candidate = Number(value.toPrecision(digits));
    if (Math.fround(candidate) === value && Math.abs(candidate) <= LARGEST_F32) return candidate;
  }
  return value;
}
