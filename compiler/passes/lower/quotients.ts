import { flowsOf, sourceOf, type Source } from '../../analysis/flows.js';
import { literalOf } from '../../builtins/forms.js';
import { isPowerOfTwo } from '../../ir/arithmetic.js';
import { builtin } from '../../ir/build.js';
import { addTo } from '../../ir/collections.js';
import { integerKindOf } from '../../ir/marks.js';
import type { Expr, Kernel } from '../../ir/nodes.js';
import { mapExpressions, mapOperands, rewriteBodies, rewriteStatements } from '../../ir/rewrite.js';
import { F32, isFloat, sameType, scalarOf, isDoubleType } from '../../ir/types.js';
import { findInKernel, operandsOf } from '../../ir/walk.js';

type Division = 'quotientToFloor' | 'quotientToRound';

/** The builtins whose result jumps where their first argument is whole, or a half. */
const ROUNDINGS = new Map<string, Division>([
  ...'floor ceil trunc fract floatRemainder wrapToI32 saturateToI32 saturateToU32 Number.isInteger Number.isSafeInteger'
    .split(' ')
    .map((name) => [name, 'quotientToFloor'] as const),
  ['round', 'quotientToRound'],
  ['Math.round', 'quotientToRound'],
]);
const COPIES = ['construct', 'member', 'swizzle', 'select', 'unary', 'convert'];
const CHOICES = ['abs', 'min', 'max', 'clamp', 'Math.fround'];

/** The integer that this divides as an f32. */
function integerDividend(expr: Expr): Expr | undefined {
  if (expr.kind !== 'binary' || expr.operator !== '/' || !sameType(expr.type, F32)) return undefined;
  return expr.left.kind === 'convert' && integerKindOf(expr.left.operand) ? expr.left.operand : undefined;
}

/** A power of two divides exactly, but an integer may have been rounded before it does. */
function mayBeInexact(expr: Expr, isDirect: boolean): boolean {
  if (expr.kind !== 'binary' || expr.operator !== '/') return false;
  const [dividend = 1, divisor = 3] = [expr.left, expr.right].map(literalOf);
  const isExact = isPowerOfTwo(Math.abs(divisor)) && !(isDirect && integerDividend(expr));
  return Number.isInteger(dividend) && Number.isInteger(divisor) && !isExact;
}

/**
 * Makes the float divisions whose results are rounded exact on whole numbers. It follows a result through variables,
 * calls and one more operation, as in `Math.floor(a / b + 0.5)`.
 */
export function exactQuotients(kernel: Kernel): Kernel {
  const divisions = new Map<Expr, Division>();
  const assigned = new Map<Source, Expr[]>();
  const operationsLeft = new Map<Source, number>();
  const pending = findInKernel<[expr: Expr, division: Division, operations: number]>(
    kernel,
    (expr) => expr.kind === 'builtin' && ROUNDINGS.has(expr.name) && [expr.args[0], ROUNDINGS.get(expr.name)!, 1],
  );
  if (pending.length === 0) return kernel;
  for (const { into, value } of flowsOf(kernel)) addTo(assigned, into, value);

  for (const [expr, division, operations] of pending) {
    const follow = (parts: readonly Expr[], left: number): void => {
      for (const part of parts) pending.push([part, division, left]);
    };
    const source = sourceOf(expr);
    if ('scalar' in expr.type && (!isFloat(scalarOf(expr.type)) || isDoubleType(expr.type))) continue;
    if (mayBeInexact(expr, operations > 0) && !divisions.has(expr)) divisions.set(expr, division);
    if (source) {
      if (operations <= (operationsLeft.get(source) ?? -1)) continue;
      operationsLeft.set(source, operations);
      follow(assigned.get(source) ?? [], operations);
    } else if (COPIES.includes(expr.kind) || (expr.kind === 'builtin' && CHOICES.includes(expr.name))) {
      follow(operandsOf(expr), operations);
    } else if (expr.kind === 'binary' && operations > 0) follow(operandsOf(expr), operations - 1);
  }

  const replace = (original: Expr): Expr => {
    const expr = mapOperands(original, replace);
    const division = divisions.get(original);
    if (!division) return expr;
    const [dividend, divisor] = operandsOf(expr);
    const integer = integerDividend(expr);
    return builtin(integer ? `${division}OfInteger` : division, expr.type, integer ?? dividend, divisor);
  };
  return rewriteBodies(kernel, (body) => rewriteStatements(body, (statement) => mapExpressions(statement, replace)));
}
