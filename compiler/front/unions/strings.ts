// The characters of a constant string, as in `'0'.charCodeAt(0)`.
import type { ts } from 'ts-morph';
import { fail, type Context } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import { evaluateItems } from '../syntax/literals.js';
import { elementOf } from '../values/members.js';
import { constant, listOf, settle, type Value } from '../values/values.js';

export function callStringMethod(cx: Context, node: ts.CallExpression, text: string, name: string): Value {
  const [index = constant(0)] = evaluateItems(cx, node.arguments);
  if (index.kind === 'constant' && (name === 'charCodeAt' || name === 'codePointAt'))
    return constant(text[name](Number(index.value)));
  if (name !== 'charCodeAt') fail(cx, PROBLEMS.string, `In a kernel, a string has charCodeAt, but no ${name}.`);
  const codes = Array.from({ length: text.length }, (_, k) => constant(text.charCodeAt(k)));
  return settle(elementOf(cx, { ...listOf(codes), name: 'text', isTable: true }, index));
}
