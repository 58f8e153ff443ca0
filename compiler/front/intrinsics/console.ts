import { ts } from 'ts-morph';
import type { Expr } from '../../ir/nodes.js';
import { materialise } from '../types/coerce.js';
import { fail, requireKernel, type Context } from '../lowering/context.js';
import { emit, inOrder } from '../lowering/emit.js';
import { requireSign } from '../numbers/conversions.js';
import { PROBLEMS } from '../problems.js';
import { evaluateCondition, negated, runEither } from '../syntax/conditions.js';
import { evaluateItems, templateParts } from '../syntax/literals.js';
import { UNDEFINED, constant, isNumeric, partsOf, type Value } from '../values/values.js';

export function callConsole(cx: Context, node: ts.CallExpression, method: string): Value {
  if (method !== 'log' && method !== 'assert')
    fail(cx, PROBLEMS.unsupported, `A kernel has no console.${method}.`, { fix: 'Use console.log or console.assert.' });
  requireKernel(cx);
  const [condition, ...rest] = node.arguments;
  const isAssert = method === 'assert';
  const piecesOf = (argument: ts.Expression, index: number): Value => {
    const pieces = ts.isTemplateExpression(argument)
      ? templateParts(cx, argument)
      : evaluateItems(cx, [argument]).flatMap((value, position) => (position > 0 ? [constant(' '), value] : [value]));
    return { kind: 'list', items: index > 0 ? [constant(' '), ...pieces] : pieces };
  };
  const fails = (): Value => (isAssert && condition ? negated(evaluateCondition(cx, condition)) : constant(true));
  const [prints, ...pieces] = inOrder(cx, [
    fails,
    ...(isAssert ? rest : node.arguments).map((argument, index) => () => piecesOf(argument, index)),
  ]);

  const parts: (string | Expr)[] = [];
  for (const piece of pieces.flatMap(partsOf)) {
    const last = parts.at(-1);
    if (piece.kind !== 'constant')
      parts.push(materialise(cx, isNumeric(piece) ? requireSign(cx, piece, 'printed') : piece));
    else if (typeof last === 'string') parts[parts.length - 1] = last + String(piece.value);
    else parts.push(String(piece.value));
  }
  runEither(cx, prints, () => emit(cx, { kind: 'log', level: method, parts }));
  return UNDEFINED;
}
