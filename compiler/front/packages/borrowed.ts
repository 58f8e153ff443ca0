// Methods that JavaScript borrows from the standard prototypes, as in `Array.prototype.slice.call(arguments)`.
import { callArrayMethod } from '../arrays/methods.js';
import { ELEMENTS, sourceOfTable } from '../build-time/index.js';
import { Call } from '../calls/call.js';
import { callValue } from '../calls/index.js';
import { classOf, lineage } from '../classes/values.js';
import { fail, type Context } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import { evaluateTypeOf } from '../syntax/typeof.js';
import { isArray } from '../arrays/stored-stacks.js';
import { hasField } from '../unions/fields.js';
import { itemsOf, propertyOf } from '../values/members.js';
import { constant, listOf, typeOf, type Value } from '../values/values.js';
import { inThread } from './scratch.js';
import { isUnionValue } from '../unions/values.js';

/** Takes a name such as `Object.prototype.toString`. */
export function isBorrowable(name: string): boolean {
  const [, method] = /^Array\.prototype\.(\w+)$/.exec(name) ?? [];
  if (!method) return /^Object\.prototype\.(toString|hasOwnProperty)$/.test(name);
  return Object.hasOwn(Array.prototype, method) && !['length', 'constructor'].includes(method);
}

function tagOf(cx: Context, value: Value): string {
  if (isArray(value)) return typedArrayName(value) ?? 'Array';
  const kind = value.kind === 'constant' && value.value === null ? constant('null') : evaluateTypeOf(cx, value);
  if (kind.kind !== 'constant' || isUnionValue(value))
    fail(cx, PROBLEMS.unsupported, 'What this is is known only at run time.');
  return String(kind.value).replace(/^./, (first) => first.toUpperCase());
}

/** Undefined for anything but a typed array. */
export function typedArrayName(value: Value): string | undefined {
  const [type, source] = [typeOf(value), sourceOfTable(value)];
  if (ArrayBuffer.isView(source)) return source.constructor.name;
  return type?.kind === 'array' ? type.typedArray : undefined;
}

/** `callee.call(self, …args)`, where the callee is one of JavaScript's own. */
export function callOn(cx: Context, callee: Value & { kind: 'intrinsic' }, given: Value, args: Value[]): Value {
  if (!isBorrowable(callee.name)) return callValue(cx, callee, args);
  const [owner, , method] = callee.name.split('.');
  const self = arrayBehind(cx, given);
  if (method === 'toString' && owner === 'Object') return constant(`[object ${tagOf(cx, self)}]`);
  if (owner === 'Array') {
    // Array's methods give an Array, whatever they are called on.
    const items = typedArrayName(self) && /^(slice|map|filter)$/.test(method) ? listOf(itemsOf(cx, self)) : self;
    return callArrayMethod(new Call(cx, method, args), items);
  }
  const [key] = args;
  if (key?.kind !== 'constant') fail(cx, PROBLEMS.notConstant, 'The name of a field must be known at build time here.');
  if (self.kind === 'instance' || self.kind === 'record') return constant(self.fields.has(String(key.value)));
  return String(key.value) in Object.prototype ? constant(false) : hasField(cx, key, self);
}

/** The elements of an instance whose class extends `Array`. Anything else stays as it is. */
export function arrayBehind(cx: Context, value: Value): Value {
  const base = [...lineage(classOf(value))].at(-1);
  const isArray = base?.name === 'ArrayBase' && cx.session.isLanguage(base.node);
  return isArray ? inThread(cx, propertyOf(cx, value, ELEMENTS)) : value;
}

/** `value instanceof name`, for one of JavaScript's own arrays. */
export const isInstanceOfArray = (cx: Context, value: Value, name: string): Value =>
  constant(tagOf(cx, arrayBehind(cx, value)) === name);
