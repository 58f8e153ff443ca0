// `typeof`, which is known at build time since every value has one type.
import { fail, type Context } from '../lowering/context.js';
import { isPublished } from '../packages/module.js';
import { PROBLEMS } from '../problems.js';
import { isUnionValue } from '../unions/values.js';
import { constant, isBoolean, isNumeric, isBigintValue, type Value } from '../values/values.js';
import { isPresent } from './conditions.js';

export function typeOfOpaque(value: Value): 'function' | 'object' {
  const isFunction = value.kind === 'intrinsic' ? !['Math', 'console'].includes(value.name) : 'scope' in value;
  return isFunction ? 'function' : 'object';
}

export function evaluateTypeOf(cx: Context, value: Value): Value {
  if (value.kind === 'constant') return constant(typeof value.value);
  // An element out of range is a plain zero once it has been passed to a package.
  if (isUnionValue(value) || (!isPublished(cx.node) && isPresent(cx, value).kind !== 'constant'))
    fail(cx, PROBLEMS.unsupported, 'The typeof of this is known only at run time.', {
      fix: 'Compare it with undefined, null or a string.',
    });
  if (isBigintValue(value)) return constant('bigint');
  return constant(isNumeric(value) ? 'number' : isBoolean(value) ? 'boolean' : typeOfOpaque(value));
}
