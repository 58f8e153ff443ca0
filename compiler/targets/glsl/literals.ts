import type { ScalarKind } from '../../ir/types.js';
import { shortestDecimal } from '../text.js';

/** A `const` initialiser cannot hold a bitcast, which glslang does not fold; elsewhere a bitcast draws no warning. */
function nonFiniteFloat(value: number, inConstant: boolean): string {
  if (inConstant) return `(${shortestDecimal(Math.sign(value) || 0)} / 0.0)`;
  return `uintBitsToFloat(${Number.isNaN(value) ? '0x7fc00000u' : value > 0 ? '0x7f800000u' : '0xff800000u'})`;
}

export function literalText(scalar: ScalarKind, value: number | boolean, inConstant: boolean): string {
  if (typeof value === 'boolean') return String(value);
  if (scalar === 'u32') return `${value}u`;
  if (scalar === 'i32') return value === -(2 ** 31) ? '(-2147483647 - 1)' : String(value);
  return Number.isFinite(value) ? shortestDecimal(value) : nonFiniteFloat(value, inConstant);
}
