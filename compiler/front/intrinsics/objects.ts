// `Object.keys`, `values`, `entries`, `fromEntries` and `assign`, for objects whose keys are known at build time.
import { ts } from 'ts-morph';
import { isArray } from '../arrays/stored-stacks.js';
import type { Call } from '../calls/call.js';
import { classOf } from '../classes/values.js';
import { fail, requireKernel, type Context } from '../lowering/context.js';
import { snapshot } from '../lowering/emit.js';
import { bare } from '../names/mutations.js';
import { PROBLEMS } from '../problems.js';
import { targetIn } from '../syntax/assignments.js';
import { noteListing } from '../types/field-order.js';
import { hasField } from '../unions/fields.js';
import { isTaggedValue } from '../unions/tagged.js';
import { fieldsOf, itemsOf } from '../values/members.js';
import { constant, describe, isNullish, listOf, typeOf, type Value } from '../values/values.js';

type Entry = [key: string, value: Value];

function entriesOf(cx: Context, object: Value): Entry[] {
  const isPlain = object.kind === 'record' || typeOf(object)?.kind === 'struct';
  if (!isPlain || classOf(object) || isArray(object) || isTaggedValue(object))
    fail(cx, PROBLEMS.unsupported, `Only a plain object's keys can be listed, but this is ${describe(object)}.`, {
      fix: 'Name its fields one by one.',
    });
  const present = [...fieldsOf(cx, object)].filter(([key]) => {
    const has = hasField(cx, constant(key), object);
    return has.kind === 'constant' && has.value;
  });
  // JavaScript puts the keys that are integers first.
  return Object.entries(Object.fromEntries(present));
}

const LISTINGS: Readonly<Record<string, (entry: Entry) => Value>> = {
  'Object.keys': ([key]) => constant(key),
  'Object.values': ([, value]) => value,
  'Object.entries': ([key, value]) => listOf([constant(key), value]),
};

export const OBJECT_FUNCTIONS = [...Object.keys(LISTINGS), 'Object.fromEntries', 'Object.assign'];

export function callObjectFunction(call: Call): Value {
  const { cx, name } = call;
  if (name === 'Object.assign') return assign(call);
  const [object] = call.expect(1);
  if (name === 'Object.fromEntries') return fromEntries(call.at(0), object);
  const type = typeOf(object) ?? (object.kind === 'record' ? object.type : undefined);
  if (type?.kind === 'struct') {
    requireKernel(cx);
    if (object.kind !== 'record') noteListing(cx, type);
  }
  return listOf(entriesOf(call.at(0), object).map(LISTINGS[name]));
}

function fromEntries(cx: Context, pairs: Value): Value {
  const entries = itemsOf(cx, pairs).map((pair): Entry => {
    const [key, value] = itemsOf(cx, pair);
    if (key?.kind !== 'constant' || !value) fail(cx, PROBLEMS.notConstant, 'Each key must be known at build time.');
    return [String(key.value), value];
  });
  return { kind: 'record', fields: new Map(entries) };
}

function assign(call: Call): Value {
  const { cx, node } = call;
  const [given, ...sources] = call.expect(1, Infinity);
  const callee = node && bare(node.expression);
  if (!callee || !ts.isPropertyAccessExpression(callee))
    return fail(cx, PROBLEMS.badCall, 'Object.assign must be called by that name.');
  const entriesAt = (source: Value, index: number): Entry[] =>
    isNullish(source) ? [] : entriesOf(call.at(index + 1), source).map(([key, value]) => [key, snapshot(cx, value)]);
  if (given.kind === 'record' && ts.isObjectLiteralExpression(bare(node.arguments[0])))
    return { kind: 'record', fields: new Map([...given.fields, ...sources.flatMap(entriesAt)]) };
  const target = snapshot(cx, given);
  for (const [index, source] of sources.entries())
    for (const [key, value] of entriesAt(source, index)) targetIn(cx, callee, target, constant(key)).write(value);
  return target;
}
