import type { ScalarKind } from '../../ir/types.js';

/** The shortest decimal that reads back as this f32. */
function finiteFloat(value: number): string {
  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== value && digits < 9) digits++;
  const text = Object.is(value, -0) ? '-0' : String(Number(value.toPrecision(digits)));
  return /[.e]/.test(text) ? text : `${text}.0`;
}

/** A `const` initialiser cannot hold a bitcast, which glslang does not fold; elsewhere a bitcast draws no warning. */
function nonFiniteFloat(value: number, inConstant: boolean): string {
  if (inConstant) return `(${finiteFloat(Math.sign(value) || 0)} / 0.0)`;
  return `uintBitsToFloat(${Number.isNaN(value) ? '0x7fc00000u' : value > 0 ? '0x7f800000u' : '0xff800000u'})`;
}

export function literalText(scalar: ScalarKind, value: number | boolean, inConstant: boolean): string {
  if (typeof value === 'boolean') return String(value);
  if (scalar === 'u32') return `${value}u`;
  if (scalar === 'i32') return value === -(2 ** 31) ? '(-2147483647 - 1)' : String(value);
  return Number.isFinite(value) ? finiteFloat(value) : nonFiniteFloat(value, inConstant);
}
