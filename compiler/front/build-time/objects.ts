// Prototypes, accessors and the properties of functions. They are kept beside the objects, which so have no way to the
// machine's own prototypes.
import type { Value } from '../values/values.js';
import { Opaque, isFields, isPrimitive, newFields, rawOf, type Datum, type Fields, type Raw } from './data.js';

export interface Accessor {
  readonly get?: Datum;
  readonly set?: Datum;
}

const prototypes = new WeakMap<Fields, Fields>();
const accessors = new WeakMap<Fields, Map<string, Accessor>>();
const properties = new WeakMap<Value, Fields>();

export const isCallable = (raw: Raw): raw is Opaque =>
  raw instanceof Opaque && (raw.value.kind === 'function' || raw.value.kind === 'class');

/** Where an object, function or class keeps its own members. */
export function holderOf(datum: Datum): Fields | undefined {
  const raw = rawOf(datum);
  if (!isCallable(raw)) return isFields(raw) ? raw : undefined;
  if (!properties.has(raw.value)) {
    const [own, prototype] = [newFields(), newFields()];
    defineHidden(own, 'prototype', prototype);
    defineHidden(prototype, 'constructor', raw);
    properties.set(raw.value, own);
  }
  return properties.get(raw.value);
}

/** The same for a function or class that a kernel has, if build-time code has looked at its members. */
export const holderOfValue = (value: Value): Fields | undefined => properties.get(value);

/** A member that `Object.keys` does not list. */
export function defineHidden(holder: Fields, key: string, value: Datum): void {
  Object.defineProperty(holder, key, { value, writable: true, configurable: true, enumerable: false });
}

export function defineAccessor(holder: Fields, key: string, accessor: Accessor): void {
  const own = accessors.get(holder) ?? new Map<string, Accessor>();
  accessors.set(holder, own.set(key, { ...own.get(key), ...accessor }));
  delete holder[key];
}

export const accessorsOf = (holder: Fields): string[] => [...(accessors.get(holder)?.keys() ?? [])];
export const prototypeOf = (holder: Fields): Fields | undefined => prototypes.get(holder);

export function chainOf(holder: Fields | undefined): Fields[] {
  const chain: Fields[] = [];
  for (let each = holder; each; each = prototypes.get(each)) chain.push(each);
  return chain;
}

export function inherit(holder: Fields, parent: Datum): Fields {
  const prototype = holderOf(parent);
  if (chainOf(prototype).includes(holder)) throw new TypeError('Cyclic __proto__ value');
  if (prototype) prototypes.set(holder, prototype);
  return holder;
}

export function findMember(
  object: Fields | undefined,
  key: string,
): { holder: Fields; accessor?: Accessor } | undefined {
  for (const holder of chainOf(object)) {
    const accessor = accessors.get(holder)?.get(key);
    if (accessor || Object.hasOwn(holder, key)) return { holder, accessor };
  }
  return undefined;
}

export function isInstance(raw: Raw, type: Opaque): boolean {
  if (type.value.kind === 'intrinsic') {
    if (isPrimitive(raw) || type.value.name === 'Object') return !isPrimitive(raw);
    return (Array.isArray(raw) || ArrayBuffer.isView(raw)) && raw.constructor.name === type.value.name;
  }
  return chainOf(holderOf(raw)).includes(holderOf(type)?.prototype as Fields, 1);
}
