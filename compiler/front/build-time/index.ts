// Build-time evaluation: an interpreter of plain JavaScript, for module constants and kernel factories. Code that lowers
// kernels imports only this file, and sees only finished values.
import { ts } from 'ts-morph';
import { diagnostic } from '../../diagnostics/diagnostic.js';
import { inNewScope, spanOf, type Context, type Scope } from '../lowering/context.js';
import { typedConstant } from '../numbers/conversions.js';
import { PROBLEMS } from './problems.js';
import type { Value } from '../values/values.js';
import { declare } from './assignments.js';
import { noteCaptures, noteHomes } from './captures.js';
import { finish, newFields, rawOf, variableIn, type Fields, type Variable } from './data.js';
import { construct } from './classes.js';
import { evaluate } from './expressions.js';
import { valueOfSymbol } from './names.js';
import { forKernel } from './values.js';
import { cached } from '../../ir/collections.js';
import { inThread } from '../packages/scratch.js';
import { propertyOf } from '../values/members.js';

export { exportedSymbol } from './names.js';
export { isFinished, natively } from './data.js';
export { operateOnBigints } from './operators.js';
export { runOnce } from './modules.js';
export { ELEMENTS } from './standard.js';
export { isAmbient } from './uses.js';
export { classOfFunction, prototypeTarget } from './prototypes.js';
export { holdsHugeInteger, sourceOfTable } from './values.js';
export { BuildTimeState } from './state.js';
export type { Variable, VariableKey } from './data.js';

/** The value of the context's expression, which stands at the top level of a module. */
export function evaluateAtBuildTime(cx: Context): Value {
  const datum = finish(evaluate(cx, cx.node as ts.Expression));
  // A factory may give its tables along with its kernels.
  const named = inNewScope(cx);
  if (ts.isVariableDeclaration(cx.node.parent)) declare(named, cx.node.parent.name, datum);
  for (const [symbol, variable] of named.scope.variables) noteHomes(cx.session, symbol as ts.Symbol, variable.datum);
  return forKernel(cx, datum);
}

/** The names of the fields of `new Class()`. */
export const fieldsOfNew = (cx: Context, symbol: ts.Symbol): string[] =>
  Object.keys(rawOf(construct(cx, valueOfSymbol(cx, symbol, symbol.name), [])) as Fields);

/** The `this` of the build-time call that made an arrow function. */
export const capturedThis = (cx: Context, scope: Scope): Value =>
  forKernel(cx, scope.variables.get('this')?.datum, { tables: cx.session.buildTime.tables });

const holders = new WeakMap<Variable, Fields>();

/** An object that holds only a variable from outside the kernel, under its name, so that it can be scratch memory. */
export function holderOfVariable(cx: Context, symbol: ts.Symbol): Value {
  const datum = valueOfSymbol(cx, symbol, symbol.name);
  const variable = variableIn(cx.scope, symbol) as Variable;
  cx.session.buildTime.scratchObjects.add(variable);
  const holder = cached(holders, variable, () => newFields([[symbol.name, datum]]));
  return forKernel(cx, holder, { name: symbol.name, tables: cx.session.buildTime.tables });
}

/** The value of a name that is declared outside the kernel: in a module, or in the function that made the kernel. */
export function capturedValue(cx: Context, symbol: ts.Symbol, name: string): Value {
  const state = cx.session.buildTime;
  const datum = valueOfSymbol(cx, symbol, name);
  noteCaptures(cx, symbol, datum);
  const holder = holders.get(variableIn(cx.scope, symbol) as Variable);
  if (holder && cx.session.scratch.has(holder))
    return propertyOf(cx, inThread(cx, holderOfVariable(cx, symbol)), symbol.name);
  return forKernel(cx, datum, {
    name,
    tables: state.tables,
    overflow(number, type) {
      state.hasOverflow = true;
      if (!state.wraps) return number;
      const wrapped = typedConstant(type, number.value);
      const message = `On the host ${name} holds ${number.value}, which is no ${type}. The kernel takes it as ${wrapped.value}.`;
      if (!state.warnings.get(cx.node))
        state.warnings.set(cx.node, diagnostic(PROBLEMS.wrappedConstant, spanOf(cx), message));
      return wrapped;
    },
  });
}
