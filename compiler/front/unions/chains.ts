// `a?.b.c`: where `a` is null or undefined, none of the rest is evaluated.
import { ts } from 'ts-morph';
import { at, type Context } from '../lowering/context.js';
import { either } from '../syntax/conditions.js';
import { evaluate } from '../syntax/expressions.js';
import { UNDEFINED, isNullish, typeOf, type Value } from '../values/values.js';
import { isNullishCase } from './shapes.js';
import { isOneOf } from './tests.js';
import { isUnionValue, testable, without } from './values.js';
import { classOf } from '../classes/values.js';
import { isSeveral } from '../classes/several.js';

/** The value of an expression before a `?.`, while the rest of its chain is evaluated. */
export const testedValue = ({ tested, scope }: Context, node: ts.Node): Value | undefined =>
  tested?.node === node && tested.scope === scope ? tested.value : undefined;

/** The first expression in the chain that a `?.` follows and that has not been tested yet. */
export function untestedIn(cx: Context, chain: ts.Expression): ts.Expression | undefined {
  let first: ts.Expression | undefined;
  for (let link = chain; ts.isOptionalChain(link) && !testedValue(cx, link.expression); link = link.expression) {
    // Whether there is a function to call is known at build time.
    if (!ts.isNonNullExpression(link) && !ts.isCallExpression(link) && link.questionDotToken) first = link.expression;
  }
  return first;
}

export function evaluateChain(cx: Context, chain: ts.Expression, node: ts.Expression): Value {
  const object = testable(at(cx, node), evaluate(cx, node));
  const goOn = (): Value => {
    const present = without(cx, object, isNullishCase);
    const value = isUnionValue(present) ? { ...present, site: undefined } : present;
    return evaluate({ ...cx, tested: { node, scope: cx.scope, value } }, chain);
  };
  if (isNullish(object)) return UNDEFINED;
  // A field of an element that is out of range knows so itself, but a method's result does not.
  const isTested =
    isUnionValue(object) || object.kind === 'tagged' || classOf(object) !== undefined || isSeveral(typeOf(object));
  return isTested ? either(cx, isOneOf(cx, object, isNullishCase), () => UNDEFINED, goOn) : goOn();
}
