// Members that JavaScript gives to a function or an object after it is made.
import { ts } from 'ts-morph';
import { AlreadyReported, fail, type Context } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import type { Target } from '../syntax/assignments.js';
import { requireShape } from '../types/coerce.js';
import { memberShape, structShape } from '../types/shapes.js';
import { UNDEFINED, isStatic, type FunctionValue, type ReferenceValue, type Value } from '../values/values.js';
import { isJavaScript } from './module.js';

const properties = new WeakMap<FunctionValue, Map<string, Value>>();

export const propertyOfFunction = (owner: FunctionValue, key: string): Value | undefined =>
  properties.get(owner)?.get(key);

/** It is known at build time, so it must be given whenever the function is made. */
function giveProperty(cx: Context, owner: FunctionValue, key: string, value: Value): void {
  const [made, given] = [owner.node, cx.node].map((node) => ts.findAncestor(node, ts.isStatement));
  const isLocal = owner.scope.parent && owner.scope === cx.scope;
  if (!isLocal || made?.parent !== given?.parent || !isStatic(value) || propertyOfFunction(owner, key))
    fail(cx, PROBLEMS.readOnly, `A kernel cannot change ${owner.name}.${key}.`, { fix: 'Use a variable.' });
  properties.set(owner, (properties.get(owner) ?? new Map<string, Value>()).set(key, value));
}

/** Has the next attempt make room for the field, which is undefined until it is written. */
function addField(cx: Context, { shape, widen }: ReferenceValue, key: string, value: Value): void {
  const names = shape.type.kind === 'struct' ? shape.type.fields.map(({ name }) => name) : [];
  const members = [...names.map((_, index) => memberShape(shape, index)), requireShape(cx, value)];
  if (widen?.(structShape('Fields', [...names, key], members)) === false) throw new AlreadyReported();
  fail(cx, PROBLEMS.noSuchMember, `This adds the field ${key} to an object whose fields are fixed.`);
}

export function addedMember(cx: Context, object: Value, name: Value): Target | undefined {
  if (!isJavaScript(cx.node) || name.kind !== 'constant' || typeof name.value !== 'string') return undefined;
  const key = name.value;
  const target = (write: Target['write'], old = UNDEFINED as Value): Target => ({
    read: () => old,
    write,
    snapshotIndices: () => undefined,
  });
  if (object.kind === 'function')
    return target((value) => giveProperty(cx, object, key, value), propertyOfFunction(object, key));
  const type = object.kind === 'reference' ? object.shape.type : undefined;
  if (type?.kind !== 'struct' || type.cases || type.fields.some((field) => field.name === key)) return undefined;
  return target((value) => addField(cx, object as ReferenceValue, key, value));
}
