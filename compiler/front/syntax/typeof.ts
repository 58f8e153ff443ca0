// `typeof`, which is known at build time for all but unions.
import { fail, type Context } from '../lowering/context.js';
import { isPublished } from '../packages/module.js';
import { PROBLEMS } from '../problems.js';
import { constant, isBoolean, isNumeric, isBigintValue, type Value } from '../values/values.js';
import { isUnionValue, payloadOf, testable, type UnionValue } from '../unions/values.js';
import { either, isPresent } from './conditions.js';
import { isOneOf } from '../unions/tests.js';

export function typeOfOpaque(value: Value): 'function' | 'object' {
  const isFunction =
    value.kind === 'intrinsic' ? !/^(Math$|console$|\/)|\.prototype$/.test(value.name) : 'scope' in value;
  return isFunction ? 'function' : 'object';
}

function typeOfUnion(cx: Context, value: UnionValue): Value {
  const payload = payloadOf(cx, value);
  const kinds = [...new Set(value.shape.type.cases.map((each) => typeof each))];
  const among = ([kind, ...others]: string[]): Value => {
    if (!kind) return evaluateTypeOf(cx, payload as Value);
    if (others.length === 0 && !payload) return constant(kind);
    return either(
      cx,
      isOneOf(cx, value, (each) => typeof each === kind),
      () => constant(kind),
      () => among(others),
    );
  };
  return among(kinds);
}

export function evaluateTypeOf(cx: Context, value: Value): Value {
  if (value.kind === 'constant') return constant(typeof value.value);
  if (isUnionValue(value)) return typeOfUnion(cx, testable(cx, value) as UnionValue);
  // An element out of range is a plain zero once it has been passed to a package.
  if (!isPublished(cx.node) && isPresent(cx, value).kind !== 'constant')
    fail(cx, PROBLEMS.unsupported, 'The typeof of this is known only at run time.', {
      fix: 'Compare it with undefined, null or a string.',
    });
  if (isBigintValue(value)) return constant('bigint');
  return constant(isNumeric(value) ? 'number' : isBoolean(value) ? 'boolean' : typeOfOpaque(value));
}
