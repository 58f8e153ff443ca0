// `value!` and `value as T`. Where the value is missing after all, a zero in its place would be a wrong result.
import { ts } from 'ts-morph';
import type { Context } from '../lowering/context.js';
import { runEither } from '../syntax/conditions.js';
import { emitThrow } from '../syntax/throws.js';
import type { Value } from '../values/values.js';
import { casesAt, isTested } from './narrowing.js';
import { isNullishCase } from './shapes.js';
import { isOneOf } from './tests.js';
import { isUnionValue, testable, without } from './values.js';

export function asserted(cx: Context, node: ts.NonNullExpression | ts.AssertionExpression, given: Value): Value {
  if (!isUnionValue(given) || isTested(node) || cx.session.isArrayMethod(node)) return given;
  const nullish = given.shape.type.cases.filter(isNullishCase);
  const isAny = cx.session.checker.getTypeAtLocation(node).flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown);
  if (nullish.length === 0 || (!ts.isNonNullExpression(node) && (isAny || casesAt(cx, node, nullish).length > 0)))
    return given;
  const value = testable(cx, given);
  const missing = isOneOf(cx, value, isNullishCase);
  if (missing.kind === 'constant' && missing.value) return value;
  const text = node.expression.getText().replace(/\s+/g, ' ');
  const message = `TypeError: ${text.length > 40 ? 'the value' : text} is ${nullish.map(String).join(' or ')}`;
  runEither(cx, missing, () => emitThrow(cx, message));
  return without(cx, value, isNullishCase);
}
