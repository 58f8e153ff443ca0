// A guard such as `4 * x + 3 < length` holds for all the threads from one to another in a row if it holds for those two.
import { isUniform, type Affine, type AffineAnalysis } from '../../../analysis/affine.js';
import { isIntegerScalar } from '../../../analysis/facts.js';
import { int, plus, times } from '../../../ir/arithmetic.js';
import { binary, convert } from '../../../ir/build.js';
import { sameExpr } from '../../../ir/equal.js';
import type { BinaryOperator, Block, Expr, Statement } from '../../../ir/nodes.js';
import { scalarOf, type ScalarKind } from '../../../ir/types.js';
import { foldExpr } from '../../optimise/fold-expr.js';
import { over } from './digits.js';
import { MOST_BYTES, splitSum } from './own-blocks.js';
import type { Id } from './whole-groups.js';

/** `value + constant` is compared with the limit, for each constant. */
export interface Guard {
  readonly value: Affine;
  readonly constants: readonly number[];
  readonly operator: BinaryOperator;
  readonly limit: Expr;
  readonly scalar: ScalarKind;
}

const MIRRORED: Partial<Record<BinaryOperator, BinaryOperator>> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };
const LARGEST_CONSTANT = 2 ** 20;

export function guardOf(test: Expr, affine: AffineAnalysis): Guard | undefined {
  if (test.kind !== 'binary' || !MIRRORED[test.operator] || !isIntegerScalar(test.left.type)) return undefined;
  const [left, right] = [test.left, test.right].map((side) => affine.of(side, 'globalId'));
  if (!left || !right) return undefined;
  const [form, other, operator] = isUniform(left)
    ? [right, left, MIRRORED[test.operator]!]
    : [left, right, test.operator];
  const [step, [rest, constant]] = [form[0].kind === 'literal' ? Number(form[0].value) : 0, splitSum(form[3])];
  if (!isUniform(other) || step < 1 || step > MOST_BYTES || Math.abs(constant) > LARGEST_CONSTANT) return undefined;
  return {
    value: form.with(3, rest),
    constants: [constant],
    operator,
    limit: other[3],
    scalar: scalarOf(test.left.type),
  };
}

/** If every effect of the body is behind such a guard against one end, as where a thread tests each of its elements. */
export function withoutGuardsOfEnd(body: Block, affine: AffineAnalysis): [Block, Guard] | undefined {
  const found: Guard[] = [];
  const isAlike = (a: Guard, b = a): boolean =>
    a.operator === b.operator &&
    a.scalar === b.scalar &&
    [...a.value, a.limit].every((part, k) => sameExpr(part, b.value.at(k) ?? b.limit));
  const inside = (each: Statement): Block | undefined => {
    const guard = each.kind === 'if' && each.otherwise.length === 0 && guardOf(foldExpr(each.condition), affine);
    if (!guard || !guard.operator.startsWith('<') || !isAlike(guard, found[0])) return undefined;
    found.push(guard);
    return each.then.flatMap((inner) => inside(inner) ?? inner);
  };
  const parts = body.map((each) => ('variable' in each ? [each] : inside(each)));
  const constants = found.flatMap((each) => each.constants);
  // Past the end, a group then has nothing to do.
  const areNear = Math.max(...constants) - Math.min(...constants) <= MOST_BYTES;
  return found.length > 0 && areNear && parts.every((part) => part !== undefined)
    ? [parts.flat(), { ...found[0], constants }]
    : undefined;
}

/** What makes the guard hold from `low` to `high`, which differ only along x, and by less than 2³¹. */
export function testsOfGuard({ value, constants, operator, limit, scalar }: Guard, low: Id, high: Id): Expr[] {
  const at = (id: Id, constant: number): Expr =>
    id.reduce((sum, each, k) => plus(sum, times(each, value[k])), plus(value[3], constant));
  const [least, most] = [at(low, Math.min(...constants)), at(high, Math.max(...constants))];
  const nearest = operator.startsWith('<') ? most : least;
  return [
    // So nothing wraps in between.
    binary('<', binary('-', high[0], low[0]), over(int(2 ** 30), value[0])),
    binary('>=', least, int(0)),
    binary('>=', most, least),
    binary(operator, convert(nearest, scalar), convert(limit, scalar)),
  ];
}
