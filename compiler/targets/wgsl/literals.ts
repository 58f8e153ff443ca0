import { fromHalfBits, toHalfBits } from '../../../runtime/lang/half.js';
import type { ScalarKind } from '../../ir/types.js';
import { decimal, shortestDecimal } from '../text.js';

/** The number that a float literal stands for at its own width. */
export const roundedTo = (scalar: ScalarKind, value: number): number =>
  scalar === 'f16' ? fromHalfBits(toHalfBits(value)) : Math.fround(value);

/** A finite literal. An i32 or f32 needs no suffix: no operation that is printed has only constant operands. */
export function literalText(scalar: ScalarKind, value: number | boolean): string {
  if (typeof value === 'boolean' || scalar === 'i32') return String(value);
  if (scalar === 'u32') return value > 0xffffff ? `0x${value.toString(16)}u` : `${value}u`;
  return scalar === 'f16' ? `${decimal(roundedTo(scalar, value))}h` : shortestDecimal(value);
}
