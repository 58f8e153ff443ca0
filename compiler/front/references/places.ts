// References as the front end makes them, and how two places can overlap.
import { load } from '../../ir/build.js';
import { sameExpr } from '../../ir/equal.js';
import type { Expr, Place, StatementOf, Step, Variable } from '../../ir/nodes.js';
import { mapIndices } from '../../ir/rewrite.js';
import { valueOfLet } from '../constants/formulas.js';
import type { Context } from '../lowering/context.js';
import { emit, isUnchanging, newVariable, snapshotExpr } from '../lowering/emit.js';
import { isCopyable, isImmutable, type ReferenceValue } from '../values/values.js';
import { hasComponents } from '../components/homes.js';

/** A name for one struct or array in memory. If that may be overwritten while the name lives, reads go to `snapshot`. */
export interface Alias {
  readonly place: AliasedPlace;
  readonly snapshot: Variable;
}

export interface AliasedPlace extends Place {
  /** The alias that this place was reached through. */
  readonly via?: Alias;
}

export const aliasOf = (place: AliasedPlace): Alias | undefined => place.via;

export const snapshotIndices = (cx: Context, reference: ReferenceValue): ReferenceValue => ({
  ...reference,
  place: mapIndices(reference.place, (index) => snapshotExpr(cx, index, 'index')),
});

/** Fixes the place that a reference names, and marks the spot for `resolveAliases`. */
export function bindReference(cx: Context, reference: ReferenceValue, name: string): ReferenceValue {
  const bound = snapshotIndices(cx, reference);
  const { place } = bound;
  const isWholeTile = place.root.space === 'shared' && place.path.length === 0;
  if (
    bound.readOnly ||
    isWholeTile ||
    !isCopyable(place.type) ||
    (isImmutable(place.type) && !hasComponents(place.type))
  )
    return bound;
  const alias: Alias = { place, snapshot: newVariable(cx, name, place.type, 'local') };
  cx.attempt.aliases.set(emit(cx, { kind: 'var', variable: alias.snapshot, value: load(place) }), alias);
  const reached: AliasedPlace = { ...place, via: alias };
  return { ...bound, place: reached };
}

/** Whether the shorter of two places may hold the longer. */
export function mayOverlap(a: Place, b: Place): boolean {
  return (
    a.root === b.root && a.path.every((step, depth) => depth >= b.path.length || !surelyDiffer(step, b.path[depth]))
  );
}

/** Whether `outer` is, or holds, `inner` for certain. */
export function surelyHolds(outer: Place, inner: Place): boolean {
  return (
    outer.root === inner.root &&
    outer.path.length <= inner.path.length &&
    outer.path.every((step, depth) => surelySame(step, inner.path[depth]))
  );
}

function surelyDiffer(a: Step, b: Step): boolean {
  if (a.kind === 'field' || b.kind === 'field') return !surelySame(a, b);
  return a.index.kind === 'literal' && b.index.kind === 'literal' && a.index.value !== b.index.value;
}

function surelySame(a: Step, b: Step): boolean {
  if (a.kind === 'index' && b.kind === 'index') return isUnchanging(a.index) && sameIndex(a.index, b.index);
  return a.kind === 'field' && b.kind === 'field' && a.field === b.field;
}

/** What a `let` was made of, if that is still its value. */
function opened(index: Expr): Expr {
  const value = index.kind === 'load' && index.place.path.length === 0 && valueOfLet(index.place.root);
  return value && isUnchanging(value) ? value : index;
}

function sameIndex(first: Expr, second: Expr): boolean {
  const [a, b] = [opened(first), opened(second)];
  if (sameExpr(a, b) || sameExpr(a, second) || sameExpr(first, b)) return true;
  if (a.kind === 'literal' && b.kind === 'literal') return a.value === b.value;
  if (a.kind === 'swizzle' && b.kind === 'swizzle') return a.components[0] === b.components[0] && sameIndex(a.of, b.of);
  return (
    a.kind === 'load' &&
    b.kind === 'load' &&
    a.place.path.length === b.place.path.length &&
    surelyHolds(a.place, b.place)
  );
}

export const overwrites = (stored: Place, { place }: Alias): boolean =>
  stored.path.length <= place.path.length && mayOverlap(stored, place);
export const writesInside = (stored: Place, { place }: Alias): boolean =>
  stored.path.length > place.path.length && mayOverlap(stored, place);

/** The source of a store like `items[i] = p`, where `p` names `items[i]`. */
export const storedBack = ({ place, value }: StatementOf<'store'>): Place | undefined =>
  value.kind === 'load' && value.place.path.length === place.path.length && surelyHolds(place, value.place)
    ? value.place
    : undefined;
