// A table that is too long for a shader's source is a buffer, whose contents travel with the kernel.
import { memoize } from '../../../runtime/core/layout.js';
import { placeOf } from '../../ir/build.js';
import type { Block, Expr, Variable } from '../../ir/nodes.js';
import { scalarsOf } from '../../ir/scalars-of.js';
import { arrayType, scalarOf, typeKey, type Type } from '../../ir/types.js';
import { walkExpressions } from '../../ir/walk.js';
import { strideInWords, usedWords } from '../../memory/words.js';
import { LIMITS } from '../limits.js';
import type { Context } from '../lowering/context.js';
import { newVariable } from '../lowering/emit.js';
import type { Session } from '../lowering/session.js';
import { coerce } from '../types/coerce.js';
import { withoutLiterals, type Shape } from '../types/shapes.js';
import { isStatic, type ListValue, type ReferenceValue } from '../values/values.js';
import { holdsHalves, unpacked } from '../../memory/narrow.js';

/** By their contents, so that a table which is reached in several ways takes one binding. */
const tablesOf = memoize((_: Session) => new Map<string, Variable>());

export const isLongTable = (list: ListValue): boolean => list.items.length > LIMITS.tableLength && isStatic(list);

const FLOAT = new Float32Array(1);
const FLOAT_BITS = new Uint32Array(FLOAT.buffer);

function wordOf(scalar: Expr): number | undefined {
  if (scalar.kind !== 'literal') return undefined;
  if (scalarOf(scalar.type) !== 'f32') return Number(scalar.value) >>> 0;
  FLOAT[0] = Number(scalar.value);
  return FLOAT_BITS[0];
}

function contentsOf(cx: Context, list: ListValue, element: Type): number[] | undefined {
  const [stride, used] = [strideInWords(element), usedWords(element)];
  const contents = Array<number>(stride * list.items.length).fill(0);
  for (const [index, item] of list.items.entries()) {
    for (const [k, scalar] of scalarsOf(coerce(cx, item, element)).entries()) {
      const word = wordOf(scalar);
      if (word === undefined) return undefined;
      contents[index * stride + used[k]] = word;
    }
  }
  return contents;
}

/** Undefined unless its elements are plain numbers of 32 bits, or are made of those. */
export function longTable(
  cx: Context,
  list: ListValue,
  element: Shape,
): Pick<ReferenceValue, 'place' | 'shape'> | undefined {
  if (holdsHalves(element.type)) return undefined;
  const contents = contentsOf(cx, list, element.type);
  if (!contents) return undefined;
  const type = arrayType(unpacked(element.type));
  const [tables, key] = [tablesOf(cx.session), `${typeKey(type)} ${contents.join()}`];
  if (!tables.has(key)) tables.set(key, { ...newVariable(cx, list.name ?? 'table', type, 'buffer'), contents });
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
