// Reading and making values of tagged unions.
import { ts } from 'ts-morph';
import { construct, zero } from '../../ir/build.js';
import type { Expr } from '../../ir/nodes.js';
import { I32, propertyName, typeName, type StructType, type Variant } from '../../ir/types.js';
import { fail, type Context } from '../lowering/context.js';
import { isWritten } from '../names/mutations.js';
import { PROBLEMS } from '../problems.js';
import { either } from '../syntax/conditions.js';
import { equals } from '../syntax/operators.js';
import { coerce } from '../types/coerce.js';
import { fieldsOf, memberAt, splittable } from '../values/members.js';
import {
  UNDEFINED,
  constant,
  isNullish,
  settle,
  typeOf,
  type ReferenceValue,
  type RuntimeValue,
  type Value,
} from '../values/values.js';
import { tagsIn } from './declared.js';
import { objectTypeAt } from './narrowing.js';
import { isTagged, propertiesOf, slotOf, stringsOf, type TaggedType } from './objects.js';
import { isNullishCase, isUnion, unionShape } from './shapes.js';
import { anyOf } from './tests.js';
import { isUnionValue, narrowedTo } from './values.js';
import { joinAll, memberShape, type Shape } from '../types/shapes.js';
import { memoryType } from '../types/declared.js';
import { declareResult } from '../types/merge.js';

export type TaggedValue = (RuntimeValue | ReferenceValue) & { readonly shape: { readonly type: TaggedType } };
export const isTaggedValue = (value: Value): value is TaggedValue => isTagged(typeOf(value));

const held = (cx: Context, value: TaggedValue): TaggedValue => splittable(cx, value) as TaggedValue;

export function isVariant(cx: Context, value: TaggedValue, variants: readonly Variant[]): Value {
  if (variants.length === value.shape.type.variants.length) return constant(true);
  const tag = settle(memberAt(cx, held(cx, value), 0));
  return anyOf(
    cx,
    variants.map((variant) => equals(cx, tag, constant(variant.tag))),
  );
}

function withTags({ variants }: TaggedType, tags: readonly unknown[] | undefined): readonly Variant[] {
  const found = variants.filter(({ tag }) => tags?.includes(tag));
  return found.length > 0 ? found : variants;
}

/** The variants that the object in the context's source can be, as TypeScript has narrowed it. */
function narrowedVariants(cx: Context, type: TaggedType): readonly Variant[] {
  const object = objectTypeAt(cx);
  return withTags(type, object && tagsIn(cx, object, type.fields[0].name));
}

/** A property of a value that is one of these variants. */
function propertyAmong(cx: Context, given: TaggedValue, name: string, variants: readonly Variant[]): Value {
  const { type } = given.shape;
  const slots = [...new Set(variants.map((variant) => slotOf(type, variant, name)))];
  if (!joinAll(slots.map((slot) => (slot === undefined ? unionShape([undefined]) : memberShape(given.shape, slot))))) {
    fail(cx, PROBLEMS.typeMismatch, `The type of ${name} depends on ${type.fields[0].name}.`, {
      fix: `Test ${type.fields[0].name} first, and then take the field.`,
    });
  }
  const value = slots.length > 1 ? held(cx, given) : given;
  const among = ([slot, ...others]: typeof slots): Value => {
    const own = (): Value => (slot === undefined ? UNDEFINED : memberAt(cx, value, slot));
    if (others.length === 0) return own();
    const holders = variants.filter((variant) => slotOf(type, variant, name) === slot);
    return either(
      cx,
      isVariant(cx, value, holders),
      () => settle(own()),
      () => settle(among(others)),
    );
  };
  return among(slots);
}

export function taggedProperty(cx: Context, value: TaggedValue, name: string): Value | undefined {
  const { type } = value.shape;
  const slotsIn = (variants: readonly Variant[]): unknown[] => [
    ...new Set(variants.map((each) => slotOf(type, each, name))),
  ];
  if (!propertiesOf(type).includes(name)) return undefined;
  const isTarget = isWritten(cx.node);
  if (isTarget && name === type.fields[0].name) {
    fail(cx, PROBLEMS.readOnly, `${name} says which fields this object has, so it cannot change by itself.`, {
      fix: 'Assign a whole object.',
    });
  }
  let variants = slotsIn(type.variants).length > 1 ? narrowedVariants(cx, type) : type.variants;
  const declared = slotsIn(variants).length > 1 && objectTypeAt(cx)?.getProperty(name);
  if (declared && !(declared.flags & ts.SymbolFlags.Optional) && variants.some((each) => slotOf(type, each, name)))
    variants = variants.filter((variant) => slotOf(type, variant, name));
  if (isTarget && slotsIn(variants).length > 1) {
    fail(cx, PROBLEMS.typeMismatch, `The variants of ${typeName(type)} do not share one field ${name}.`, {
      fix: `Test ${type.fields[0].name} first.`,
    });
  }
  return propertyAmong(cx, value, name, variants);
}

/** A stand-in for a field of a variant that the value never is, as in a `case` that no run reaches. */
export function unreachedProperty(cx: Context, { type }: Shape, name: string): Value | undefined {
  const object = type.kind === 'struct' && type.fields.some((field) => stringsOf(field.type)) && objectTypeAt(cx);
  const property = object && object.getProperty(name);
  if (!object || !property || type.kind !== 'struct') return undefined;
  const isUnreached = type.fields.some((field) => {
    const tags = tagsIn(cx, object, field.name);
    return tags && stringsOf(field.type)?.every((each) => !tags.includes(each));
  });
  if (!isUnreached) return undefined;
  const declared = cx.session.checker.getTypeOfSymbol(property);
  // A plain number must not make floats of the integers on other paths, and a store to it is dropped.
  const shape: Shape =
    declared.flags & ts.TypeFlags.Number ? { type: I32, trait: 'natural' } : { type: memoryType(cx, declared) };
  return { ...declareResult(cx, shape, 'unreached'), widen: () => false };
}

/** All its fields, for a spread; or for a struct that it is stored as, whose tag says which variant it is. */
export function taggedFields(cx: Context, given: TaggedValue, target?: StructType): Map<string, Value> {
  const value = held(cx, given);
  const { type } = value.shape;
  const tagName = type.fields[0].name;
  const variants = target
    ? withTags(type, stringsOf(target.fields.find(({ name }) => name === tagName)?.type))
    : narrowedVariants(cx, type);
  const names = propertiesOf(target ?? type).filter((name) =>
    variants.some((each) => slotOf(type, each, name) !== undefined),
  );
  const fields = new Map(names.map((name) => [name, settle(propertyAmong(cx, value, name, variants))]));
  const tag = fields.get(tagName);
  if (!tag || !isUnionValue(tag) || variants.length === type.variants.length) return fields;
  return fields.set(
    tagName,
    narrowedTo(
      cx,
      tag,
      variants.map((variant) => variant.tag as string),
    ),
  );
}

/** Whether it is only ever null or undefined. */
function holdsNothing(value: Value): boolean {
  const type = typeOf(value);
  return isNullish(value) || (isUnion(type) && type.fields.length === 1 && type.cases.every(isNullishCase));
}

/** An object in the memory form of a tagged union. The fields of other variants are zero. */
export function asTagged(cx: Context, given: Value, type: TaggedType): Expr {
  const tagName = type.fields[0].name;
  const source = isTaggedValue(given) && given.shape.type.fields[0].name === tagName ? held(cx, given) : undefined;
  const fields = source ? undefined : fieldsOf(cx, given);
  const lacks = (name: string): never =>
    fail(cx, PROBLEMS.typeMismatch, `${typeName(type)} is needed here, but this has no ${name}.`, {
      fix: `Add the field ${name}.`,
    });
  const tag = source ? settle(memberAt(cx, source, 0)) : (fields?.get(tagName) ?? lacks(tagName));
  const tags: readonly unknown[] | undefined = tag.kind === 'constant' ? [tag.value] : stringsOf(typeOf(tag));
  const possible = type.variants.filter((variant) => tags?.includes(variant.tag) ?? true);
  if (possible.length === 0) {
    const all = type.variants.map((variant) => JSON.stringify(variant.tag)).join(', ');
    fail(cx, PROBLEMS.typeMismatch, `The ${tagName} of ${typeName(type)} is one of ${all}.`);
  }
  const parts = type.fields.map((field, slot): Expr => {
    if (slot === 0) return coerce(cx, tag, field.type);
    const name = propertyName(field);
    const users = possible.filter((variant) => variant.fields.includes(slot));
    const from = source?.shape.type.variants.filter((variant) => users.some((user) => user.tag === variant.tag));
    if ((from ?? users).length === 0) return zero(field.type);
    const value = (source && from ? propertyAmong(cx, source, name, from) : fields?.get(name)) ?? UNDEFINED;
    if (!holdsNothing(value) || (isUnion(field.type) && field.type.cases.some(isNullishCase)))
      return coerce(cx, value, field.type);
    return possible.length > 1 ? zero(field.type) : lacks(name);
  });
  return construct(type, parts);
}
