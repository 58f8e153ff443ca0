// Array literals, and spreads of an array whose length only the run tells.
import { ts } from 'ts-morph';
import { at, type Context } from '../lowering/context.js';
import { evaluate } from '../syntax/expressions.js';
import { evaluateItems, type Spread } from '../syntax/literals.js';
import { definite } from '../unions/values.js';
import { isArray } from './stored-stacks.js';
import { itemsOf } from '../values/members.js';
import { constant, listOf, type Value } from '../values/values.js';
import { callLibrary } from './library.js';
import { growerAt, newStack, roomAt } from './stacks.js';

export function arrayLiteral(cx: Context, { elements }: ts.ArrayLiteralExpression): Value {
  const grow = growerAt(cx);
  if (!roomAt(cx)) return { ...listOf(evaluateItems(cx, elements, [], grow)), grow };
  if (!elements.some(ts.isSpreadElement)) return newStack(cx, evaluateItems(cx, elements));
  const stack = newStack(cx, []);
  for (const element of elements) {
    const here = at(cx, element);
    if (!ts.isSpreadElement(element)) callLibrary(here, 'push', [stack, evaluate(cx, element)]);
    else {
      const spread = definite(here, evaluate(cx, element.expression));
      callLibrary(here, 'append', [stack, isArray(spread) ? spread : listOf(itemsOf(here, spread))]);
    }
  }
  return stack;
}

const FOLDS: Partial<Record<string, string>> = { 'Math.max': 'largest', 'Math.min': 'least', 'Math.hypot': 'norm' };

/** For `Math.max(first, ...items)` and its like, in which one number can stand for all the items. */
export function spreadInto(callee: Value): Spread | undefined {
  const fold = callee.kind === 'intrinsic' ? FOLDS[callee.name] : undefined;
  if (!fold) return undefined;
  return (cx, items, other = constant(undefined)) => [callLibrary(cx, fold, [items, other])];
}
