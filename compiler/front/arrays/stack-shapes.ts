// An array whose length changes is copied, assigned and nested as a struct: its length, then the room for its elements.
import { I32, arrayType, containsType, memberCount, type ArrayType, type Type } from '../../ir/types.js';
import { isTuple, joinAll, memberShape, structShape, type Shape } from '../types/shapes.js';
import type { Combine } from '../unions/shapes.js';

// No type in the source can have these names.
const GROWING = 'growing array';
/** Nothing has been stored in it so far, so its element type is a placeholder. */
const EMPTY = 'empty array';
export const NATURAL: Shape = { type: I32, trait: 'natural' };

/** Until an array's elements have a type they pass for integers, which code that moves them about then seems to store. */
export const combineElements = (a: Shape, b: Shape, combine: Combine): Shape | undefined =>
  combine(a, b) ?? (a.trait === 'natural' ? b : b.trait === 'natural' ? a : undefined);

export const isStackType = (type: Type | undefined): boolean =>
  type?.kind === 'struct' && (type.name === GROWING || type.name === EMPTY);

export const containsStack = (shape: Shape | undefined): boolean => !!shape && containsType(shape.type, isStackType);

export interface Contents {
  readonly capacity: number;
  readonly element?: Shape;
  readonly typedArray?: string;
}

export function stackShape({ capacity, element, typedArray }: Contents): Shape {
  const held = element ?? NATURAL;
  const items = { type: { ...arrayType(held.type, Math.max(capacity, 1)), typedArray }, members: [held] };
  return structShape(element ? GROWING : EMPTY, ['array length', element ? 'items' : 'no items'], [NATURAL, items]);
}

/** Undefined unless it is some kind of array, with elements of one type. */
export function contentsOfShape(shape: Shape): Contents | undefined {
  const { type } = shape;
  if (type.kind === 'array')
    return type.length
      ? { capacity: type.length, element: memberShape(shape), typedArray: type.typedArray }
      : undefined;
  if (type.kind !== 'struct') return undefined;
  if (isStackType(type)) {
    const contents = contentsOfShape(memberShape(shape, 1)) as Contents;
    return type.name === EMPTY ? { capacity: contents.capacity } : contents;
  }
  const element = isTuple(type) && joinAll(type.fields.map((_, index) => memberShape(shape, index)));
  return element ? { capacity: type.fields.length, element } : undefined;
}

/** Whether only a stack can hold both. */
export function differInLength({ type: a }: Shape, { type: b }: Shape): boolean {
  if (isStackType(a) || isStackType(b)) return true;
  const isArray = (type: Type): type is ArrayType => type.kind === 'array';
  return (
    [a, b].some(isArray) && [a, b].every((type) => isArray(type) || isTuple(type)) && memberCount(a) !== memberCount(b)
  );
}

export function combineStacks(a: Shape, b: Shape, combine: Combine): Shape | undefined {
  const [x, y] = [contentsOfShape(a), contentsOfShape(b)];
  if (!x || !y) return undefined;
  const capacity = Math.max(x.capacity, y.capacity);
  if (!x.element || !y.element) return stackShape({ ...(x.element ? x : y), capacity });
  const element = x.typedArray === y.typedArray && combineElements(x.element, y.element, combine);
  return element ? stackShape({ ...x, capacity, element }) : undefined;
}
