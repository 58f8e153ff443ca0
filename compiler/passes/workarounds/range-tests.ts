// NVIDIA's drivers fuse `x >= 0 && x < 4` into `u32(x) < 4`, and may then take that for a plain `x < 4` nearby.
import { binary, literal, zero } from '../../ir/build.js';
import { sameExpr } from '../../ir/equal.js';
import { integerKindOf } from '../../ir/marks.js';
import type { Expr, ExprOf, Kernel } from '../../ir/nodes.js';
import { rewriteKernelExpressions } from '../../ir/rewrite.js';
import { allBodies, walkExpressions } from '../../ir/walk.js';

/** An i32 against a constant, as `of < limit` or its opposite. */
interface Bound {
  readonly of: Expr;
  readonly limit: number;
  readonly isBelow: boolean;
}

const MIRRORED: Partial<Record<string, string>> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };

function boundIn(expr: Expr): Bound | undefined {
  if (expr.kind !== 'binary' || !MIRRORED[expr.operator] || integerKindOf(expr.left) !== 'i32') return undefined;
  const { left, right } = expr;
  const [of, constant, operator] =
    left.kind === 'literal' ? [right, left, MIRRORED[expr.operator]!] : [left, right, expr.operator];
  if (constant.kind !== 'literal') return undefined;
  const limit = Number(constant.value) + (operator === '<=' || operator === '>' ? 1 : 0);
  return { of, limit, isBelow: operator.startsWith('<') };
}

const termsOf = (expr: Expr, operator: string): Expr[] =>
  expr.kind === 'binary' && expr.operator === operator
    ? [...termsOf(expr.left, operator), ...termsOf(expr.right, operator)]
    : [expr];

/** A chain of tests whose last is one end of a range from zero, and an earlier one the other end. */
function rangeTestIn({
  operator,
  left,
  right,
}: ExprOf<'binary'>): { terms: Expr[]; ends: number[]; upper: Bound } | undefined {
  if (operator !== '&&' && operator !== '||') return undefined;
  const terms = [...termsOf(left, operator), right];
  const bounds = terms.map(boundIn);
  const last = bounds.at(-1);
  const isInside = operator === '&&';
  const isEnd = (bound: Bound | undefined, isUpper: boolean): boolean =>
    bound !== undefined &&
    sameExpr(bound.of, last!.of) &&
    (isUpper ? bound.limit > 0 : bound.limit === 0) &&
    bound.isBelow === (isUpper === isInside);
  const ends = last && [false, true].map((isUpper) => bounds.findIndex((bound) => isEnd(bound, isUpper)));
  return ends?.includes(terms.length - 1) && !ends.includes(-1) ? { terms, ends, upper: bounds[ends[1]]! } : undefined;
}

/** Where the kernel also tests against that limit alone, the sign of `x | (3 - x)` tests both ends, and is not fused. */
export function unfuseRangeTests(kernel: Kernel): Kernel {
  const alone = new Map<number, number>();
  const count = (limit: number, change: number): unknown => alone.set(limit, (alone.get(limit) ?? 0) + change);
  for (const body of allBodies(kernel)) {
    walkExpressions(body, (expr) => {
      const [bound, range] = [boundIn(expr), expr.kind === 'binary' && rangeTestIn(expr)];
      if (bound) count(bound.limit, 1);
      if (range) count(range.upper.limit, -1);
    });
  }
  return rewriteKernelExpressions(kernel, (expr) => {
    const range = expr.kind === 'binary' && rangeTestIn(expr);
    if (!range || !(alone.get(range.upper.limit)! > 0)) return expr;
    const { terms, ends, upper } = range;
    const bits = binary('|', upper.of, binary('-', literal('i32', upper.limit - 1), upper.of));
    const both = binary(upper.isBelow ? '>=' : '<', bits, zero(bits.type));
    const kept = terms.with(Math.min(...ends), both).slice(0, -1);
    return kept.reduce((left, right) => binary(expr.operator, left, right));
  });
}
