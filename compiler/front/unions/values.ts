// Putting a value into a union, and taking it out again.
import { binary, construct, literal, select, zero } from '../../ir/build.js';
import type { Expr } from '../../ir/nodes.js';
import { sameType, spellCase, type Case } from '../../ir/types.js';
import { at, fail, type Context } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import { adapt, coerce, requireShape } from '../types/coerce.js';
import type { Wanted } from '../types/declared.js';
import { memberAt, splittable } from '../values/members.js';
import { presenceOf } from '../values/presence.js';
import {
  constant,
  describe,
  isImmutable,
  runtime,
  settle,
  typeOf,
  type ReferenceValue,
  type RuntimeValue,
  type Value,
} from '../values/values.js';
import { casesAt } from './narrowing.js';
import { alternativesOf, isCase, isNullishCase, isUnion, unionShape, type UnionType } from './shapes.js';

export type UnionValue = (RuntimeValue | ReferenceValue) & { readonly shape: { readonly type: UnionType } };

export const isUnionValue = (value: Value): value is UnionValue => isUnion(typeOf(value));

/** The value in a form that can be both tested and used, at no extra cost. */
export const testable = (cx: Context, value: Value): Value => (isUnionValue(value) ? splittable(cx, value) : value);

const tagLiteral = (tag: number): Expr => literal('u32', tag);

export function tagOf(cx: Context, value: UnionValue): Expr {
  const tag = settle(memberAt(cx, value, 0));
  return tag.kind === 'runtime' ? tag.expr : tagLiteral(Number(tag.kind === 'constant' && tag.value));
}

/** What the union holds when it is none of its constants. It means nothing otherwise. */
export function payloadOf(cx: Context, value: UnionValue): Value | undefined {
  if (value.shape.type.fields.length === 1) return undefined;
  if (value.kind === 'reference' && value.found) return value.found;
  const payload = settle(memberAt(cx, { ...value, site: undefined, presence: undefined }, 1));
  return payload.kind === 'runtime' && value.kind === 'runtime' ? { ...payload, origin: value.origin } : payload;
}

/** Fails if, by TypeScript's types, the value may be a constant that its use has no room for. */
export function requireAmong(cx: Context, value: UnionValue, allowed: readonly Case[]): void {
  const { site, shape } = value;
  const excess = shape.type.cases.filter((each) => !allowed.includes(each));
  const possible = site && excess.length > 0 ? casesAt(cx, site, excess) : [];
  if (!site || possible.length === 0) return;
  fail(at(cx, site), PROBLEMS.typeMismatch, `This may be ${spellCase(possible[0])}, which cannot be used here.`, {
    fix: 'Test it first, or give it a default with ??.',
  });
}

/** The value, for a use that needs a number, vector, struct or array. */
export function definite(cx: Context, value: Value): Value {
  if (!isUnionValue(value)) return value;
  const payload = payloadOf(cx, value);
  if (!payload && !value.shape.type.cases.every(isNullishCase))
    fail(cx, PROBLEMS.string, `A string, here ${describe(value)}, can only be compared, stored and passed on.`);
  requireAmong(cx, value, []);
  // Nothing else has been assigned to it so far.
  return payload ?? constant(0);
}

/** The value on a path where it is known to be none of these. A struct keeps its identity. */
export function without(cx: Context, value: Value, excluded: (each: Case) => boolean): Value {
  if (!isUnionValue(value)) return value;
  const { cases, payload } = alternativesOf(value.shape);
  const left = cases.filter((each) => !excluded(each));
  if (left.length === 0) return payloadOf(cx, value) ?? value;
  if (left.length === cases.length || !isImmutable(value.shape.type)) return value;
  return narrowedTo(cx, value, left, payload);
}

export function narrowedTo(
  cx: Context,
  value: UnionValue,
  cases: readonly Case[],
  payload?: RuntimeValue['shape'],
): Value {
  if (cases.length === 1 && !payload) return constant(cases[0]);
  const shape = unionShape(cases, payload);
  return { kind: 'runtime', expr: retagged(cx, value, shape.type as UnionType), shape };
}

/** The same value in another union. What that one lacks becomes its first case. */
function retagged(cx: Context, given: UnionValue, type: UnionType): Expr {
  const value = testable(cx, given) as UnionValue;
  const { cases, fields } = value.shape.type;
  const from = tagOf(cx, value);
  const tags = [
    ...cases.map((each) => type.cases.indexOf(each)),
    ...(fields[1] ? [type.fields[1] ? type.cases.length : -1] : []),
  ];
  const [[, first], ...others] = [...tags.entries()].filter(([, tag]) => tag >= 0);
  const tag = tags.every((each, index) => each === index)
    ? from
    : others.reduce(
        (before, [old, now]) => select(binary('==', from, tagLiteral(old)), tagLiteral(now), before),
        tagLiteral(first),
      );
  return assemble(cx, type, tag, payloadOf(cx, value));
}

function assemble(cx: Context, type: UnionType, tag: Expr, payload?: Value): Expr {
  const held = type.fields[1]?.type;
  return construct(type, held ? [tag, payload ? coerce(cx, payload, held) : zero(held)] : [tag]);
}

/** The value in memory form, as a member of the union. Undefined if it is none. */
export function asUnion(cx: Context, value: Value, type: UnionType): Expr | undefined {
  const { cases, fields } = type;
  if (value.kind === 'constant' && isCase(value.value)) {
    const tag = cases.indexOf(value.value);
    return tag < 0 ? undefined : tag === 0 ? zero(type) : assemble(cx, type, tagLiteral(tag));
  }
  if (isUnionValue(value)) {
    const from = value.shape.type;
    if (from.fields[1] ? !fields[1] : !from.cases.some((each) => cases.includes(each))) return undefined;
    requireAmong(cx, value, cases);
    return retagged(cx, value, type);
  }
  if (!fields[1]) return undefined;
  const inRange = cases.includes(undefined) ? presenceOf(value) : undefined;
  const tag = tagLiteral(cases.length);
  return assemble(cx, type, inRange && inRange !== 'unknown' ? select(inRange, tag, tagLiteral(0)) : tag, value);
}

/** An annotation gives a type to what a union holds, and leaves its constants alone. */
export function adaptUnion(cx: Context, given: UnionValue, wanted: Wanted): Value {
  const { cases, payload } = alternativesOf(given.shape);
  if (!payload || !isImmutable(payload.type) || wanted?.kind !== 'exact' || sameType(payload.type, wanted.type))
    return given;
  const value = testable(cx, given) as UnionValue;
  const adapted = adapt(cx, payloadOf(cx, value) as Value, wanted);
  const { type } = unionShape(cases, requireShape(cx, adapted));
  return runtime(assemble(cx, type as UnionType, tagOf(cx, value), adapted));
}
