// JavaScript's globals, as far as the build has them. Code holds only their names.
import { cached } from '../../ir/collections.js';
import { fail, type Context } from '../lowering/context.js';
import { isView, PROBLEMS, VIEW_FIX } from '../problems.js';
import { call } from './calls.js';
import {
  Opaque,
  isFields,
  isList,
  type Raw,
  isPrimitive,
  natively,
  newFields,
  rawOf,
  requireLength,
  requireUnfinished,
  type Datum,
  type Fields,
  type List,
} from './data.js';
import { ownEntries } from './expressions.js';
import { typedAsInKernel } from './library.js';
import { isIterable, iterate, keyOf, readMember, writeMember } from './members.js';
import { defineAccessor, findMember, holderOf, inherit, prototypeOf } from './objects.js';
import { Pattern, newPattern } from './patterns.js';
import { asArray } from './standard.js';
import { callMethod } from './methods.js';
import { isBorrowable } from '../packages/borrowed.js';
import { typeOfOpaque } from '../syntax/typeof.js';

const TYPED_ARRAYS = [
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
  Int32Array,
  Uint32Array,
  Int16Array,
  Uint16Array,
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
];
const ARRAYS = new Map([Array, ...TYPED_ARRAYS].map((type) => [type.name, type as ArrayConstructor]));

/** Numbers, and functions from primitives to a primitive. */
const PLAIN = new Map<string, unknown>([
  ...Object.entries({ Infinity, NaN, Number, BigInt, Boolean, String, parseInt, parseFloat, isNaN, isFinite }),
  ['String.fromCharCode', String.fromCharCode],
  ['BigInt.asIntN', BigInt.asIntN],
  ['BigInt.asUintN', BigInt.asUintN],
  ...Object.entries({ Math, Number }).flatMap(([holder, object]) =>
    Object.getOwnPropertyNames(object)
      .filter((name) => !['random', 'prototype', 'name', 'length'].includes(name))
      .map((name): [string, unknown] => [`${holder}.${name}`, Reflect.get(object, name)]),
  ),
]);

/** With `isLive`, the callback's writes to the source are seen. */
function itemsFrom(cx: Context, [source, map, receiver]: Datum[], isLive = false): List {
  const length =
    isFields(rawOf(source)) && !isIterable(source) ? Number(rawOf(readMember(cx, source, 'length'))) : undefined;
  requireLength(cx, length ?? 0);
  const items =
    length === undefined ? iterate(cx, source) : Array.from({ length }, (_, at) => readMember(cx, source, `${at}`));
  return Array.from(isLive ? items : [...items], (item, index) =>
    map ? call(cx, map, [item, index], receiver) : item,
  );
}

const requireObject = (cx: Context, datum: Datum): Fields =>
  holderOf(datum) ?? fail(cx, PROBLEMS.unsupported, 'The build can do this only with an object or a function.');

function changeable(cx: Context, object: Datum): Fields {
  requireUnfinished(cx, requireObject(cx, object));
  return requireObject(cx, object);
}

function defineAll(cx: Context, object: Datum, descriptors: Datum): Datum {
  const holder = changeable(cx, object);
  for (const [key, descriptor] of ownEntries(cx, descriptors)) {
    const { get, set, ...data } = requireObject(cx, descriptor);
    if (get ?? set) defineAccessor(holder, key, { ...(get && { get }), ...(set && { set }) });
    else Object.defineProperty(holder, key, data);
  }
  return object;
}

function hasOwn(cx: Context, object: Datum, key: Datum): boolean {
  const [holder, name] = [holderOf(object), keyOf(cx, key)];
  const elements = rawOf(asArray(object));
  return (
    (isList(elements) && Object.hasOwn(elements, name)) || (!!holder && findMember(holder, name)?.holder === holder)
  );
}

function tagOf(raw: Raw): string {
  if (raw instanceof Opaque)
    return raw instanceof Pattern ? 'RegExp' : typeOfOpaque(raw.value) === 'function' ? 'Function' : 'Object';
  return Object.prototype.toString.call(raw).slice('[object '.length, -1);
}

/** A method of a standard prototype, on any object. */
export function callBorrowed(cx: Context, name: string, self: Datum, args: Datum[]): Datum {
  const [owner, , method] = name.split('.');
  if (owner === 'Array') return callMethod(cx, asArray(self), method, args);
  return method === 'toString' ? `[object ${tagOf(rawOf(asArray(self)))}]` : hasOwn(cx, self, args[0]);
}

type Global = (cx: Context, args: Datum[]) => Datum;

const FUNCTIONS = new Map<string, Global>([
  ...[...ARRAYS].flatMap(([name, type]): [string, Global][] => [
    [`${name}.from`, (cx, args) => type.from(itemsFrom(cx, args, type === Array))],
    [`${name}.of`, (_, args) => type.from(args)],
  ]),
  ...Object.entries<Global>({
    Array: (_, args) => (args.length === 1 && typeof rawOf(args[0]) === 'number' ? new Array(Number(args[0])) : args),
    'Array.isArray': (_, [value]) => Array.isArray(rawOf(asArray(value))),
    'ArrayBuffer.isView': (_, [value]) => ArrayBuffer.isView(rawOf(value)),
    RegExp: (cx, [source, flags]) => newPattern(cx, source, flags),
    'Object.is': (_, [a, b]) => Object.is(rawOf(a), rawOf(b)),
    'Object.hasOwn': (cx, [object, key]) => hasOwn(cx, object, key),
    'Object.freeze': (_, [value]) => (Object.freeze(rawOf(value)), value),
    'Object.keys': (cx, [value]) => ownEntries(cx, value).map(([key]) => key),
    'Object.values': (cx, [value]) => ownEntries(cx, value).map(([, field]) => field),
    'Object.entries': (cx, [value]) => ownEntries(cx, value),
    'Object.fromEntries': (cx, [pairs]) =>
      newFields(
        Array.from(iterate(cx, pairs), (pair) => [keyOf(cx, readMember(cx, pair, '0')), readMember(cx, pair, '1')]),
      ),
    'Object.create': (cx, [prototype, members]) => defineAll(cx, inherit(newFields(), prototype), members),
    'Object.getPrototypeOf': (cx, [object]) => prototypeOf(requireObject(cx, object)) ?? null,
    'Object.setPrototypeOf': (cx, [object, prototype]) => (inherit(changeable(cx, object), prototype), object),
    'Object.defineProperty': (cx, [object, key, member]) =>
      defineAll(cx, object, newFields([[keyOf(cx, key), member]])),
    'Object.defineProperties': (cx, [object, members]) => defineAll(cx, object, members),
    'Object.assign'(cx, [target, ...sources]) {
      for (const source of sources)
        for (const [key, field] of ownEntries(cx, source)) writeMember(cx, target, key, field);
      return target;
    },
  }),
]);

const intrinsics = new Map<string, Opaque>();

/** The same object for the same name, so that `===` can tell. */
export function intrinsic(name: string): Opaque {
  return cached(intrinsics, name, () => new Opaque({ kind: 'intrinsic', name }));
}

/** What `Symbol.iterator` is. */
export const ITERATOR = '@@iterator';

const HOLDERS = ['Math', 'Object', 'Symbol', 'console', 'ArrayBuffer', 'Array.prototype', 'Object.prototype'];

/** Takes a name such as `parseInt` or `Math.PI`. */
export function globalNamed(name: string): Datum {
  const plain = PLAIN.get(name);
  if (typeof plain === 'number') return plain;
  if (name === 'Symbol.iterator') return ITERATOR;
  const isKnown = plain || FUNCTIONS.has(name) || ARRAYS.has(name) || HOLDERS.includes(name) || isBorrowable(name);
  return isKnown ? intrinsic(name) : undefined;
}

/** A package's `globalThis`, which has nothing of the machine. */
export function newGlobalObject(): Fields {
  const names = [...PLAIN.keys(), ...ARRAYS.keys(), ...HOLDERS].filter((name) => !name.includes('.'));
  return newFields(names.map((name) => [name, globalNamed(name)]));
}

export function callGlobal(cx: Context, name: string, args: Datum[], otherwise: () => Datum): Datum {
  const [special, plain] = [FUNCTIONS.get(name), PLAIN.get(name)];
  if (special) return natively(cx, () => special(cx, args));
  if (typeof plain !== 'function') return otherwise();
  const result = natively(cx, () => plain(...args.map(rawOf)) as Datum);
  return typedAsInKernel(cx, name, args, result);
}

export function constructArray(cx: Context, callee: Datum, args: Datum[]): Datum {
  if (callee === intrinsic('RegExp')) return call(cx, callee, args);
  const name = callee instanceof Opaque && callee.value.kind === 'intrinsic' ? callee.value.name : '';
  const type = ARRAYS.get(name);
  if (!type)
    fail(cx, PROBLEMS.unsupported, 'The build has `new` only for arrays, and for classes that have source.', {
      fix: isView(name) ? VIEW_FIX : 'Use an array or an object literal.',
    });
  if (type === Array) return call(cx, callee, args);
  const [source] = args;
  if (!isPrimitive(rawOf(source))) return natively(cx, () => type.from(itemsFrom(cx, [source])));
  requireLength(cx, Number(source));
  return natively(cx, () => new type(Number(source)) as List);
}
