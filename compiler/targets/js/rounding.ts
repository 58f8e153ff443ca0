// JavaScript computes in doubles, and rounding every step to f32 makes a loop several times slower. So fast code leaves
// a rounding out where a GPU may too, by fusing operations: on the way into a product, a quotient or a root, and from
// a product, or a sum of products, into a sum. Everything else sees rounded values: a sum that takes another sum, a
// comparison, a conversion, a builtin, a variable that changes, memory.
import { isComparison } from '../../ir/build.js';
import type { Kernel, Variable } from '../../ir/nodes.js';
import type { ScalarKind } from '../../ir/types.js';
import { allBodies, operandsOf, walkExpressions } from '../../ir/walk.js';
import { bare } from './code.js';
import type { Bound, Scalar } from './scalars.js';
import type { Unit } from './unit.js';

/** Adding a power of two makes the double's last place that of the half. */
const ROUND_TO_HALF = `(x) => { const size = Math.abs(x), shift = 2 ** (28 + Math.max(31 - Math.clz32(size * 16384), 0)); return size < 65520 ? Math.sign(x) * (size + shift - shift) : x * Infinity; }`;
const TO_HALF_BITS = `(x) => { const size = Math.abs(x), exponent = Math.max(31 - Math.clz32(size * 16384), 0); return (x < 0 || 1 / x < 0 ? 32768 : 0) | (size < Infinity ? (exponent << 10) + size * 2 ** (24 - exponent) : size > 0 ? 31744 : 32256); }`;
const FROM_HALF_BITS = `(bits) => { const exponent = (bits >> 10) & 31, fraction = bits & 1023; return (bits & 32768 ? -1 : 1) * (exponent === 0 ? fraction * 2 ** -24 : exponent < 31 ? (fraction + 1024) * 2 ** (exponent - 25) : fraction ? NaN : Infinity); }`;

/** Of a value that is already rounded. */
export const halfBits = (unit: Unit, code: string): string => `${unit.once('toHalfBits', TO_HALF_BITS)}(${bare(code)})`;
export const halfValue = (unit: Unit, code: string): string => `${unit.once('fromHalfBits', FROM_HALF_BITS)}(${code})`;

export function roundTo(unit: Unit, kind: ScalarKind, code: string): string {
  return `${kind === 'f16' ? unit.once('roundToHalf', ROUND_TO_HALF) : 'Math.fround'}(${bare(code)})`;
}

const STEPS = new Set(['floor', 'ceil', 'trunc', 'round', 'fract', 'step', 'min', 'max']);

/** The named values that a comparison or a step depends on. Every use must see these as that one does: rounded. */
export function decisiveValues(kernel: Kernel): Set<Variable> {
  const found = new Set<Variable>();
  walkExpressions(allBodies(kernel).flat(), (expr) => {
    const decides =
      expr.kind === 'convert' ||
      (expr.kind === 'binary' && isComparison(expr.operator)) ||
      (expr.kind === 'builtin' && STEPS.has(expr.name));
    for (let operand of decides ? operandsOf(expr) : []) {
      while (operand.kind === 'builtin' && operand.name === 'Math.fround') [operand] = operand.args;
      while (operand.kind === 'swizzle' || operand.kind === 'member') operand = operand.of;
      if (operand.kind === 'load') found.add(operand.place.root);
    }
  });
  return found;
}

export function rounded(scalar: Scalar): Scalar {
  return scalar.slack ? { code: `Math.fround(${bare(scalar.code)})` } : scalar;
}

/** The result of a float operation, which `make` spells from the operands. */
export function floatResult(
  unit: Unit,
  kind: ScalarKind,
  slack: NonNullable<Scalar['slack']>,
  operands: readonly Scalar[],
  make: (operands: string[]) => string,
): Scalar {
  const { probes } = unit;
  const codes = operands.map((operand) => (probes ? unit.hold(operand) : operand).code);
  if (kind === 'f32' && !unit.roundsEveryStep) return { code: make(codes), slack };
  const result = { code: roundTo(unit, kind, make(codes)) };
  return probes ? probes.float(result, codes) : result;
}

/** Whether every such number is an f32 already, as small integers and their halves and quarters are. */
export const fitsF32 = (bound?: Bound): boolean =>
  bound !== undefined && bound.size <= bound.grain * 2 ** 24 && bound.grain >= 2 ** -126;

function boundOf(operator: string, a?: Bound, b?: Bound): Bound | undefined {
  if (!a || !b || operator === '/') return undefined;
  if (operator === '*') return { size: a.size * b.size, grain: a.grain * b.grain };
  return { size: a.size + b.size, grain: Math.min(a.grain, b.grain) };
}

export function floatArithmetic(unit: Unit, kind: ScalarKind, operator: string, left: Scalar, right: Scalar): Scalar {
  const make = ([a, b]: string[]): string => `(${a} ${operator} ${b})`;
  const bound = boundOf(operator, left.bound, right.bound);
  if (kind === 'f32' && fitsF32(bound)) return { code: make([left.code, right.code]), bound };
  if (operator === '*' || operator === '/') return floatResult(unit, kind, 'product', [left, right], make);
  const isDotProduct = left.slack === 'product' && right.slack === 'product';
  const operands = [left, right].map((operand) => (operand.slack === 'sum' ? rounded(operand) : operand));
  return floatResult(unit, kind, isDotProduct ? 'product' : 'sum', operands, make);
}
