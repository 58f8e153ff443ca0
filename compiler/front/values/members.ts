// Fields, components and elements. What comes back may be a place: `settle` reads it.
import { noteLengthRead } from '../arrays/appends.js';
import { iterated } from '../classes/iterators.js';
import { memberLayout, strideOf } from '../../memory/layout.js';
import { extend, levelsOfImage, limitOf, load, member, placeOf, sizeOfImage, swizzle, zero } from '../../ir/build.js';
import type { Expr, Step } from '../../ir/nodes.js';
import { arrayType, memberCount, typeName, type Type } from '../../ir/types.js';
import { someExpr } from '../../ir/walk.js';
import { classOfFunction, holdsHugeInteger } from '../build-time/index.js';
import { stepInRow } from '../arrays/rows.js';
import { isLongTable, longTable } from '../arrays/tables.js';
import { cellShape } from '../arrays/typed.js';
import { coerce, materialise, requireShape } from '../types/coerce.js';
import { fail, requireKernel, spanOf, type Context } from '../lowering/context.js';
import { emitLet, newVariable, temporary } from '../lowering/emit.js';
import { constructedType } from '../intrinsics/constructors.js';
import { globalMember } from '../intrinsics/globals.js';
import { LIMITS } from '../limits.js';
import { namespaceMember } from '../names/look-up.js';
import { indexOf } from '../numbers/conversions.js';
import { propertyOfFunction } from '../packages/added-members.js';
import { isJavaScript } from '../packages/module.js';
import { PROBLEMS, VIEW_FIX } from '../problems.js';
import { snapshotIndices } from '../references/places.js';
import {
  isTuple,
  join,
  joinAll,
  memberShape,
  shapeOf,
  withMember,
  withoutLiterals,
  type Shape,
} from '../types/shapes.js';
import {
  UNDEFINED,
  constant,
  describe,
  isNullish,
  isNumeric,
  isStatic,
  runtime,
  settle,
  typeOf,
  type ListValue,
  type ReferenceValue,
  numberConstant,
  type Numeric,
  type RuntimeValue,
  type Value,
} from './values.js';
import { isOptionalField } from '../unions/narrowing.js';
import { definite } from '../unions/values.js';
import { byKey, keysOf } from '../unions/keys.js';
import { isUnion } from '../unions/shapes.js';
import { isTaggedValue, taggedFields, taggedProperty, unreachedProperty } from '../unions/tagged.js';
import { instancesInMemory } from '../classes/memory.js';
import { readMember } from '../classes/methods.js';
import { classOf, holdsInstances } from '../classes/values.js';
import { homeOf, livingAt } from '../components/homes.js';
import { opened } from '../arrays/stored-stacks.js';
import { dispatch } from '../classes/dispatch.js';
import { byClass } from '../classes/several.js';
import { bytesPerElement } from '../arrays/typed.js';
import { arithmetic } from '../numbers/arithmetic.js';
import { packed } from '../types/narrow.js';
import { arrayBehind } from '../packages/borrowed.js';

type InMemory = RuntimeValue | ReferenceValue;

export function propertyOf(cx: Context, given: Value, name: string): Value {
  const object = byClass(cx, opened(cx, definite(cx, given)));
  const missing = (): never =>
    fail(cx, PROBLEMS.noSuchMember, `There is no ${name} in ${describe(object)}.`, {
      fix: name === 'buffer' && typeOf(object)?.kind === 'array' ? VIEW_FIX : undefined,
    });
  switch (object.kind) {
    case 'namespace':
      return namespaceMember(cx, object.symbol, name);
    case 'intrinsic':
    case 'struct': {
      const type = object.kind === 'struct' ? object.type : constructedType(object.name);
      if (!type) return (object.kind === 'intrinsic' && globalMember(object.name, name)) || missing();
      if (name === 'identity' && type.kind === 'matrix')
        return { kind: 'intrinsic', name: `${typeName(type)}.identity` };
      const layout = memberLayout(packed(arrayType(type)));
      return name === 'size' || name === 'align'
        ? constant(layout[name])
        : name === 'stride'
          ? constant(strideOf(layout))
          : missing();
    }
    case 'record':
    case 'instance':
    case 'class':
      return readMember(cx, object, name);
    case 'tagged':
      return dispatch(cx, object, (here, option) => propertyOf(here, option, name));
    case 'function':
      return propertyOfFunction(object, name) ?? classOfFunction(cx, object).statics.get(name) ?? missing();
    case 'list':
      return name === 'length'
        ? constant(object.items.length)
        : isJavaScript(cx.node) && !(name in [])
          ? UNDEFINED
          : missing();
    case 'runtime':
    case 'reference':
      return (
        typedProperty(cx, object, name) ??
        unreachedProperty(cx, object.shape, name) ??
        (classOf(object) ? readMember(cx, object, name) : mayBeAbsent(cx, object, name) ? UNDEFINED : missing())
      );
    case 'constant':
      if (typeof object.value === 'string' && name === 'length') return constant(object.value.length);
      return isJavaScript(cx.node) && !isNullish(object) && !(name in Object(object.value)) ? UNDEFINED : missing();
    default:
      return missing();
  }
}

const INHERITED: Partial<Record<Type['kind'], object[]>> = {
  struct: [Object.prototype],
  scalar: [Number.prototype],
  array: [Array.prototype, Int8Array.prototype],
};

/** JavaScript may ask any object for any field. In TypeScript that is a mistake, unless the field is optional. */
const mayBeAbsent = (cx: Context, { shape: { type } }: InMemory, name: string): boolean =>
  isJavaScript(cx.node)
    ? INHERITED[type.kind]?.every((prototype) => !(name in prototype)) || /^is[A-Z]/.test(name)
    : isOptionalField(cx, name);

function typedProperty(cx: Context, object: InMemory, name: string): Value | undefined {
  const { type } = object.shape;
  if (type.kind === 'vector' && object.kind === 'runtime') {
    const components = componentsNamed(name, type.size);
    return components && partOf(object, swizzle(object.expr, components), object.shape);
  }
  if (isTaggedValue(object)) return taggedProperty(cx, object, name);
  if (type.kind === 'struct') {
    const field = type.fields.findIndex((candidate) => candidate.name === name);
    if (field >= 0) return memberAt(cx, object, field);
  }
  if (name === 'length' && (type.kind === 'array' || type.kind === 'matrix' || isTuple(type))) {
    const count = memberCount(type);
    if (object.kind === 'reference' && object.row?.stack?.isEmpty) return constant(0);
    if (object.kind === 'reference' && object.row) return runtime(object.row.length, 'natural');
    if (object.kind === 'reference' && object.place.path.length === 0) noteLengthRead(object.place);
    if (count !== undefined || object.kind !== 'reference') return constant(count);
    return runtime(limitOf(object.place.root, type), 'natural');
  }
  if (type.kind === 'array' && type.typedArray && (name === 'BYTES_PER_ELEMENT' || name === 'byteLength')) {
    const size = numberConstant(bytesPerElement(type.typedArray));
    return name === 'byteLength' ? arithmetic(cx, '*', typedProperty(cx, object, 'length') as Numeric, size) : size;
  }
  if (type.kind !== 'image' || object.kind !== 'reference') return undefined;
  if (name === 'format') return constant(type.format);
  const size = sizeOfImage(object.place.root);
  if (name === 'levels' && type.format === 'sampled') return runtime(levelsOfImage(object.place.root), 'natural');
  if (name === 'layers' && type.layers) return runtime(member(size, 2), 'natural');
  return name === 'size' ? runtime(type.layers ? swizzle(size, [0, 1]) : size, 'natural') : undefined;
}

export function componentsNamed(name: string, size: number): number[] | undefined {
  const candidates = ['xyzw', 'rgba'].map((letters) =>
    [...name].map((letter) => letters.slice(0, size).indexOf(letter)),
  );
  return candidates.find((components) => components.length >= 1 && components.length <= 4 && !components.includes(-1));
}

function partOf({ presence, expr: whole }: RuntimeValue, expr: Expr, shape: Omit<Shape, 'type'>): Value {
  if (expr.kind === 'literal' && expr.type.kind === 'scalar') {
    return {
      kind: 'constant',
      value: expr.value,
      scalar: typeof expr.value === 'number' ? expr.type.scalar : undefined,
      digits: whole.type.kind === 'vector' ? undefined : expr.digits,
    };
  }
  return { kind: 'runtime', expr, shape: { ...shape, type: expr.type }, presence };
}

/** A member whose position is known to be in range. */
export function memberAt(cx: Context, object: InMemory, index: number): Value {
  if (object.kind === 'runtime') {
    const part = member(object.expr, index);
    if (object.expr.type.kind === 'matrix')
      noteColumn(part, object, { kind: 'index', index: indexOf(cx, constant(index)), inRange: true });
    return partOf(object, part, memberShape(object.shape, index));
  }
  const isField = object.shape.type.kind === 'struct';
  return stepInto(
    cx,
    object,
    isField ? { kind: 'field', field: index } : { kind: 'index', index: indexOf(cx, constant(index)), inRange: true },
  );
}

export function stepInto(cx: Context, object: ReferenceValue, step: Step): ReferenceValue {
  const index = step.kind === 'field' ? step.field : 0;
  const { widen, shape, row } = object;
  const cellOf = shape.type.kind === 'array' ? shape.type.typedArray : undefined;
  // An object that is given another string is still the same kind of object.
  const own = memberShape(shape, index);
  const withOwn = (assigned: Shape): Shape => (isUnion(own.type) && join(own, assigned)) || assigned;
  return {
    ...object,
    place: extend(object.place, row ? stepInRow(cx, row, step) : step, spanOf(cx)),
    shape: cellOf ? cellShape(cellOf) : own,
    row: undefined,
    cellOf,
    widen: widen && ((assigned) => widen(withMember(shape, index, withOwn(assigned)))),
  };
}

const hasNamedFields = (value: Value): boolean => typeOf(value)?.kind === 'struct' && !isTuple(typeOf(value)!);

export function elementOf(cx: Context, given: Value, key: Value, keyContext: Context = cx): Value {
  const object = opened(cx, isNumeric(key) ? arrayBehind(cx, definite(cx, given)) : definite(cx, given));
  if (
    key.kind === 'constant' &&
    (typeof key.value === 'string' || object.kind === 'record' || object.kind === 'instance' || hasNamedFields(object))
  )
    return propertyOf(cx, object, String(key.value));
  if (object.kind === 'record' && object.isTable && object.fields.size === 0 && isNumeric(key)) return UNDEFINED;
  const type = typeOf(object);
  const keys = type && isTuple(type) ? undefined : keysOf(cx, object, key);
  if (keys) return byKey(cx, key, keys, (name) => settle(elementOf(cx, object, name)));
  const isIndexable =
    object.kind === 'list' ||
    (type && (type.kind === 'array' || type.kind === 'vector' || type.kind === 'matrix' || isTuple(type)));
  if (!isIndexable)
    fail(
      cx,
      PROBLEMS.noSuchMember,
      `Only an array, a vector or a matrix has an index, but this is ${describe(object)}.`,
    );
  const index = indexOf(keyContext, key);
  const position = index.kind === 'literal' ? Number(index.value) : -1;

  if (object.kind === 'list') {
    if (index.kind !== 'literal' && object.items.length > 0) return indexInto(cx, tableOf(cx, object), index);
    if (index.kind !== 'literal') object.grow?.(cx);
    if (object.items[position]) return object.items[position];
    const shape = joinAll(object.items.length > 0 ? object.items.map(shapeOf) : [undefined]);
    return shape ? { ...runtime(zero(shape.type)), presence: zero({ kind: 'scalar', scalar: 'bool' }) } : UNDEFINED;
  }
  const target = object as InMemory;
  if (position >= 0 && position < (memberCount(target.shape.type) ?? 0)) return memberAt(cx, target, position);
  if (!isTuple(target.shape.type)) return indexInto(cx, target, index);
  return indexInto(cx, { ...tableOf(cx, { kind: 'list', items: itemsOf(cx, target) }), readOnly: 'table' }, index);
}

function indexInto(cx: Context, object: InMemory, index: Expr): Value {
  const step: Step = { kind: 'index', index, inRange: false };
  if (object.kind === 'reference') return stepInto(cx, object, step);
  const place = object.expr.kind === 'load' ? object.expr.place : placeOf(emitLet(cx, 'indexed', object.expr));
  const expr = load(extend(place, step, spanOf(cx)));
  if (object.expr.type.kind === 'matrix') noteColumn(expr, object, step);
  return { kind: 'runtime', expr, shape: memberShape(object.shape) };
}

function noteColumn(column: Expr, matrix: RuntimeValue, step: Step): void {
  livingAt(column, (cx) => {
    const home = homeOf(cx, matrix.expr);
    return home && stepInto(cx, { ...home, widen: undefined }, step);
  });
}

const isLiteralData = (expr: Expr): boolean =>
  !someExpr(expr, ({ kind }) => kind !== 'literal' && kind !== 'zero' && kind !== 'construct');

/** A list as an array that a run-time index can reach into. */
export function tableOf(cx: Context, list: ListValue): ReferenceValue {
  const { tables, tableVariables } = cx.session;
  // Only a kernel's own body can read a buffer.
  if (isLongTable(list)) requireKernel(cx);
  const known = tableVariables.get(list);
  const reference = (table: Pick<ReferenceValue, 'place' | 'shape'>): ReferenceValue => ({
    kind: 'reference',
    ...table,
    readOnly: 'table',
    moveToMemory: list.moveToMemory,
  });
  if (known) return reference(known);

  if (list.items.length === 0)
    return opened(cx, { ...runtime(materialise(cx, list)), shape: requireShape(cx, list) }) as ReferenceValue;
  requireShape(cx, list);
  if (holdsInstances(list)) return instancesInMemory(cx, list);
  if (holdsHugeInteger(list))
    fail(cx, PROBLEMS.floatAsInteger, 'This table of integers holds one of more than 32 bits.');
  const element = joinAll(list.items.map((item) => requireShape(cx, item)));
  if (!element)
    fail(cx, PROBLEMS.typeMismatch, 'An array with a run-time index needs elements of one type.', {
      fix: 'Give its elements one type, or use a constant index.',
    });
  const long = isLongTable(list) && longTable(cx, list, element);
  if (long) {
    tableVariables.set(list, long);
    return reference(long);
  }
  const type: Type = { kind: 'array', element: element.type, length: list.items.length };
  const shape = withoutLiterals({ type, members: [element] });
  const value = coerce(cx, list, type);
  const name = list.name ?? 'table';
  if (!isStatic(list) || !isLiteralData(value)) return reference({ place: placeOf(emitLet(cx, name, value)), shape });
  const variable = newVariable(cx, name, type, 'constant');
  tables.set(variable, { variable, value });
  tableVariables.set(list, { place: placeOf(variable), shape });
  return reference({ place: placeOf(variable), shape });
}

/** The value in a form whose members can be taken one after another at no extra cost. */
export function splittable(cx: Context, value: Value): Value {
  if (value.kind === 'reference') return snapshotIndices(cx, value);
  return value.kind === 'runtime' && value.expr.kind !== 'construct'
    ? { ...value, expr: temporary(cx, value.expr, 'whole') }
    : value;
}

export function itemsOf(cx: Context, given: Value): Value[] {
  const value = opened(cx, iterated(cx, definite(cx, given)));
  if (value.kind === 'list') return value.items;
  const type = typeOf(value);
  const count = type && (type.kind !== 'struct' || isTuple(type)) ? memberCount(type) : undefined;
  if (count === undefined)
    fail(cx, PROBLEMS.typeMismatch, `An array of fixed length is needed here, but this is ${describe(value)}.`, {
      fix: 'Loop over it, or take its elements by index.',
    });
  if (count > LIMITS.tableLength)
    fail(cx, PROBLEMS.limit, `An array taken apart has at most ${LIMITS.tableLength} elements.`, {
      fix: 'Loop over it.',
    });
  const whole = splittable(cx, value) as InMemory;
  return Array.from({ length: count }, (_, index) => settle(memberAt(cx, whole, index)));
}

export function fieldsOf(cx: Context, given: Value): Map<string, Value> {
  const value = definite(cx, given);
  if (value.kind === 'record' || value.kind === 'instance') {
    const keys = [...value.fields.keys()];
    return new Map(keys.map((key) => [key, settle(readMember(cx, value, key))]));
  }
  if (isTaggedValue(value)) return taggedFields(cx, value);
  const type = typeOf(value);
  if (type?.kind !== 'struct' && type?.kind !== 'vector') {
    fail(cx, PROBLEMS.typeMismatch, `A struct is needed here, but this is ${type ? typeName(type) : describe(value)}.`);
  }
  const names = type.kind === 'struct' ? type.fields.map(({ name }) => name) : [...'xyzw'.slice(0, type.size)];
  const whole = splittable(cx, value) as InMemory;
  return new Map(names.map((name, index) => [name, settle(memberAt(cx, whole, index))]));
}
