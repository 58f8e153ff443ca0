import { ts } from 'ts-morph';
import { DiagnosticError } from '../../diagnostics/diagnostic.js';
import { Call } from '../calls/call.js';
import { scopeFor } from '../calls/generics.js';
import { enterFrame, requireSynchronous } from '../calls/helpers.js';
import { declaredSignature } from '../calls/index.js';
import { at, fail, type Context } from '../lowering/context.js';
import { bare } from '../names/mutations.js';
import { isPublished } from '../packages/module.js';
import { PROBLEMS } from '../problems.js';
import { functionValue } from '../syntax/literals.js';
import { wantedBy } from '../types/declared.js';
import type { FunctionValue } from '../values/values.js';
import { annotateNumber, declare } from './assignments.js';
import { callSuper, homes, isBaseConstructor } from './classes.js';
import { Opaque, annotate, isFields, isVectorOrMatrix, rawOf, type Datum } from './data.js';
import { accessedKey, evaluate, evaluateItems, isNullish } from './expressions.js';
import { callBorrowed, callGlobal } from './globals.js';
import { callLibrary, callLibraryMethod } from './library.js';
import { iterate, readMember } from './members.js';
import { callMethod } from './methods.js';
import { required } from './modules.js';
import { findMember, holderOf } from './objects.js';
import { runFunctionBody } from './statements.js';
import { forKernel } from './values.js';
import { Pattern, callPattern } from './patterns.js';
import { asArray, standard } from './standard.js';
import { isBorrowable } from '../packages/borrowed.js';

export function closure(cx: Context, node: ts.FunctionLikeDeclaration): Opaque {
  const value = functionValue(cx, node);
  const made = new Opaque(value);
  if (ts.isFunctionExpression(node) && node.name) declare({ ...cx, scope: value.scope }, node.name, made);
  return made;
}

export function evaluateCall(cx: Context, node: ts.CallExpression): Datum {
  const target = bare(node.expression);
  if (target.kind === ts.SyntaxKind.SuperKeyword) return callSuper(cx, evaluateItems(cx, node.arguments));
  if (ts.isIdentifier(target) && target.text === 'require' && isPublished(node) && !cx.session.symbolOf(target))
    return required(cx, node.arguments[0]);
  const isMethod = ts.isPropertyAccessExpression(target) || ts.isElementAccessExpression(target);
  const self = isMethod ? evaluate(cx, target.expression) : undefined;
  if (isMethod && isNullish(self) && ts.isOptionalChain(target)) return undefined;
  const raw = rawOf(self);
  if (raw instanceof Opaque && raw.value.kind === 'intrinsic' && raw.value.name === 'console') return log(cx, node);
  const name = isMethod ? accessedKey(cx, target) : '';
  if (isVectorOrMatrix(raw)) return callLibraryMethod(cx, node, raw, name, evaluateItems(cx, node.arguments));
  if (!isNullish(raw) && !isFields(raw) && !(raw instanceof Opaque) && isNaN(Number(name)))
    return callMethod(cx, self, name, evaluateItems(cx, node.arguments));

  if (raw instanceof Pattern) return callPattern(cx, raw, name, evaluateItems(cx, node.arguments));
  if (asArray(self) !== self && isMethod && !findMember(holderOf(self), name)) {
    const result = callMethod(cx, asArray(self), name, evaluateItems(cx, node.arguments));
    return result === asArray(self) ? self : result;
  }
  if (raw instanceof Opaque && name === 'bind' && !findMember(holderOf(raw), name))
    return call(cx, standard(cx, name), [raw, ...evaluateItems(cx, node.arguments)]);
  if (raw instanceof Opaque && (name === 'call' || name === 'apply') && !findMember(holderOf(raw), name)) {
    const [receiver, ...rest] = evaluateItems(cx, node.arguments);
    return call(cx, raw, name === 'call' ? rest : [...iterate(cx, rest[0] ?? [])], receiver);
  }

  const isSuper = isMethod && target.expression.kind === ts.SyntaxKind.SuperKeyword;
  const callee = isMethod && !isSuper ? readMember(at(cx, target), self, name) : evaluate(cx, target);
  if (isNullish(callee) && ts.isOptionalChain(node)) return undefined;
  const isClosure = callee instanceof Opaque && callee.value.kind === 'function';
  const declared = isClosure ? declaredSignature(cx, target) : undefined;
  const args = evaluateItems(cx, node.arguments).map((arg, index) =>
    annotateNumber(arg, wantedBy(cx, declared?.parameters[index]?.type)),
  );
  return annotateNumber(call(cx, callee, args, self, node), wantedBy(cx, declared?.type));
}

/** Only the effects of the arguments matter, so one that the build cannot work out is passed over. */
function log(cx: Context, node: ts.CallExpression): undefined {
  for (const argument of node.arguments) {
    try {
      evaluateItems(cx, [argument]);
    } catch (error) {
      if (!(error instanceof DiagnosticError) || error.diagnostic.code === PROBLEMS.limit.code) throw error;
    }
  }
}

export function call(cx: Context, callee: Datum, args: Datum[], self?: Datum, node?: ts.CallExpression): Datum {
  const value = callee instanceof Opaque ? callee.value : undefined;
  if (value?.kind === 'function') return callClosure(cx, value, args, self, node);
  if (value?.kind !== 'intrinsic') fail(cx, PROBLEMS.badCall, 'Only a function can be called.');
  const { name } = value;
  if (isBorrowable(name)) return callBorrowed(cx, name, self, args);
  return callGlobal(cx, name, args, () => callLibrary(cx, node, name, args));
}

function callClosure(
  outer: Context,
  callee: FunctionValue,
  args: Datum[],
  self: Datum,
  node?: ts.CallExpression,
): Datum {
  requireSynchronous(outer, callee);
  const { parameters, typeParameters, body } = callee.node;
  const shown = typeParameters ? args.map((arg) => forKernel(outer, arg)) : [];
  const cx = enterFrame(outer, callee, scopeFor(new Call(outer, callee.name, shown, node), callee));
  if (!ts.isArrowFunction(callee.node))
    cx.scope.variables
      .set('this', { datum: self })
      .set('super', { datum: homes.get(callee) })
      .set('arguments', { datum: args });
  parameters
    .filter(({ name }) => !ts.isIdentifier(name) || name.text !== 'this')
    .forEach((parameter, index) => {
      const { name, type, initializer, dotDotDotToken } = parameter;
      const here = at(cx, parameter);
      const wanted = wantedBy(here, type);
      const given = dotDotDotToken ? args.slice(index) : args[index];
      const isMissing = given === undefined && initializer;
      declare(
        here,
        name,
        isMissing ? annotate(evaluate(here, initializer), wanted) : annotateNumber(given, wanted),
        wanted,
      );
    });
  if (isBaseConstructor(callee.node)) callSuper(cx, []);
  return annotate(ts.isBlock(body) ? runFunctionBody(cx, body) : evaluate(cx, body), cx.frame.wanted);
}
