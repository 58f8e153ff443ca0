// Reading, writing and iterating. Only the build's own objects can be reached, and none of the machine's prototypes.
import type { Matrix } from '../../../runtime/lang/matrix.js';
import { Vector } from '../../../runtime/lang/vector.js';
import { fail, type Context } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import { propertyOf } from '../values/members.js';
import { call } from './calls.js';
import {
  Opaque,
  Sequence,
  annotate,
  isFields,
  isList,
  isVectorOrMatrix,
  memberOf,
  natively,
  rawOf,
  requireUnfinished,
  typeOfMember,
  withinLimits,
  type Datum,
  type Fields,
} from './data.js';
import { isPublished } from '../packages/module.js';
import { ITERATOR, globalNamed, intrinsic } from './globals.js';
import { exportOf } from './names.js';
import { findMember, holderOf, isCallable } from './objects.js';
import { fromKernel } from './values.js';
import { asArray } from './standard.js';
import { isBorrowable } from '../packages/borrowed.js';

const COMPONENT = /^([xyzw]{1,4}|[rgba]{1,4}|\d)$/;

const isIndex = (key: string): boolean => String(Number(key)) === key;
export const keyOf = (cx: Context, key: Datum): string => natively(cx, () => String(key));

export function readMember(cx: Context, object: Datum, key: string, receiver = object): Datum {
  const raw = rawOf(object);
  if (isIndex(key) && asArray(object) !== object) return readMember(cx, asArray(object), key);
  const found = findMember(holderOf(raw), key);
  if (found?.accessor) return found.accessor.get && call(cx, found.accessor.get, [], receiver);
  if (found) return memberOf(found.holder === raw ? object : found.holder, key);
  if (isCallable(raw) && !(key in Function.prototype)) return undefined;
  if (raw instanceof Opaque) {
    const { value } = raw;
    if (value.kind === 'namespace') return exportOf(cx, value.symbol, key);
    const global = value.kind === 'intrinsic' ? globalNamed(`${value.name}.${key}`) : undefined;
    return global ?? fromKernel(propertyOf(cx, value, key));
  }
  if (raw === undefined || raw === null) fail(cx, PROBLEMS.noSuchMember, `There is no ${key} in ${raw}.`);
  const holder = Object(raw) as Fields;
  if (key === 'length' && !isFields(raw)) return holder.length;
  if (isVectorOrMatrix(raw) ? COMPONENT.test(key) : Object.hasOwn(holder, key) && !(raw instanceof Sequence))
    return memberOf(object, key);
  const inherited = `${Array.isArray(raw) ? 'Array' : isFields(raw) && 'Object'}.prototype.${key}`;
  if (isBorrowable(inherited)) return intrinsic(inherited);
  if (key === 'constructor' && (isList(raw) || isFields(raw)))
    return intrinsic(isList(raw) ? raw.constructor.name : 'Object');
  if (key in holder || key in Object.prototype) fail(cx, PROBLEMS.noSuchMember, `The build cannot read ${key} here.`);
  return undefined;
}

export function writeMember(cx: Context, object: Datum, key: string, datum: Datum): void {
  if ((isIndex(key) || key === 'length') && asArray(object) !== object)
    return writeMember(cx, asArray(object), key, datum);
  const raw = holderOf(object) ?? rawOf(object);
  const setter = findMember(holderOf(object), key)?.accessor;
  if (setter) return void call(cx, setter.set, [datum], object);
  if (isVectorOrMatrix(raw)) return writeComponent(cx, raw, key, datum);
  // A parser may keep its position on its array of tokens.
  const isAdded = Array.isArray(raw) && isPublished(cx.node) && !(key in []);
  const isWritable = isList(raw) ? key === 'length' || isIndex(key) || isAdded : isFields(raw) && key !== '__proto__';
  if (!isWritable)
    fail(cx, PROBLEMS.readOnly, `The build cannot assign to ${key} here.`, {
      fix: "Assign to an array's element or an object's field.",
    });
  requireUnfinished(cx, raw as object);
  natively(cx, () => ((raw as Fields)[key] = annotate(datum, typeOfMember(object, key))));
  withinLimits(cx, raw);
}

export function deleteMember(cx: Context, object: Datum, key: string): boolean {
  const holder = holderOf(object);
  if (!holder || findMember(holder, key)?.accessor || asArray(object) !== object)
    fail(cx, PROBLEMS.unsupported, "The build can delete only an object's field.");
  requireUnfinished(cx, holder);
  return natively(cx, () => delete holder[key]);
}

function writeComponent(cx: Context, whole: Vector | Matrix, key: string, datum: Datum): void {
  const [old, given] = [COMPONENT.test(key) && key.length === 1 ? whole[key as never] : undefined, rawOf(datum)];
  if (old === undefined || typeof old !== typeof given || (typeof old === 'object' && !(given instanceof Vector)))
    fail(cx, PROBLEMS.typeMismatch, `There is no component ${key} here that can hold this.`);
  requireUnfinished(cx, whole);
  Reflect.set(whole, key, given);
}

/** As in JavaScript, it sees what is written or added on the way. */
export function* iterate(cx: Context, source: Datum): Generator<Datum, undefined> {
  const raw = rawOf(source);
  if (raw instanceof Sequence) yield* raw.items;
  else if (typeof raw === 'string') yield* raw;
  else if (isList(raw) || isVectorOrMatrix(raw)) for (let at = 0; at < raw.length; at++) yield memberOf(source, at);
  else if (isIterable(source)) yield* drain(cx, call(cx, readMember(cx, source, ITERATOR), [], source));
  else fail(cx, PROBLEMS.typeMismatch, 'An array is needed here.', { fix: 'Use an array, or count an index.' });
}

export const isIterable = (source: Datum): boolean => findMember(holderOf(source), ITERATOR) !== undefined;

function* drain(cx: Context, iterator: Datum): Generator<Datum, undefined> {
  if (iterator instanceof Sequence) return void (yield* iterator.items);
  for (;;) {
    const step = call(cx, readMember(cx, iterator, 'next'), [], iterator);
    if (rawOf(readMember(cx, step, 'done'))) return;
    yield readMember(cx, step, 'value');
  }
}
