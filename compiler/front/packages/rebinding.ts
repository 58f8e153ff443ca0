// Published code gives a name its object late, as in `out = out || []`. The name is kept in an instance, whose field takes
// a new value at compile time wherever that is certain.
import type { ts } from 'ts-morph';
import { newInstance, readField, writeField } from '../classes/instances.js';
import type { InstanceValue } from '../classes/values.js';
import type { Context } from '../lowering/context.js';
import type { Target } from '../syntax/assignments.js';
import { UNDEFINED, isBoolean, isNumeric, settle, type Value } from '../values/values.js';
import { isPublished } from './module.js';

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
  snapshotIndices: () => undefined,
});

export function heldTarget(cx: Context, holder: Value | undefined): Target | undefined {
  const key = holder && holders.get(holder);
  return key ? fieldTarget(cx, holder as InstanceValue, key) : undefined;
}
