// A place that holds instances of several classes is a struct: a tag, then room for one instance of each class.
import { construct, literal, load, zero } from '../../ir/build.js';
import type { Expr } from '../../ir/nodes.js';
import { I32, containsType, type StructType, type Type } from '../../ir/types.js';
import type { Context } from '../lowering/context.js';
import { emit, snapshot, snapshotExpr } from '../lowering/emit.js';
import { indexOf } from '../numbers/conversions.js';
import { coerce } from '../types/coerce.js';
import { declareResult } from '../types/merge.js';
import { memberShape, structShape, type Shape } from '../types/shapes.js';
import type { Combine } from '../unions/shapes.js';
import { memberAt } from '../values/members.js';
import { presenceOf } from '../values/presence.js';
import { UNDEFINED, settle, type Value } from '../values/values.js';
import { dispatch } from './dispatch.js';
import { classOf, classOfType } from './values.js';

/** No type in the source can have this name. */
const NAME = 'one of several classes';

export const isSeveral = (type: Type | undefined): boolean => type?.kind === 'struct' && type.name === NAME;
export const containsSeveral = (shape: Shape | undefined): boolean => !!shape && containsType(shape.type, isSeveral);

const brandId = ({ type }: Shape): number => (type as StructType).brand!.id;

function instancesIn(shape: Shape): Shape[] {
  if (!isSeveral(shape.type)) return classOfType(shape.type) ? [shape] : [];
  return (shape.type as StructType).fields.slice(1).map((_, index) => memberShape(shape, index + 1));
}

/** Undefined unless both are instances. */
export function combineClasses(a: Shape, b: Shape, combine: Combine): Shape | undefined {
  const sides = [a, b].map(instancesIn);
  if (sides.some(({ length }) => length === 0)) return undefined;
  const byClass = new Map<number, Shape>();
  for (const shape of sides.flat()) {
    const known = byClass.get(brandId(shape));
    const both = known ? combine(known, shape) : shape;
    if (!both) return undefined;
    byClass.set(brandId(shape), both);
  }
  const members = [...byClass.values()].sort((x, y) => brandId(x) - brandId(y));
  const names = members.map(({ type }, index) => `as${classOfType(type)!.name} ${index}`);
  return structShape(NAME, ['class tag', ...names], [{ type: I32 }, ...members]);
}

/** The struct in the form that each use branches on. Any other value stays as it is. */
export function byClass(cx: Context, given: Value): Value {
  if (!('shape' in given) || !isSeveral(given.shape.type)) return given;
  const value =
    given.kind === 'runtime'
      ? { ...given, expr: snapshotExpr(cx, given.expr, 'instance') }
      : (snapshot(cx, given, 'instance') as typeof given);
  const tag = snapshotExpr(cx, indexOf(cx, settle(memberAt(cx, value, 0))), 'tag');
  const presence = presenceOf(value);
  const options = instancesIn(value.shape).map((_, index) => memberAt(cx, value, index + 1));
  return { kind: 'tagged', tag, options, presence: presence === 'unknown' ? undefined : presence };
}

/** A copy, where the value or the type is one of several classes. Undefined if the type has no room for it. */
export function asSeveral(cx: Context, given: Value, type: StructType): Expr | undefined {
  const value = byClass(cx, given);
  if (value.kind === 'tagged') {
    const { place } = declareResult(cx, { type }, 'instance');
    dispatch(cx, value, (here, option) => {
      emit(here, { kind: 'store', place, value: coerce(here, option, type) });
      return UNDEFINED;
    });
    return load(place);
  }
  const slots = type.fields.slice(1).map((field) => field.type);
  const tag = slots.findIndex((slot) => classOfType(slot) === classOf(value));
  if (tag < 0) return undefined;
  return construct(type, [
    literal('i32', tag),
    ...slots.map((slot, index) => (index === tag ? coerce(cx, value, slot) : zero(slot))),
  ]);
}
