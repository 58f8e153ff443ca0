// A table that is too long for a shader's source is a buffer, whose contents travel with the kernel.
import { memoize } from '../../../runtime/core/layout.js';
import { placeOf, convert, zero } from '../../ir/build.js';
import type { Block, Expr, Variable, ExprOf } from '../../ir/nodes.js';
import { scalarsOf } from '../../ir/scalars-of.js';
import { arrayType, scalarOf, typeKey, type Type } from '../../ir/types.js';
import { walkExpressions } from '../../ir/walk.js';
import { strideInWords, usedWords, wordsOfLiteral } from '../../memory/words.js';
import { LIMITS } from '../limits.js';
import type { Context } from '../lowering/context.js';
import { newVariable } from '../lowering/emit.js';
import type { Session } from '../lowering/session.js';
import { coerce } from '../types/coerce.js';
import { withoutLiterals, type Shape } from '../types/shapes.js';
import { isStatic, type ListValue, type ReferenceValue } from '../values/values.js';
import { holdsHalves, unpacked } from '../../memory/narrow.js';
import { isInside, ofType } from '../../analysis/bigint-ranges.js';

/** By their contents, so that a table which is reached in several ways takes one binding. */
const tablesOf = memoize((_: Session) => new Map<string, Variable>());

export const isLongTable = (list: ListValue): boolean => list.items.length > LIMITS.tableLength && isStatic(list);

/** Whether memory would hold it as it is. */
function isStorable(scalar: Expr): boolean {
  if (scalar.kind !== 'literal' || typeof scalar.value !== 'bigint') return scalar.kind === 'literal';
  return isInside({ low: scalar.value, high: scalar.value }, ofType(scalarOf(scalar.type)));
}

/** `rows` has the literals of each element. */
function contentsOf(rows: readonly Expr[][], element: Type): number[] {
  const [stride, used] = [strideInWords(element), usedWords(element)];
  const kinds = scalarsOf(zero(element)).map(({ type }) => scalarOf(type));
  const contents = Array<number>(stride * rows.length).fill(0);
  rows.forEach((row, index) =>
    row.forEach((scalar, k) => {
      const words = wordsOfLiteral(convert(scalar, kinds[k]) as ExprOf<'literal'>);
      words.forEach((word, at) => (contents[index * stride + used[k] + at] = word));
    }),
  );
  return contents;
}

/** Undefined unless its elements are plain numbers of 32 or 64 bits, or are made of those. */
export function longTable(
  cx: Context,
  list: ListValue,
  element: Shape,
): Pick<ReferenceValue, 'place' | 'shape'> | undefined {
  if (holdsHalves(element.type)) return undefined;
  const rows = list.items.map((item) => scalarsOf(coerce(cx, item, element.type)));
  if (!rows.every((row) => row.every(isStorable))) return undefined;
  const contents = contentsOf(rows, element.type);
  const digits = rows.flatMap((row) => row.flatMap((scalar) => (scalar as ExprOf<'literal'>).digits ?? []));
  const asDoubles = digits.length > 0 ? (promoted: Type) => contentsOf(rows, promoted) : undefined;
  const type = arrayType(unpacked(element.type));
  const [tables, key] = [tablesOf(cx.session), `${typeKey(type)} ${contents.join()} ${digits.join()}`];
  if (!tables.has(key))
    tables.set(key, { ...newVariable(cx, list.name ?? 'table', type, 'buffer'), contents, asDoubles });
  return { place: placeOf(tables.get(key)!), shape: withoutLiterals({ type, members: [element] }) };
}

/** The parameters that a body needs beyond those of its source. */
export function longTablesIn(body: Block): Variable[] {
  const found = new Set<Variable>();
  walkExpressions(body, (expr) => {
    const root = expr.kind === 'load' ? expr.place.root : expr.kind === 'length' ? expr.buffer : undefined;
    if (root?.contents) found.add(root);
  });
  return [...found];
}
