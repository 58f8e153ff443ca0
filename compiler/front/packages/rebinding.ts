// Published code gives a name its object late, as in `out = out || []`, and fills an empty array by index. Both are kept in
// an instance, whose fields take a new value at compile time wherever that is certain.
import type { ts } from 'ts-morph';
import { newInstance, readField, writeField } from '../classes/instances.js';
import type { InstanceValue } from '../classes/values.js';
import { AlreadyReported, NeedsInlining, type Context, type Inference } from '../lowering/context.js';
import { extreme } from '../numbers/ordering.js';
import type { Target } from '../syntax/assignments.js';
import {
  UNDEFINED,
  isBoolean,
  isNumberConstant,
  isNumeric,
  numberConstant,
  settle,
  type ListValue,
  type Numeric,
  type Value,
} from '../values/values.js';
import { isJavaScript, isPublished } from './module.js';

/** With the name of the one field. */
const holders = new WeakMap<Value, string>();

/** For a name that is assigned to. Undefined where a plain local serves. */
export function holderFor(cx: Context, name: ts.Identifier, first: Value): Value | undefined {
  if (!isPublished(name) || isNumeric(first) || isBoolean(first)) return undefined;
  const holder = newInstance({ ...cx, node: name }, undefined, [[name.text, first]]);
  holders.set(holder, name.text);
  return holder;
}

export function heldBy(value: Value): Value {
  const key = holders.get(value);
  return key ? (readField(value as InstanceValue, key) ?? UNDEFINED) : value;
}

const fieldTarget = (cx: Context, instance: InstanceValue, key: string): Target => ({
  read: () => settle(readField(instance, key) ?? UNDEFINED),
  write: (value) => writeField(cx, instance, key, value),
  pin: () => undefined,
});

export function heldTarget(cx: Context, holder: Value | undefined): Target | undefined {
  const key = holder && holders.get(holder);
  return key ? fieldTarget(cx, holder as InstanceValue, key) : undefined;
}

const filled = new WeakSet<Inference>();
const arrays = new WeakSet<Value>();

/** The value of an array literal. */
export function mayBeFilled(cx: Context, literal: Value): Value {
  if (literal.kind !== 'list' || literal.items.length > 0) return literal;
  const site = cx.inference.child(cx.node);
  if (filled.has(site)) {
    const array = newInstance(cx, undefined, [['length', numberConstant(0)]]);
    arrays.add(array);
    return array;
  }
  const fillByIndex: ListValue['fillByIndex'] = (user) => {
    if (user.attempt !== cx.attempt) throw new NeedsInlining();
    filled.add(site);
    cx.attempt.retry = true;
    throw new AlreadyReported();
  };
  return { ...literal, fillByIndex };
}

export function filledTarget(cx: Context, object: Value, key: Value): Target | undefined {
  if (!isNumberConstant(key) || !Number.isInteger(key.value) || key.value < 0) return undefined;
  if (object.kind === 'list' && isJavaScript(cx.node)) object.fillByIndex?.(cx);
  if (object.kind !== 'instance' || !arrays.has(object)) return undefined;
  const [element, length] = [String(key.value), 'length'].map((name) => fieldTarget(cx, object, name));
  return {
    ...element,
    write(value) {
      element.write(value);
      length.write(extreme(cx, 'max', length.read() as Numeric, numberConstant(key.value + 1)));
    },
  };
}
