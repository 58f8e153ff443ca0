// A stack that is assigned, chosen at run time or kept in another array is a struct, under the rules for any struct.
import { plus } from '../../ir/arithmetic.js';
import { binary, construct, literal, load, placeOf, read, zero } from '../../ir/build.js';
import type { Expr, Place } from '../../ir/nodes.js';
import { assign } from '../../ir/statements.js';
import { I32, memberType, type ArrayType, type Type } from '../../ir/types.js';
import { nameNode } from '../classes/instances.js';
import { fail, spanOf, type Context } from '../lowering/context.js';
import { capture, emit, emitLet, nameFor, newVariable } from '../lowering/emit.js';
import { declareLocal, store } from '../names/locals.js';
import { PROBLEMS } from '../problems.js';
import { snapshotIndices } from '../references/places.js';
import { coerce } from '../types/coerce.js';
import { isTuple, memberShape } from '../types/shapes.js';
import { itemsOf, memberAt, stepInto } from '../values/members.js';
import { constant, runtime, settle, typeOf, type ReferenceValue, type Value } from '../values/values.js';
import { rowOver } from './rows.js';
import { sliceAt } from './slices.js';
import { contentsOfShape, isStackType, stackShape, type Contents } from './stack-shapes.js';
import { canGrow, growerAt, requireStack } from './stacks.js';
import { cellShape } from './typed.js';

export function isArray(value: Value): boolean {
  const type = typeOf(value);
  return value.kind === 'list' || (!!type && (type.kind === 'array' || isTuple(type) || isStackType(type)));
}

/** Whether it is an array whose length only the run tells. */
export function hasRunTimeLength(value: Value): boolean {
  const type = typeOf(value);
  return isStackType(type) || (type?.kind === 'array' && type.length === undefined);
}

/** The struct of a stack as a row of its elements. Any other value stays as it is. */
export function opened(cx: Context, value: Value): Value {
  if (!('shape' in value) || !isStackType(value.shape.type)) return value;
  const whole: ReferenceValue =
    value.kind === 'reference'
      ? snapshotIndices(cx, value)
      : { kind: 'reference', place: placeOf(emitLet(cx, 'items', value.expr)), shape: value.shape, readOnly: 'table' };
  const [{ place: length }, items] = [0, 1].map((field) => memberAt(cx, whole, field) as ReferenceValue);
  const contents = contentsOfShape(whole.shape) as Contents;
  const { capacity } = contents;
  const [{ widen }, isEmpty] = [whole, !contents.element];
  return rowOver(
    { ...items, widen: widen && ((all) => widen(stackShape({ ...contents, element: memberShape(all) }))) },
    {
      start: literal('i32', 0),
      length: isEmpty ? literal('i32', 0) : load(length),
      bound: { most: capacity, isOpen: true },
      stack: { length, capacity, isEmpty, whole },
    },
  );
}

export function newStoredStack(
  cx: Context,
  items: readonly Value[],
  capacity: number,
  typedArray?: string,
): ReferenceValue {
  const shape = stackShape({ capacity, typedArray, element: typedArray ? cellShape(typedArray) : undefined });
  const here = { ...cx, inference: cx.inference.child(cx.node) };
  const whole = declareLocal(here, nameNode(nameFor(cx, 'items')), { ...runtime(zero(shape.type)), shape }, undefined);
  const row = opened(cx, whole) as ReferenceValue;
  items.forEach((item, index) => store(cx, memberAt(cx, row, index) as ReferenceValue, item));
  if (items.length > 0) store(cx, memberAt(cx, whole, 0) as ReferenceValue, constant(items.length));
  return whole;
}

/** Nothing counts what is added to a struct, so it gets the kernel's capacity, and each addition is checked. */
export function reserveInStruct(cx: Context, { shape, widen }: ReferenceValue, more: number): Value {
  const capacity = Math.max(cx.attempt.arrayCapacity, more);
  if ((contentsOfShape(shape) as Contents).capacity >= capacity) return constant(true);
  if (widen?.(stackShape({ capacity })) === false) return constant(true);
  return fail(cx, PROBLEMS.arrayMethod, 'This array has no room to grow.', { fix: 'Add to a copy: [...it].' });
}

/** A copy of an array as the struct of a stack. Undefined if it does not fit. */
export function asStack(cx: Context, value: Value, type: Type): Expr | undefined {
  if (value.kind === 'reference' && value.row) {
    const site = value.row.stack?.home?.site;
    if (site) growerAt(site, { isStored: true })(cx);
    return sliceAt(value.place)?.copy(cx);
  }
  // A change of length through the copy must show as a write that the original misses.
  if (value.kind === 'reference' && canGrow(value)) requireStack(cx, value);
  const room = memberType(type, 1) as Required<ArrayType>;
  if (isStackType(typeOf(value))) return converted(cx, opened(cx, value) as ReferenceValue, type, room);
  const items = isArray(value) ? itemsOf(cx, value) : undefined;
  if (!items || items.length > room.length) return undefined;
  if (items.length === 0) return zero(type);
  const parts = items.map((item) => coerce(cx, item, room.element));
  const length = literal('i32', items.length);
  if (items.length === room.length) return construct(type, [length, construct(room, parts)]);
  const [whole, row] = newCopy(cx, type, length);
  for (const [index, part] of parts.entries())
    emit(cx, { kind: 'store', place: (memberAt(cx, row, index) as ReferenceValue).place, value: part });
  return load(whole);
}

function newCopy(cx: Context, type: Type, length: Expr): [whole: Place, items: ReferenceValue] {
  const variable = newVariable(cx, 'copied', type, 'local');
  emit(cx, { kind: 'var', variable, value: zero(type) });
  const whole: ReferenceValue = { kind: 'reference', place: placeOf(variable), shape: { type } };
  emit(cx, { kind: 'store', place: (memberAt(cx, whole, 0) as ReferenceValue).place, value: length });
  return [whole.place, memberAt(cx, whole, 1) as ReferenceValue];
}

/** From a stack of another capacity or element type. */
function converted(cx: Context, source: ReferenceValue, type: Type, room: Required<ArrayType>): Expr | undefined {
  const { length, stack } = source.row!;
  const { capacity, element } = contentsOfShape(stack!.whole!.shape) as Contents;
  if (!element) return zero(type);
  if (capacity > room.length) return undefined;
  const [whole, items] = newCopy(cx, type, length);
  const counter = newVariable(cx, 'index', I32, 'local');
  emit(cx, { kind: 'var', variable: counter, value: literal('i32', 0) });
  const step = { kind: 'index', index: read(counter), inRange: true } as const;
  const [body] = capture(cx, () => {
    const value = coerce(cx, settle(stepInto(cx, source, step)), room.element);
    emit(cx, { kind: 'store', place: stepInto(cx, items, step).place, value });
  });
  const continuing = [assign(counter, plus(step.index, 1), spanOf(cx))];
  emit(cx, { kind: 'loop', label: { name: 'loop' }, condition: binary('<', step.index, length), body, continuing });
  return load(whole);
}
