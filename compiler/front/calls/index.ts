import { ts } from 'ts-morph';
import { callArrayMethod } from '../arrays/methods.js';
import { callLibrary } from '../arrays/library.js';
import { spreadInto } from '../arrays/literals.js';
import { isArray } from '../arrays/stored-stacks.js';
import { adapt } from '../types/coerce.js';
import { at, fail, type Context } from '../lowering/context.js';
import { wantedBy } from '../types/declared.js';
import { callConsole } from '../intrinsics/console.js';
import { callIntrinsic } from '../intrinsics/index.js';
import { callImageMethod } from '../intrinsics/images.js';
import { callAtomicMethod } from '../intrinsics/memory.js';
import { callMatrixMethod, callVectorMethod } from '../intrinsics/methods.js';
import { bare } from '../names/mutations.js';
import { parsedText } from '../packages/parsed-text.js';
import { PROBLEMS } from '../problems.js';
import { evaluate } from '../syntax/expressions.js';
import { evaluateItems, type Spread } from '../syntax/literals.js';
import {
  UNDEFINED,
  describe,
  isNullish,
  isNumeric,
  typeOf,
  type ReferenceValue,
  type RuntimeValue,
  type Value,
} from '../values/values.js';
import { Call } from './call.js';
import { callHelper } from './helpers.js';
import { definite } from '../unions/values.js';
import { evaluateSuperCall } from '../classes/construct.js';
import { memberKey } from '../classes/declare.js';
import { evaluateElementCall, evaluateMethodCall, isSuper } from '../classes/methods.js';
import { asNewObject } from '../components/homes.js';
import { dispatch } from '../classes/dispatch.js';
import { callStringMethod } from '../unions/strings.js';
import { withReceiver } from '../arrays/receivers.js';

export function evaluateCall(cx: Context, node: ts.CallExpression): Value {
  const parsed = parsedText(cx, node);
  if (parsed) return parsed;
  const target = bare(node.expression);
  if (isSuper(target)) return evaluateSuperCall(cx, node);
  if (ts.isElementAccessExpression(target)) return evaluateElementCall(cx, node, target);
  if (!ts.isPropertyAccessExpression(target)) return evaluateCallOf(cx, node, evaluate(cx, target));
  return withReceiver(cx, target, (here, object) => evaluateCallOn(here, node, target, definite(here, object)));
}

function evaluateCallOn(
  cx: Context,
  node: ts.CallExpression,
  target: ts.PropertyAccessExpression,
  object: Value,
): Value {
  const name = memberKey(target.name);
  if (object.kind === 'intrinsic' && object.name === 'console') return callConsole(cx, node, name);
  if (object.kind === 'constant' && typeof object.value === 'string')
    return callStringMethod(cx, node, object.value, name);
  const type = typeOf(object);
  if (!isArray(object) && (!type || type.kind === 'struct')) return evaluateMethodCall(cx, node, target, object, name);

  const append: Spread = (here, items) => (callLibrary(here, 'append', [object, items]), []);
  const appends = name === 'push' && node.arguments.length === 1;
  const [self, ...args] = evaluateItems(cx, node.arguments, [object], appends ? append : undefined);
  const takesNumbers = !isArray(object);
  const call = new Call(cx, name, takesNumbers ? args.map((arg) => definite(cx, arg)) : args, node);
  switch (type?.kind) {
    case 'vector':
      return asNewObject(callVectorMethod(call, self as RuntimeValue));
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
      return callArrayMethod(call, self);
  }
}

export function evaluateCallOf(cx: Context, node: ts.CallExpression, callee: Value): Value {
  if (isNullish(callee) && ts.isOptionalChain(node)) return UNDEFINED;
  const declared = callee.kind === 'function' ? declaredSignature(cx, bare(node.expression)) : undefined;
  const typed = (value: Value, annotation: ts.TypeNode | undefined): Value => {
    const wanted = isNumeric(value) ? wantedBy(cx, annotation) : undefined;
    return wanted?.kind === 'exact' ? adapt(cx, value, wanted) : value;
  };
  const args = evaluateItems(cx, node.arguments, [], spreadInto(callee)).map((arg, index) =>
    typed(arg, declared?.parameters[index]?.type),
  );
  return typed(callValue(cx, callee, args, node), declared?.type);
}

/** The function type that a callee's name is annotated with. Its numbers have those types, whatever the function says. */
export function declaredSignature({ session }: Context, callee: ts.Expression): ts.SignatureDeclaration | undefined {
  const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
  const declaration = ts.isIdentifier(name) ? session.symbolOf(name)?.valueDeclaration : undefined;
  const annotation = declaration && !ts.isFunctionLike(declaration) && (declaration as ts.VariableDeclaration).type;
  const signatures = annotation ? session.checker.getTypeFromTypeNode(annotation).getCallSignatures() : [];
  return signatures.length === 1 ? signatures[0].getDeclaration() : undefined;
}

export function callValue(cx: Context, callee: Value, args: readonly Value[], node?: ts.CallExpression): Value {
  if (callee.kind === 'intrinsic') {
    const result = callIntrinsic(new Call(cx, callee.name, callee.takesOne ? args.slice(0, 1) : args, node));
    return callee.name === 'select' || callee.name === 'Object.freeze' ? result : asNewObject(result);
  }
  if (callee.kind === 'tagged') return dispatch(cx, callee, (here, option) => callValue(here, option, args, node));
  if (callee.kind === 'function') return callHelper(new Call(cx, callee.name, args, node), callee);
  return fail(cx, PROBLEMS.badCall, `Only a function can be called, but this is ${describe(callee)}.`);
}
