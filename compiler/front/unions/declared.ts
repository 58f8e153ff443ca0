// From TypeScript's unions to types in memory.
import { ts } from 'ts-morph';
import { BOOL, F32, I32, containsType, type Type, type Variant } from '../../ir/types.js';
import type { Context } from '../lowering/context.js';
import { isCopyable } from '../values/values.js';
import { casesIn, membersOfType } from './narrowing.js';
import { isTagged, taggedShape, type Variants } from './objects.js';
import { isUnion, unionShape } from './shapes.js';
import { hasMethods } from '../classes/memory.js';
import { sameStorage } from '../types/narrow.js';

type Tag = Variant['tag'];

export const holdsUnion = (type: Type): boolean => containsType(type, (part) => isUnion(part) || isTagged(part));

function literalValue({ session }: Context, type: ts.Type): Tag | undefined {
  if (type.isStringLiteral() || type.isNumberLiteral()) return type.value;
  return type.flags & ts.TypeFlags.BooleanLiteral ? session.checker.typeToString(type) === 'true' : undefined;
}

/** The values that an object's field can have, if they are all literals. */
export function tagsIn(cx: Context, object: ts.Type, name: string): Tag[] | undefined {
  const { checker } = cx.session;
  const field = checker.getPropertyOfType(object, name);
  const tags = field && membersOfType(checker.getTypeOfSymbol(field)).map((part) => literalValue(cx, part));
  return tags?.every((tag) => tag !== undefined) ? tags : undefined;
}

interface Reader {
  /** The memory type of a part. */
  inner(part: ts.Type, field?: string): Type;
  refuse(why: string, fix?: string): never;
  readonly name: string;
}

/** Undefined if it is no union, or one of plain numbers or booleans. */
export function declaredUnion(cx: Context, type: ts.Type, reader: Reader): Type | undefined {
  const cases = casesIn(type);
  const others = membersOfType(type).filter((part) => casesIn(part).length === 0);
  if (cases.length === 0 && others.length === 1) return undefined;
  const payload = others.length > 0 ? payloadType(cx, type, others, reader) : undefined;
  if (payload && cases.length > 0 && !isCopyable(payload))
    reader.refuse('has an atomic that may be missing', 'Make it required.');
  return unionShape(cases, payload && { type: payload }).type;
}

function payloadType(cx: Context, whole: ts.Type, parts: readonly ts.Type[], reader: Reader): Type {
  const isObject = (part: ts.Type): boolean =>
    (part.isIntersection() ? part.types : [part]).every(({ flags }) => flags & ts.TypeFlags.Object);
  if (parts.length > 1 && parts.every(isObject)) return taggedType(cx, whole, parts, reader);
  const types = parts.map((part) => reader.inner(part));
  if (types.every((type) => sameStorage(type, types[0]))) return types[0];
  if (parts.every((part) => part.isNumberLiteral())) return F32;
  return reader.refuse(
    'mixes types',
    "Give each a tag, as in { kind: 'index'; value: i32 } | { kind: 'weight'; value: f32 }.",
  );
}

function taggedType(cx: Context, whole: ts.Type, parts: readonly ts.Type[], { inner, refuse, name }: Reader): Type {
  const { checker } = cx.session;
  if (parts.some((part) => hasMethods(cx, part)))
    refuse('is one of several classes, and memory does not record which', 'Use interfaces with a tag, and a switch.');
  const tellsApart = (field: string): boolean => {
    const tags = parts.flatMap((part) => tagsIn(cx, part, field) ?? [undefined]);
    return (
      new Set(tags).size === tags.length && tags.every((tag) => tag !== undefined && typeof tag === typeof tags[0])
    );
  };
  const candidates = checker
    .getPropertiesOfType(parts[0])
    .map((field) => field.name)
    .sort()
    .filter(tellsApart);
  const tagName = candidates.find((field) => typeof tagsIn(cx, parts[0], field)?.[0] === 'string') ?? candidates[0];
  if (tagName === undefined)
    return refuse('has no field that tells its members apart', "Give each a tag, as in { kind: 'disc'; radius: f32 }.");

  const variants: Variants = new Map();
  for (const part of parts) {
    const fields = checker.getPropertiesOfType(part).filter((field) => field.name !== tagName);
    const typed = fields
      .map((field) => [field.name, checker.getTypeOfSymbol(field)] as const)
      .filter(([, type]) => !(type.flags & ts.TypeFlags.Undefined))
      .map(([field, type]) => [field, { type: inner(type, field) }] as const);
    for (const tag of tagsIn(cx, part, tagName) ?? []) variants.set(tag, new Map(typed));
  }
  const tags = [...variants.keys()];
  const scalar = typeof tags[0] === 'boolean' ? BOOL : tags.every((tag) => tag === (Number(tag) | 0)) ? I32 : F32;
  const tag = typeof tags[0] === 'string' ? unionShape(tags as string[]) : { type: scalar };
  const own = whole.getNonNullableType().aliasSymbol?.name ?? name;
  return taggedShape(own, tagName, tag, variants, (a, b) => (sameStorage(a.type, b.type) ? a : undefined)).type;
}
