// `table[key]`, where only the run tells which of an object's fields the key names. Each field gets a branch.
import { ts } from 'ts-morph';
import { taggedTarget } from '../classes/dispatch.js';
import { fail, type Context } from '../lowering/context.js';
import { snapshot, snapshotExpr } from '../lowering/emit.js';
import { indexOf } from '../numbers/conversions.js';
import { PROBLEMS } from '../problems.js';
import { targetIn, type Target } from '../syntax/assignments.js';
import { either, runEither } from '../syntax/conditions.js';
import { equals } from '../syntax/operators.js';
import { emitThrow } from '../syntax/throws.js';
import { UNDEFINED, constant, isNumeric, typeOf, type Value } from '../values/values.js';
import { membersOfType } from './narrowing.js';
import { isUnionValue, requireAmong, testable } from './values.js';

/** What a key can be. Undefined stands for a number that names no field. */
type Key = string | number | undefined;

const MOST_KEYS = 24;

/** Undefined unless the key is one of several strings, or a number and the object's fields are numbered. */
export function keysOf(cx: Context, object: Value, key: Value): Key[] | undefined {
  if (key.kind === 'runtime' && isNumeric(key)) return numbersOf(cx, object);
  if (!isUnionValue(key) || key.shape.type.fields.length > 1) return undefined;
  // Its type at that place may rule out null and undefined.
  const names = key.shape.type.cases.filter((each) => typeof each === 'string');
  if (names.length > 0) requireAmong(cx, key, names);
  return names.length > 0 ? names : undefined;
}

function numbersOf({ session, node }: Context, object: Value): Key[] | undefined {
  const type = typeOf(object);
  const fields = type?.kind === 'struct' ? type.fields.map(({ name }) => name) : [];
  const names = object.kind === 'record' ? [...object.fields.keys()] : fields;
  if (names.length === 0 || !names.every((name) => /^-?\d+$/.test(name))) return undefined;
  const declared = ts.isElementAccessExpression(node) && session.checker.getTypeAtLocation(node.argumentExpression);
  const isAmong = (part: ts.Type): boolean => part.isNumberLiteral() && names.includes(String(part.value));
  return [...names.map(Number), ...(declared && membersOfType(declared).every(isAmong) ? [] : [undefined])];
}

/** The value of a step for whichever of its constants the key is. */
export function byKey(
  cx: Context,
  given: Value,
  keys: readonly Key[],
  step: (key: Value, index: number) => Value,
): Value {
  if (keys.length > MOST_KEYS)
    fail(cx, PROBLEMS.limit, `A key is one of at most ${MOST_KEYS} constants.`, { fix: 'Use a switch, or an array.' });
  const key = snapshot(cx, testable(cx, given), 'key');
  const from = (index: number): Value => {
    const own = (): Value => (keys[index] === undefined ? UNDEFINED : step(constant(keys[index]), index));
    return index === keys.length - 1
      ? own()
      : either(cx, equals(cx, key, constant(keys[index])), own, () => from(index + 1));
  };
  return from(0);
}

/** `table[key]` as the left side of an assignment. */
export function targetByKey(cx: Context, node: ts.AccessExpression, given: Value, key: Value): Target | undefined {
  const keys = keysOf(cx, given, key);
  if (!keys) return undefined;
  // A vector must still tell where it lives.
  const object = given.kind === 'runtime' ? given : snapshot(cx, given);
  const options = keys.filter((each) => each !== undefined).map(constant);
  const position = byKey(
    cx,
    key,
    keys.map((each) => each ?? NaN),
    (_, index) => constant(index),
  );
  if (options.length < keys.length)
    runEither(cx, equals(cx, position, constant(options.length)), () =>
      emitThrow(cx, 'RangeError: a kernel cannot add a field'),
    );
  const tag = snapshotExpr(cx, indexOf(cx, position), 'key');
  return taggedTarget(cx, { kind: 'tagged', tag, options }, (here, name) => targetIn(here, node, object, name));
}
