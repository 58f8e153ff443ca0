// Which of its alternatives a value is. Each test gives a constant or a run-time boolean.
import { binary, literal } from '../../ir/build.js';
import { sameType, type Case } from '../../ir/types.js';
import type { Context } from '../lowering/context.js';
import { keepShallow } from '../lowering/emit.js';
import { booleanExpr } from '../numbers/conversions.js';
import { isPresent, negated, runEither, truthiness } from '../syntax/conditions.js';
import { equals } from '../syntax/operators.js';
import { constant, runtime, type Value } from '../values/values.js';
import { isCase, isNullishCase } from './shapes.js';
import { isUnionValue, payloadOf, tagOf, testable, type UnionValue } from './values.js';

function connect(cx: Context, operator: '&&' | '||', truths: readonly Value[]): Value {
  const decisive = operator === '||';
  if (truths.some((truth) => truth.kind === 'constant' && truth.value === decisive)) return constant(decisive);
  const [first = constant(!decisive), ...others] = truths.filter(({ kind }) => kind !== 'constant');
  return others.reduce((a, b) => keepShallow(cx, runtime(binary(operator, booleanExpr(a), booleanExpr(b)))), first);
}

export const anyOf = (cx: Context, truths: readonly Value[]): Value => connect(cx, '||', truths);
const bothOf = (cx: Context, a: Value, b: Value): Value => connect(cx, '&&', [a, b]);

function hasTag(cx: Context, value: UnionValue, tags: readonly number[]): Value {
  const { cases, fields } = value.shape.type;
  if (tags.length === 0 || tags.length === cases.length + fields.length - 1) return constant(tags.length > 0);
  const tag = tagOf(cx, tags.length > 1 ? (testable(cx, value) as UnionValue) : value);
  if (tag.kind === 'literal') return constant(tags.includes(Number(tag.value)));
  return anyOf(
    cx,
    tags.map((each) => runtime(binary('==', tag, literal('u32', each)))),
  );
}

/** Whether the value is one of the constants that pass the test. */
export function isOneOf(cx: Context, value: Value, test: (each: Case) => boolean): Value {
  if (value.kind === 'constant') return constant(isCase(value.value) && test(value.value));
  const cases = isUnionValue(value) ? value.shape.type.cases : [];
  const tags = cases.flatMap((each, tag) => (test(each) ? [tag] : []));
  const byTag = isUnionValue(value) ? hasTag(cx, value, tags) : constant(false);
  const mayBeOutOfRange = test(undefined) && !cases.some(isNullishCase);
  return mayBeOutOfRange ? anyOf(cx, [byTag, negated(isPresent(cx, value))]) : byTag;
}

function holdsPayload(cx: Context, value: Value): Value {
  if (!isUnionValue(value)) return constant(true);
  return hasTag(cx, value, [value.shape.type.cases.length]);
}

/** Runs a step for whichever alternative the value is. */
export function forEachAlternative(cx: Context, value: UnionValue, step: (alternative: Value) => void): void {
  const payload = payloadOf(cx, value);
  const alternatives = [...value.shape.type.cases.map(constant), ...(payload ? [payload] : [])];
  alternatives.forEach((each, tag) => runEither(cx, hasTag(cx, value, [tag]), () => step(each)));
}

export function unionTruth(cx: Context, given: UnionValue): Value {
  const value = testable(cx, given) as UnionValue;
  const payload = payloadOf(cx, value);
  const isString = isOneOf(cx, value, Boolean);
  if (!payload) return value.shape.type.cases.every(Boolean) ? isPresent(cx, value) : isString;
  const isTruthy =
    'shape' in payload && payload.shape.type.kind !== 'scalar' ? constant(true) : truthiness(cx, payload);
  return anyOf(cx, [isString, bothOf(cx, holdsPayload(cx, value), isTruthy)]);
}

/** `===` or `==`, where a side is a union, a string, null or undefined. Undefined for other values. */
export function unionEquality(cx: Context, left: Value, right: Value, isLoose: boolean): Value | undefined {
  const matching = (wanted: Case) => (each: Case) =>
    each === wanted || (isLoose && isNullishCase(each) && isNullishCase(wanted));
  for (const [one, other] of [
    [left, right],
    [right, left],
  ]) {
    if (one.kind !== 'constant' || !isCase(one.value)) continue;
    // `==` would convert the string.
    if (isLoose && typeof one.value === 'string' && !isUnionValue(other)) return undefined;
    return isOneOf(cx, other, matching(one.value));
  }
  if (!isUnionValue(left)) return isUnionValue(right) ? unionEquality(cx, right, left, isLoose) : undefined;

  const [a, b] = [testable(cx, left) as UnionValue, testable(cx, right)];
  const [x, y] = [payloadOf(cx, a), isUnionValue(b) ? payloadOf(cx, b) : b];
  if (!x && !isLoose && isUnionValue(b) && sameType(a.shape.type, b.shape.type))
    return runtime(binary('==', tagOf(cx, a), tagOf(cx, b)));
  const sameConstant = isUnionValue(b)
    ? a.shape.type.cases.map((each, tag) => bothOf(cx, hasTag(cx, a, [tag]), isOneOf(cx, b, matching(each))))
    : [];
  const samePayload = x && y && connect(cx, '&&', [holdsPayload(cx, a), holdsPayload(cx, b), equals(cx, x, y)]);
  return anyOf(cx, [...sameConstant, samePayload ?? constant(false)]);
}
