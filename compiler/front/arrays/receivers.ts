// `(low ? left : right).push(x)` and `groups[key].push(x)`. An array that is chosen at run time would be a copy, so each
// side of the choice gets a call of its own.
import { ts } from 'ts-morph';
import { at, type Context } from '../lowering/context.js';
import { inOrder } from '../lowering/emit.js';
import { bare } from '../names/mutations.js';
import { either, evaluateCondition } from '../syntax/conditions.js';
import { evaluate } from '../syntax/expressions.js';
import { byKey, keysOf } from '../unions/keys.js';
import { membersOfType } from '../unions/narrowing.js';
import { elementOf } from '../values/members.js';
import { settle, type Value } from '../values/values.js';
import { part } from './library.js';

const RESIZING = ['push', 'pop', 'shift', 'unshift', 'splice'];

/** Evaluates what a method is called on, and makes the call. */
export function withReceiver(
  outer: Context,
  method: ts.PropertyAccessExpression,
  call: (cx: Context, object: Value) => Value,
): Value {
  const callOn = (cx: Context, written: ts.Expression): Value => {
    const node = bare(written);
    if (ts.isConditionalExpression(node)) {
      const [yes, no] = [node.whenTrue, node.whenFalse].map((side, k) => () => callOn(part(cx, k), side));
      return either(cx, evaluateCondition(cx, node.condition), yes, no);
    }
    if (!ts.isElementAccessExpression(node) || !isString(cx, node.argumentExpression))
      return call(cx, evaluate(cx, written));
    const [object, key] = inOrder(cx, [
      () => evaluate(cx, node.expression),
      () => evaluate(cx, node.argumentExpression),
    ]);
    const callAt = (here: Context, name: Value): Value => call(here, settle(elementOf(at(here, node), object, name)));
    const keys = keysOf(cx, object, key);
    return keys ? byKey(cx, key, keys, (name, index) => callAt(part(cx, index), name)) : callAt(cx, key);
  };
  return RESIZING.includes(method.name.text) && !ts.isOptionalChain(method)
    ? callOn(outer, method.expression)
    : call(outer, evaluate(outer, method.expression));
}

const isString = ({ session }: Context, node: ts.Expression): boolean =>
  membersOfType(session.checker.getTypeAtLocation(node)).every((type) => type.isStringLiteral());
