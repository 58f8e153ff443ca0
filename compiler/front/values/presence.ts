// An element out of range reads as zero, but `??` and `=== undefined` can still tell, as in JavaScript.
import { ts } from 'ts-morph';
import { allOf, isInside, literal, load } from '../../ir/build.js';
import type { Expr, Place } from '../../ir/nodes.js';
import { I32, memberCount, memberType } from '../../ir/types.js';
import { fail, type Context } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import type { Value } from './values.js';

/** The condition under which JavaScript would have a value here. Undefined if it always would. */
export function presenceOf(value: Value): Expr | 'unknown' | undefined {
  if (value.kind === 'reference') return value.presence ?? (value.isSet ? load(value.isSet) : inRange(value.place));
  if (value.kind !== 'runtime') return undefined;
  let { expr } = value;
  while (expr.kind === 'swizzle' || expr.kind === 'member') expr = expr.of;
  return value.presence ?? (expr.kind === 'load' ? inRange(expr.place) : undefined);
}

function inRange({ root, path }: Place): Expr | undefined {
  const conditions: Expr[] = [];
  let { type } = root;
  for (const step of path) {
    if (step.kind === 'index' && !step.inRange) {
      const count = memberCount(type);
      const length: Expr = count === undefined ? { kind: 'length', type: I32, buffer: root } : literal('i32', count);
      conditions.push(isInside(step.index, length));
    }
    type = memberType(type, step.kind === 'field' ? step.field : 0);
  }
  return conditions.length > 0 ? allOf(conditions) : undefined;
}

function isTested(use: ts.Node): boolean {
  const { parent } = use;
  if (ts.isParenthesizedExpression(parent)) return isTested(parent);
  if (ts.isConditionalExpression(parent)) return parent.condition === use;
  if (ts.isBinaryExpression(parent)) {
    const isEquality = /^[!=]==?$/.test(ts.tokenToString(parent.operatorToken.kind) ?? '');
    return isEquality
      ? [parent.left, parent.right].some((side) => side.getText() === 'undefined')
      : parent.left === use;
  }
  const tests = [
    ts.isPrefixUnaryExpression,
    ts.isIfStatement,
    ts.isPropertyAccessExpression,
    ts.isElementAccessExpression,
  ];
  const assertions = [ts.isNonNullExpression, ts.isAsExpression];
  return ts.isIterationStatement(parent, false) || [...tests, ...assertions].some((test) => test(parent));
}

/** Only a local's own name knows that it has no value yet. Anywhere else, that would pass for zero. */
export function requireSet(cx: Context, use: ts.Identifier, value: Value): Value {
  if (value.kind !== 'reference' || !value.isSet || isTested(use)) return value;
  const type = cx.session.checker.getTypeAtLocation(use);
  const mayBeUnset = (type.isUnion() ? type.types : [type]).some(({ flags }) => flags & ts.TypeFlags.Undefined);
  if (!mayBeUnset) return { ...value, isSet: undefined };
  fail(cx, PROBLEMS.typeMismatch, `A value is needed here, but ${use.text} may still be undefined.`, {
    fix: `Give it a value on every path, or write ${use.text} ?? a default.`,
  });
}
