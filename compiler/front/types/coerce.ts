// Giving a value the type that its place or annotation asks for.
import { construct, convert, zero } from '../../ir/build.js';
import type { Expr } from '../../ir/nodes.js';
import {
  arrayType,
  isFloat,
  isInteger,
  memberCount,
  sameType,
  typeName,
  isBigintType,
  scalarOf,
  type ArrayType,
  type StructType,
  type Type,
} from '../../ir/types.js';
import { fail, type Context } from '../lowering/context.js';
import { exactly, type Wanted } from './declared.js';
import { LIMITS } from '../limits.js';
import { fieldsOf, itemsOf } from '../values/members.js';
import { booleanExpr, declaredAs, exprAs, requireNumber, storedAs } from '../numbers/conversions.js';
import { PROBLEMS } from '../problems.js';
import { NO_FIELDS, isTuple, storedShapeOf, type Shape } from './shapes.js';
import {
  UNDEFINED,
  contentsOf,
  describe,
  isCopyable,
  isNullish,
  runtime,
  settle,
  typeOf,
  type Value,
} from '../values/values.js';
import { isUnion } from '../unions/shapes.js';
import { adaptUnion, asUnion, definite, isUnionValue } from '../unions/values.js';
import { contentsToCopy, refuseStorage } from '../classes/instances.js';
import { requireSameClass } from '../classes/memory.js';
import { classOf } from '../classes/values.js';
import { differInFields, isTagged } from '../unions/objects.js';
import { asTagged, isTaggedValue, taggedFields } from '../unions/tagged.js';
import { bigintAs, requireBigint } from '../numbers/bigints.js';
import { refuseConstLength } from '../constants/sizes.js';
import { noteCopy } from '../arrays/holes.js';
import { isStackType } from '../arrays/stack-shapes.js';
import { asStack } from '../arrays/stored-stacks.js';
import { asSeveral, isSeveral } from '../classes/several.js';
import { noteKeys } from './field-order.js';

function mismatch(cx: Context, value: Value, type: Type, fix?: string): never {
  return fail(cx, PROBLEMS.typeMismatch, `${typeName(type)} is needed here, but this is ${describe(value)}.`, { fix });
}

/** The shape that a value has in memory. */
export function requireShape(cx: Context, value: Value): Shape {
  const shape = storedShapeOf(value);
  if (shape) return shape;
  if (value.kind === 'instance') refuseStorage(cx, value);
  refuseConstLength(cx, value);
  return fail(cx, PROBLEMS.notStorable, `This is ${describe(value)}, which cannot be copied, or chosen at run time.`);
}

/** A copy of the value in exactly that type, as a store makes. */
export function coerce(cx: Context, given: Value, type: Type): Expr {
  const value = isUnion(type) ? settle(given) : definite(cx, settle(given));
  noteCopy(cx, value);
  if (value.kind === 'instance' && type.kind === 'struct' && !isUnion(type))
    return coerce(cx, contentsToCopy(cx, value), type);
  if (!isCopyable(type)) {
    const fix = type.kind === 'atomic' ? 'Use its store method.' : 'Write its parts one by one.';
    fail(cx, PROBLEMS.notStorable, `${typeName(type)} cannot be copied whole.`, { fix });
  }
  if (isBigintType(type)) return bigintAs(cx, requireBigint(cx, value), scalarOf(type));
  if (type.kind === 'scalar' && type.scalar !== 'bool')
    return exprAs(storedAs(cx, requireNumber(cx, value), type.scalar));
  const from = typeOf(value);
  if (from && sameType(from, type) && 'shape' in value)
    return value.kind === 'runtime' ? value.expr : contentsOf(value).expr;
  if (isUnion(type)) return asUnion(cx, value, type) ?? mismatch(cx, value, type);
  if (isStackType(type)) return asStack(cx, value, type) ?? mismatch(cx, value, type);
  if (type.kind === 'scalar') {
    if (value.kind === 'constant' && typeof value.value === 'boolean') return booleanExpr(value);
    mismatch(cx, value, type, 'Compare it, as in x !== 0.');
  }
  if (type.kind === 'vector' && value.kind === 'runtime' && from?.kind === 'vector' && from.size === type.size) {
    const isSafe = isInteger(from.scalar) ? type.scalar !== 'bool' : isFloat(from.scalar) && isFloat(type.scalar);
    if (isSafe) return convert(value.expr, type.scalar);
  }
  if (type.kind === 'vector') mismatch(cx, value, type, `Convert it with ${typeName(type)}(…).`);
  if (type.kind !== 'array' && type.kind !== 'struct') mismatch(cx, value, type);
  if (type.kind === 'struct' && (isSeveral(type) || isSeveral(from) || value.kind === 'tagged'))
    return asSeveral(cx, value, type) ?? mismatch(cx, value, type);
  requireSameClass(cx, value, type);
  if (type.kind === 'struct' && type.fields[0].name === NO_FIELDS) return zero(type);
  if (isTagged(type) && (value.kind === 'record' || from?.kind === 'struct')) return asTagged(cx, value, type);
  const parts = membersFor(cx, value, type).map(([member, memberType]) => coerce(cx, member, memberType));
  const isZero = parts.every(
    (part) => part.kind === 'zero' || (part.kind === 'literal' && Object.is(part.digits ?? Number(part.value), 0)),
  );
  if (isZero) return zero(type);
  if (parts.length > LIMITS.tableLength) {
    fail(cx, PROBLEMS.limit, `An array written out in full has at most ${LIMITS.tableLength} elements.`, {
      fix: 'Pass it as a buffer.',
    });
  }
  return construct(type, parts);
}

/** The value's members, each with the type that it must have. */
function membersFor(cx: Context, value: Value, type: ArrayType | StructType): [Value, Type][] {
  const from = typeOf(value);
  const isList = value.kind === 'list' || from?.kind === 'array' || (from !== undefined && isTuple(from));
  if (type.kind === 'array' || (isTuple(type) && value.kind !== 'record')) {
    const length = value.kind === 'list' ? value.items.length : from && memberCount(from);
    if (!isList || length !== memberCount(type)) mismatch(cx, value, type);
    return itemsOf(cx, value).map((item, index) => [
      item,
      type.kind === 'array' ? type.element : type.fields[index].type,
    ]);
  }
  if (value.kind !== 'record' && from?.kind !== 'struct') mismatch(cx, value, type);
  const fields = isTaggedValue(value) ? taggedFields(cx, value, type) : fieldsOf(cx, value);
  noteKeys(cx, fields.keys(), type);
  return type.fields.map(({ name, type: fieldType }) => [
    fields.get(name) ??
      (isUnion(fieldType) && fieldType.cases.includes(undefined)
        ? UNDEFINED
        : mismatch(cx, value, type, `Add the field ${name}.`)),
    fieldType,
  ]);
}

/** The value in memory form, in the type that inference gives it. */
export const materialise = (cx: Context, value: Value): Expr => coerce(cx, value, requireShape(cx, value).type);

/** The value as an annotation asks for it. A struct or array keeps its identity. */
export function adapt(cx: Context, value: Value, wanted: Wanted): Value {
  if (!wanted || isNullish(value)) return value;
  if (isUnionValue(value)) return adaptUnion(cx, value, wanted);
  const from = typeOf(value);
  const type = wanted.kind === 'exact' ? wanted.type : arrayFor(wanted, from);
  if (type && isBigintType(type))
    return value.kind === 'constant' ? requireBigint(cx, value) : runtime(coerce(cx, value, type));
  if (type?.kind === 'scalar' && type.scalar !== 'bool') return declaredAs(cx, requireNumber(cx, value), type.scalar);
  const isObject =
    value.kind === 'instance' || value.kind === 'tagged' || isSeveral(from) || classOf(value) !== undefined;
  if (isObject && value.kind !== 'reference' && type?.kind === 'struct') return value;
  if (value.kind === 'reference' && type?.kind !== 'scalar') {
    if (type && !sameType(value.shape.type, type) && !differInFields(value.shape.type, type)) value.widen?.({ type });
    return value;
  }
  if (value.kind === 'list' && (!type || type.kind === 'array')) {
    if (type && type.length !== value.items.length) mismatch(cx, value, type);
    const element = type ? exactly(type.element) : wanted.kind === 'array' ? wanted.element : undefined;
    const items = value.items.map((item, index) =>
      adapt(cx, item, wanted.kind === 'tuple' ? wanted.items[index] : element),
    );
    return { ...value, items };
  }
  if (value.kind === 'record' && type?.kind === 'struct') {
    const fields = new Map(value.fields);
    membersFor(cx, value, type).forEach(([field, fieldType], index) =>
      fields.set(type.fields[index].name, adapt(cx, field, exactly(fieldType))),
    );
    return { ...value, fields, type: isCopyable(type) && fields.size === type.fields.length ? type : undefined };
  }
  if (!type || (from && sameType(from, type))) return value;
  const expr = coerce(cx, value, type);
  return value.kind === 'constant' ? value : runtime(expr);
}

function arrayFor(wanted: NonNullable<Wanted>, from: Type | undefined): Type | undefined {
  if (wanted.kind !== 'array' || wanted.element?.kind !== 'exact' || from?.kind !== 'array') return undefined;
  return arrayType(wanted.element.type, from.length);
}
