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
import { holdsUnion } from '../unions/declared.js';
import { forEachAlternative } from '../unions/tests.js';
import { isUnionValue, testable } from '../unions/values.js';
import { loggedWords } from './logged-words.js';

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

  const all = pieces.flatMap(partsOf).map((piece) => testable(cx, piece));
  runEither(cx, prints, () => emitLine(cx, method, all));
  return UNDEFINED;
}

const MOST_UNIONS = 4;

/** A line's text is fixed, so each alternative of a union has a line of its own. */
function emitLine(cx: Context, level: 'log' | 'assert', pieces: readonly Value[]): void {
  const [union, ...others] = pieces.filter(isUnionValue);
  if (others.length >= MOST_UNIONS)
    fail(cx, PROBLEMS.limit, `A line prints at most ${MOST_UNIONS} optional values or strings.`, { fix: 'Split it.' });
  if (union) return forEachAlternative(cx, union, (it) => emitLine(cx, level, pieces.with(pieces.indexOf(union), it)));
  const parts: (string | Expr)[] = [];
  for (const piece of pieces) {
    const last = parts.at(-1);
    if (piece.kind !== 'constant') parts.push(printable(cx, piece));
    else if (typeof last === 'string') parts[parts.length - 1] = last + String(piece.value);
    else parts.push(String(piece.value));
  }
  emit(cx, { kind: 'log', level, parts });
}

function printable(cx: Context, piece: Value): Expr {
  const expr = materialise(cx, isNumeric(piece) ? requireSign(cx, piece, 'printed') : piece);
  if (!holdsUnion(expr.type)) return loggedWords(cx, expr);
  return fail(cx, PROBLEMS.unsupported, 'An object with an optional field or a string cannot be printed whole.', {
    fix: 'Print its fields.',
  });
}
