// `a === out`, by which published code tells whether it works in place.
import { allOf, binary } from '../../ir/build.js';
import type { Expr, Variable } from '../../ir/nodes.js';
import { scalarOf } from '../../ir/types.js';
import { sourceOfTable } from '../build-time/index.js';
import { NeedsInlining, type Context } from '../lowering/context.js';
import { constant, isImmutable, runtime, type ReferenceValue, type Value } from '../values/values.js';

/** The locals that are assigned to, and so may hold a copy of the object that they name. */
export const reassigned = new WeakSet<Variable>();

function isOriginal({ attempt }: Context, value: Value): boolean {
  if (value.kind === 'list' || value.kind === 'record') return sourceOfTable(value) !== undefined;
  if (value.kind !== 'reference' || isImmutable(value.shape.type) || (value.row && !value.row.stack)) return false;
  const { root } = value.place;
  const holdsCopy = [...attempt.borrows.keys(), ...attempt.copies.keys()].some(
    (each) => (each.kind === 'var' ? each.variable : each.kind === 'store' && each.place.root) === root,
  );
  return !reassigned.has(root) && !holdsCopy;
}

function samePlace({ place: a }: ReferenceValue, { place: b }: ReferenceValue): Value | undefined {
  if (a.root !== b.root || a.path.length !== b.path.length) return constant(false);
  const tests: Expr[] = [];
  for (const [depth, x] of a.path.entries()) {
    const y = b.path[depth];
    if (x.kind === 'field' || y.kind === 'field') {
      if (x.kind !== 'field' || y.kind !== 'field' || x.field !== y.field) return constant(false);
    } else if (scalarOf(x.index.type) !== scalarOf(y.index.type)) return undefined;
    else if (x.index !== y.index) tests.push(binary('==', x.index, y.index));
  }
  return tests.length > 0 ? runtime(allOf(tests)) : constant(true);
}

/** Undefined if that cannot be told. */
export function isSameObject(cx: Context, left: Value, right: Value): Value | undefined {
  for (const side of [left, right]) {
    if ('moveToMemory' in side) side.moveToMemory?.(cx);
    if (side.kind === 'reference' && side.readOnly === 'argument') throw new NeedsInlining();
  }
  if (!isOriginal(cx, left) || !isOriginal(cx, right)) return undefined;
  if (left.kind !== 'reference' || right.kind !== 'reference')
    return constant(sourceOfTable(left) === sourceOfTable(right));
  // One buffer may be passed twice, if neither use writes it.
  if (left.readOnly === 'buffer' && right.readOnly === 'buffer' && left.place.root !== right.place.root)
    return undefined;
  return samePlace(left, right);
}
