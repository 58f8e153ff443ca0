// A shape is a type with what inference knows beyond it. Joining two gives the shape that holds both.
import { allValuesOf, I32_MAX, isWithin, union, type Interval } from '../../analysis/intervals.js';
import {
  BOOL,
  F32,
  I32,
  U32,
  arrayType,
  isFloat,
  isInteger,
  memberType,
  sameType,
  scalarOf,
  scalarType,
  storedIn,
  typeKey,
  isBigintType,
  type ArrayType,
  type StructType,
  type Type,
} from '../../ir/types.js';
import { isCopyable, type NumberConstant, type Value } from '../values/values.js';
import { combineObjects, needsOwnShape } from '../unions/objects.js';
import { combineUnions, isCase, isUnion, unionShape } from '../unions/shapes.js';
import { brandOf, classOfType, recordOf, type InstanceValue } from '../classes/values.js';
import { sliceAt } from '../arrays/slices.js';
import { combineStacks, containsStack, differInLength, stackShape } from '../arrays/stack-shapes.js';
import { combineClasses, containsSeveral, isSeveral } from '../classes/several.js';
import { narrowShape } from './narrow.js';

export type Trait =
  | 'natural' // an i32 made from ids, lengths and positive literals, which may meet a u32
  | 'fromUnsigned' // an i32 made from u32s that fit one, which may meet a u32 too
  | 'mixed' // the bits of arithmetic on an i32 with a u32, held as i32: its sign is unknown
  | 'whole'; // a float that a rounding function gave, which may serve as an integer

export interface Shape {
  readonly type: Type;
  readonly trait?: Trait;
  /** Where an integer, or each in a vector, is taken to lie in JavaScript. It chooses between i32 and u32, and is no proof. */
  readonly range?: Interval;
  /** Only numbers without a declared type have this shape so far. */
  readonly literal?: boolean;
  /** Of a constant with a declared type. */
  readonly declared?: boolean;
  /** One for each field of a struct, or one for all elements of an array. */
  readonly members?: readonly Shape[];
}

/** Ids, counters and other signed numbers of which nothing is known are taken to be no larger. */
const MODEST = 2 ** 15;

export function rangeOf({ type, trait, range }: Shape): Interval {
  if (range) return range;
  return scalarOf(type) === 'i32'
    ? [trait === 'natural' ? 0 : -MODEST, MODEST]
    : allValuesOf(scalarType(scalarOf(type)));
}

export const fitsSigned = (shape: Shape): boolean =>
  scalarOf(shape.type) === 'i32' ? shape.trait !== 'mixed' : isWithin(rangeOf(shape), [0, I32_MAX]);

/** Whether it is a u32 that fits an i32, or an i32 that is made from such. */
export const isFromUnsigned = (shape: Shape): boolean =>
  shape.trait === 'fromUnsigned' ||
  (scalarOf(shape.type) === 'u32' && !shape.literal && !shape.declared && fitsSigned(shape));

const BOUNDS = [0, 2 ** 8, 2 ** 12, 2 ** 16, 2 ** 24, I32_MAX];
/** A total of numbers up to this size stops growing at 2^24, since a loop is taken to be short. */
const LARGEST_TERM = 2 ** 17;

/** One of a few ranges, so that inference soon ends and a helper has few specialisations. */
function roughRange(shape: Shape): Interval | undefined {
  if (!shape.range || !isFromUnsigned(shape)) return undefined;
  const [low, high] = [-shape.range[0], shape.range[1]].map(
    (size) => BOUNDS.find((bound) => size <= bound + (bound === 2 ** 24 ? LARGEST_TERM : 0)) ?? I32_MAX,
  );
  return [0 - low, high];
}

const memberSlot = ({ type }: Shape, index: number): number => (type.kind === 'struct' ? index : 0);

export function memberShape(shape: Shape, index = 0): Shape {
  const type = memberType(shape.type, index);
  if (shape.type.kind === 'vector') return { ...shape, type };
  const stored = storedIn(shape.type, index);
  return shape.members?.[memberSlot(shape, index)] ?? (stored ? narrowShape(stored) : { type });
}

function membersOf(shape: Shape): Shape[] {
  const { type } = shape;
  if (type.kind === 'struct') return type.fields.map((_, index) => memberShape(shape, index));
  return type.kind === 'array' ? [memberShape(shape)] : [];
}

function withMembers({ type }: Shape, members: readonly Shape[]): Shape {
  if (type.kind === 'array') return { type: { ...type, element: members[0].type }, members };
  if (type.kind !== 'struct') return { type };
  const fields = type.fields.map((field, index) => ({ ...field, type: members[index].type }));
  return { type: { ...type, fields }, members };
}

export const withMember = (shape: Shape, index: number, member: Shape): Shape =>
  withMembers(shape, membersOf(shape).with(memberSlot(shape, index), member));

export function structShape(
  name: string,
  fieldNames: readonly string[],
  members: readonly Shape[],
  brand?: StructType['brand'],
): Shape {
  const fields = fieldNames.map((fieldName, index) => ({ name: fieldName, type: members[index].type }));
  return { type: { kind: 'struct', name, fields, ...(brand && { brand }) }, members };
}

/** An array whose items differ in type is a struct with numbered fields. */
export const isTuple = (type: Type): boolean =>
  type.kind === 'struct' && type.fields.every(({ name }, index) => name === String(index));

export function shapeKey(shape: Shape): string {
  if (shape.type.kind !== 'array' && shape.type.kind !== 'struct')
    return [typeKey(shape.type), shape.trait, roughRange(shape)].join();
  return `${typeKey(shape.type)}(${membersOf(shape).map(shapeKey).join()})`;
}

export function constantShape({ value, scalar, float }: NumberConstant): Shape {
  const range = [value, value] as const;
  const trait = value >= 0 ? 'natural' : undefined;
  if (scalar === 'i32') return { type: I32, trait, range };
  if (scalar) return scalar === 'u32' ? { type: U32, range, declared: true } : { type: scalarType(scalar) };
  if (float || !Number.isInteger(value) || value < -(2 ** 31) || value >= 2 ** 32) return { type: F32, literal: true };
  return value >= 2 ** 31 ? { type: U32, range, literal: true } : { type: I32, trait, range, literal: true };
}

/** The shape of a value that is at home in memory. One with a string, null or undefined goes there only if it must. */
export const shapeOf = (value: Value): Shape | undefined => shapeIn(value, shapeOf);

/** The shape that a value has in memory, or undefined if it cannot be there. */
export function storedShapeOf(value: Value): Shape | undefined {
  if (value.kind === 'constant' && isCase(value.value)) return unionShape([value.value]);
  if (value.kind === 'tagged') return joinAll(value.options.map(storedShapeOf));
  if (value.kind === 'list' && value.items.length === 0) return stackShape({ capacity: 0 });
  if (value.kind !== 'reference' || !value.row || !(value.row.stack ?? sliceAt(value.place)))
    return shapeIn(value, storedShapeOf);
  const { typedArray } = value.shape.type as ArrayType;
  const element = value.row.stack?.isEmpty ? undefined : memberShape(value.shape);
  return stackShape({ capacity: value.row.bound.most, element, typedArray });
}

/** The one field of an instance that has none, since a struct cannot be empty. */
export const NO_FIELDS = 'no fields';

function shapeIn(value: Value, partShape: (part: Value) => Shape | undefined): Shape | undefined {
  switch (value.kind) {
    case 'constant':
      if (typeof value.value === 'boolean') return { type: BOOL };
      if (typeof value.value === 'bigint') return { type: scalarType(value.value < 0n ? 'i64' : 'u64'), literal: true };
      return typeof value.value === 'number' ? constantShape(value as NumberConstant) : undefined;
    case 'runtime':
      return value.shape;
    case 'reference': {
      const isWholeTile = value.place.root.space === 'shared' && value.place.path.length === 0;
      return isCopyable(value.shape.type) && !isWholeTile ? value.shape : undefined;
    }
    case 'list': {
      const items = allShapes(value.items.map(partShape));
      if (!items) return undefined;
      const element = joinAll(items);
      const keepsLengths = !containsStack(element) || items.some(containsStack);
      const keepsClasses = partShape === storedShapeOf || !containsSeveral(element);
      if (element && keepsLengths && keepsClasses && items.every((item) => keepsType(item, element))) {
        return { type: arrayType(element.type, items.length), members: [element] };
      }
      return structShape(
        'Tuple',
        items.map((_, index) => String(index)),
        items,
      );
    }
    case 'record': {
      if (value.class?.isLocal) return undefined;
      if (value.type && !value.class) return { type: value.type };
      const brand = value.class && brandOf(value.class);
      if (value.class && value.fields.size === 0)
        return structShape(value.class.name, [NO_FIELDS], [{ type: I32 }], brand);
      const members = allShapes([...value.fields.values()].map(partShape));
      return members && structShape(value.class?.name ?? 'Fields', [...value.fields.keys()], members, brand);
    }
    case 'instance':
      return instanceShape(value, partShape);
    default:
      return undefined;
  }
}

const beingShaped = new Set<InstanceValue>();

/** One that holds itself has no shape. */
function instanceShape(instance: InstanceValue, partShape: (part: Value) => Shape | undefined): Shape | undefined {
  if (beingShaped.has(instance)) return undefined;
  beingShaped.add(instance);
  const shape = partShape(instance.stored ?? recordOf(instance));
  beingShaped.delete(instance);
  return shape;
}

function allShapes(shapes: (Shape | undefined)[]): Shape[] | undefined {
  return shapes.length > 0 && shapes.every((shape) => shape !== undefined) ? shapes : undefined;
}

const keepsType = (item: Shape, element: Shape): boolean =>
  item.type.kind !== 'scalar' ||
  isUnion(element.type) ||
  item.literal === true ||
  sameType(item.type, element.type) ||
  (isInteger(scalarOf(element.type)) && [item, element].some(({ trait }) => trait === 'fromUnsigned'));

export function joinAll(shapes: readonly (Shape | undefined)[]): Shape | undefined {
  return shapes.reduce((a, b) => a && b && join(a, b));
}

const isNumber = ({ type }: Shape): boolean => type.kind === 'scalar' && type.scalar !== 'bool';
export const isWhole = (shape: Shape): boolean => isInteger(scalarOf(shape.type)) || shape.trait === 'whole';

/** The shape that holds the values of both, or undefined if there is none. */
export const join = (a: Shape, b: Shape): Shape | undefined => combine(a, b, joinNumbers);

/** The shape of a local, from its initialiser and from all that is assigned to it later. */
export function localShape(initial: Shape, assigned: Shape): Shape | undefined {
  return combine(initial, assigned, (first, later) => {
    const joined = { ...joinNumbers(first, later), literal: false };
    const decides = !first.literal && isInteger(scalarOf(first.type)) && first.trait !== 'mixed';
    if (!decides || !isWhole(later)) return joined;
    if (!isFromUnsigned(first))
      return { type: first.type, trait: first.trait === later.trait ? first.trait : undefined };
    // Bits that come as an i32, as in `hash ^= hash << 13`, stay unsigned.
    const isNumber =
      scalarOf(later.type) === 'u32' || later.literal || ['natural', 'fromUnsigned'].includes(later.trait!);
    return isNumber && isInteger(scalarOf(later.type)) ? joined : { type: first.type, trait: first.trait };
  });
}

function combine(a: Shape, b: Shape, numbers: (a: Shape, b: Shape) => Shape): Shape | undefined {
  if ([a, b].some(({ type }) => isBigintType(type)) && isNumber(a) && isNumber(b)) return joinBigints(a, b);
  if (isNumber(a) && isNumber(b)) return numbers(a, b);
  const parts = (x: Shape, y: Shape): Shape | undefined => combine(x, y, numbers);
  if (isUnion(a.type) || isUnion(b.type)) return combineUnions(a, b, parts);
  if (differInLength(a, b)) return combineStacks(a, b, parts);
  const [first, second] = [classOfType(a.type), classOfType(b.type)];
  if ((first && second && first !== second) || isSeveral(a.type) || isSeveral(b.type))
    return combineClasses(a, b, parts);
  if (needsOwnShape(a, b)) return combineObjects(a, b, parts);
  const others = matchingMembers(a, b);
  if (others) {
    const members = membersOf(a).map((member, index) => combine(member, others[index], numbers));
    if (!members.every((member) => member !== undefined)) return undefined;
    // With a plain struct, an instance is only its fields.
    const isPlain = a.type.kind === 'struct' && first && !second;
    return withMembers(isPlain ? { type: { ...a.type, brand: undefined } } : a, members);
  }
  if (!sameType(a.type, b.type) || a.type.kind === 'array') return undefined;
  return {
    type: a.type,
    trait: a.trait === b.trait ? a.trait : undefined,
    range: a.range && b.range && union(a.range, b.range),
  };
}

/** The members of `b` that go with those of `a`, whatever the order of its fields. */
function matchingMembers({ type }: Shape, b: Shape): Shape[] | undefined {
  const other = b.type;
  if (type.kind === 'array' && other.kind === 'array')
    return type.length === other.length && type.typedArray === other.typedArray ? membersOf(b) : undefined;
  if (type.kind === 'array' && other.kind === 'struct' && isTuple(other) && other.fields.length === type.length) {
    const element = joinAll(membersOf(b));
    return element && [element];
  }
  if (type.kind !== 'struct') return undefined;
  if (other.kind === 'array' && isTuple(type) && other.length === type.fields.length)
    return type.fields.map(() => memberShape(b));
  if (other.kind !== 'struct') return undefined;
  const indices = type.fields.map(({ name }) => other.fields.findIndex((field) => field.name === name));
  return indices.includes(-1) ? undefined : indices.map((index) => memberShape(b, index));
}

/** Outside memory, either type holds any bigint. A table of literals is signed if it must be. */
export function joinBigints(a: Shape, b: Shape): Shape | undefined {
  if (!isBigintType(a.type) || !isBigintType(b.type)) return undefined;
  if (a.literal && b.literal) return scalarOf(a.type) === 'i64' ? a : b;
  return { type: (b.literal || (!a.literal && scalarOf(a.type) === 'u64') ? a : b).type };
}

export function joinNumbers(a: Shape, b: Shape): Shape {
  const [x, y] = [scalarOf(a.type), scalarOf(b.type)];
  const literal = a.literal && b.literal;
  if (isFloat(x) || isFloat(y)) {
    const half = (x === 'f16' || a.literal) && (y === 'f16' || b.literal) && !literal;
    const scalar = x === 'f64' || y === 'f64' ? 'f64' : half ? 'f16' : 'f32';
    return { type: scalarType(scalar), trait: isWhole(a) && isWhole(b) ? 'whole' : undefined, literal };
  }
  if (a.trait === 'mixed' || b.trait === 'mixed') return { type: I32, trait: 'mixed' };
  const range = union(rangeOf(a), rangeOf(b));
  const [isNatural, isSigned] = ['natural', 'fromUnsigned'].map((trait) => a.trait === trait || b.trait === trait);
  const isNarrow = isFromUnsigned(a) || isFromUnsigned(b);
  if (isNarrow && fitsSigned(a) && fitsSigned(b)) {
    return !isSigned && (x === y || isNatural) ? { type: U32, range } : { type: I32, trait: 'fromUnsigned', range };
  }
  if (x === y)
    return {
      type: a.type,
      trait: a.trait === b.trait ? a.trait : undefined,
      literal,
      range: literal ? range : undefined,
    };
  return isNatural || isSigned ? { type: U32, literal } : { type: I32, trait: 'mixed' };
}

/** The shape once it is in a variable, where its numbers no longer adapt to what they meet. */
export function withoutLiterals(shape: Shape): Shape {
  if (shape.members) return withMembers(shape, shape.members.map(withoutLiterals));
  return { type: shape.type, trait: shape.trait, range: 'scalar' in shape.type ? roughRange(shape) : undefined };
}

/** The shape of a place that can be written without inference seeing it. An unknown sign stays unknown. */
export function forAnyValue(shape: Shape): Shape {
  if (shape.members) return withMembers(shape, shape.members.map(forAnyValue));
  const { type, trait } = shape;
  return trait === 'mixed' || trait === 'fromUnsigned' ? { type, trait } : { type };
}
