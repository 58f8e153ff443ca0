// Operators, conversions and builtins on scalars.
import { spellBuiltin } from '../../builtins/index.js';
import { isComparison } from '../../ir/build.js';
import type { BinaryOperator, ExprOf, UnaryOperator } from '../../ir/nodes.js';
import { isFloat, scalarOf, type ScalarKind } from '../../ir/types.js';
import { bare } from './code.js';
import { fitsF32, floatArithmetic, floatResult, rounded, roundTo } from './rounding.js';
import { isLiteral, type Bound, type Scalar } from './scalars.js';
import type { Unit } from './unit.js';

const wrap = (kind: ScalarKind, code: string): Scalar => ({ code: `(${code} ${kind === 'u32' ? '>>>' : '|'} 0)` });
/** For an operation that already gives an i32. */
const fromSigned = (kind: ScalarKind, code: string): Scalar => (kind === 'u32' ? wrap(kind, code) : { code });

/** Whether such an integer is the same number as an i32 and as a u32. */
const isBothSigns = (bound?: Bound): boolean => bound !== undefined && bound.size < 2 ** 31;

export function unaryScalar(kind: ScalarKind, operator: UnaryOperator, operand: Scalar): Scalar {
  const code = `(${operator}${operand.code})`;
  if (operator === '!' || isFloat(kind)) return { code, slack: operand.slack };
  return operator === '~' ? fromSigned(kind, code) : wrap(kind, code);
}

/** `kind` is that of the left operand. */
export function binaryScalar(
  unit: Unit,
  kind: ScalarKind,
  operator: BinaryOperator,
  left: Scalar,
  right: Scalar,
): Scalar {
  const infix = (spelled: string): string => `(${rounded(left).code} ${spelled} ${rounded(right).code})`;
  if (isComparison(operator))
    return { code: infix(operator === '==' || operator === '!=' ? `${operator}=` : operator) };
  if (kind === 'bool') return { code: infix(operator === '^' ? '!==' : operator[0].repeat(2)) };
  if (isFloat(kind)) return floatArithmetic(unit, kind, operator, left, right);
  switch (operator) {
    case '*':
      return fromSigned(kind, `Math.imul(${bare(left.code)}, ${bare(right.code)})`);
    case '>>': {
      const size = left.bound?.size ?? (kind === 'u32' ? 2 ** 32 - 1 : undefined);
      const bound = size === undefined ? undefined : { size: size >>> (isLiteral(right) ? +right.code : 0), grain: 1 };
      return { code: infix(kind === 'u32' ? '>>>' : '>>'), bound };
    }
    case '&': {
      const bound = [right.bound, left.bound].find(isBothSigns);
      return bound ? { code: infix('&'), bound } : fromSigned(kind, infix('&'));
    }
    case '|':
    case '^':
    case '<<':
      return fromSigned(kind, infix(operator));
    default:
      return wrap(kind, infix(operator));
  }
}

export function convertScalar(unit: Unit, from: ScalarKind, to: ScalarKind, operand: Scalar): Scalar {
  const exact = rounded(operand);
  if (from === 'bool') return { code: `(${exact.code} ? 1 : 0)`, bound: { size: 1, grain: 1 } };
  if (from === to || (from === 'f16' && to === 'f32')) return exact;
  if (!isFloat(from) && (to === 'f32' ? fitsF32(exact.bound) : to !== 'f16' && isBothSigns(exact.bound))) return exact;
  if (to === 'f16') return floatResult(unit, to, 'sum', [exact], ([x]) => x);
  return to === 'f32' ? { code: roundTo(unit, to, exact.code) } : wrap(to, exact.code);
}

const ROOTS: ReadonlySet<string> = new Set(['sqrt', 'inverseSqrt']);
/** The builtins whose float result needs no rounding. */
const EXACT = /^(abs|min|max|clamp|saturate|sign|step|floor|ceil|trunc|round|Math\.f?round|bitcast\w+)$/;
const DIVISIONS: ReadonlySet<string> = new Set(['intDivide', 'intRemainder', 'floorDivide', 'ceilDivide']);

/** One component of a builtin's result. */
export function builtinScalar(unit: Unit, call: ExprOf<'builtin'>, args: readonly Scalar[]): Scalar {
  const kind = scalarOf(call.type);
  const operands = args.map((arg) => unit.hold(ROOTS.has(call.name) ? arg : rounded(arg)));
  const make = (codes: string[]): string => spellBuiltin('js', call, codes, (name, source) => unit.once(name, source));
  if (DIVISIONS.has(call.name)) unit.probes?.divisor(operands[1].code);
  if (!isFloat(kind) || EXACT.test(call.name)) return { code: make(operands.map(({ code }) => code)) };
  return floatResult(unit, kind, ROOTS.has(call.name) ? 'product' : 'sum', operands, make);
}
