import { ts } from 'ts-morph';
import { callListMethod } from '../build-time/arrays.js';
import { at, fail, type Context } from '../context.js';
import { callConsole } from '../intrinsics/console.js';
import { callIntrinsic } from '../intrinsics/index.js';
import { callAtomicMethod, callImageMethod } from '../intrinsics/memory.js';
import { callMatrixMethod, callVectorMethod } from '../intrinsics/methods.js';
import { propertyOf } from '../members.js';
import { bare } from '../mutations.js';
import { PROBLEMS } from '../problems.js';
import { evaluate } from '../syntax/expressions.js';
import { evaluateItems } from '../syntax/literals.js';
import {
  describe,
  isUndefined,
  settle,
  typeOf,
  type ReferenceValue,
  type RuntimeValue,
  type Value,
} from '../values.js';
import { Call } from './call.js';
import { callHelper } from './helpers.js';

export function evaluateCall(cx: Context, node: ts.CallExpression): Value {
  const target = bare(node.expression);
  if (!ts.isPropertyAccessExpression(target)) return evaluateCallOf(cx, node, evaluate(cx, target));
  const object = evaluate(cx, target.expression);
  const name = target.name.text;
  if (isUndefined(object) && ts.isOptionalChain(node)) return object;
  if (object.kind === 'intrinsic' && object.name === 'console') return callConsole(cx, node, name);
  const type = typeOf(object);
  if (object.kind !== 'list' && (!type || type.kind === 'struct'))
    return evaluateCallOf(cx, node, settle(propertyOf(at(cx, target), object, name)));

  const [self, ...args] = evaluateItems(cx, node.arguments, [object]);
  const call = new Call(cx, name, args, node);
  switch (type?.kind) {
    case 'vector':
      return callVectorMethod(call, self as RuntimeValue);
    case 'matrix':
      return callMatrixMethod(call, self as RuntimeValue);
    case 'atomic':
      return callAtomicMethod(call, self as ReferenceValue);
    case 'image':
      return callImageMethod(call, self as ReferenceValue);
    case 'scalar':
      return fail(at(cx, target), PROBLEMS.noSuchMember, `${describe(object)} has no methods.`, {
        fix: 'Use operators on a number. For an atomic update, declare it as Atomic<u32>, Atomic<i32> or Atomic<f32>.',
      });
    default:
      return callListMethod(call, self);
  }
}

function evaluateCallOf(cx: Context, node: ts.CallExpression, callee: Value): Value {
  if (isUndefined(callee) && ts.isOptionalChain(node)) return callee;
  return callValue(cx, callee, evaluateItems(cx, node.arguments), node);
}

export function callValue(cx: Context, callee: Value, args: readonly Value[], node?: ts.CallExpression): Value {
  if (callee.kind === 'intrinsic') return callIntrinsic(new Call(cx, callee.name, args, node));
  if (callee.kind === 'function') return callHelper(new Call(cx, callee.name, args, node), callee);
  return fail(cx, PROBLEMS.badCall, `Only a function can be called, but this is ${describe(callee)}.`);
}
