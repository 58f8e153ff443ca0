// JavaScript's own globals, as far as a kernel has them.
import { bytesPerElement, TYPED_ARRAYS } from '../arrays/typed.js';
import { UNDEFINED, constant, type Value } from '../values/values.js';
import { isBorrowable } from '../packages/borrowed.js';
import { OBJECT_FUNCTIONS } from './objects.js';

const OBJECTS = new Set([
  'Math',
  'Number',
  'BigInt',
  'Boolean',
  'console',
  'Array',
  'ArrayBuffer',
  'DataView',
  'Object',
  'isNaN',
  'isFinite',
]);
const FUNCTIONS = new Set([
  'Object.freeze',
  'Array.isArray',
  'ArrayBuffer.isView',
  'BigInt.asIntN',
  'BigInt.asUintN',
  'Array.prototype',
  'Object.prototype',
]);

export function globalValue(name: string): Value | undefined {
  if (name === 'undefined') return UNDEFINED;
  if (name === 'Infinity' || name === 'NaN') return constant(Number(name));
  return OBJECTS.has(name) || TYPED_ARRAYS.has(name) ? { kind: 'intrinsic', name } : undefined;
}

export function globalMember(object: string, member: string): Value | undefined {
  const name = `${object}.${member}`;
  if (TYPED_ARRAYS.has(object) && member === 'BYTES_PER_ELEMENT') return constant(bytesPerElement(object));
  const holder = object === 'Math' ? Math : object === 'Number' ? Number : {};
  const found: unknown = Object.getOwnPropertyDescriptor(holder, member)?.value;
  if (typeof found === 'number') return constant(found);
  return FUNCTIONS.has(name) ||
    isBorrowable(name) ||
    OBJECT_FUNCTIONS.includes(name) ||
    /Array\.(from|of)$/.test(name) ||
    (found && (object === 'Math' || member.startsWith('is')))
    ? { kind: 'intrinsic', name }
    : undefined;
}
