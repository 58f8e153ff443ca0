// Build-time evaluation: an interpreter of plain JavaScript, for module constants and kernel factories. Code that lowers
// kernels imports only this file, and sees only finished values.
import type { ts } from 'ts-morph';
import type { Context } from '../lowering/context.js';
import type { Value } from '../values/values.js';
import { finish } from './data.js';
import { evaluate } from './expressions.js';
import { valueOfSymbol } from './names.js';
import { forKernel } from './values.js';

export { exportedSymbol } from './names.js';
export { holdsHugeInteger } from './values.js';
export type { Tables } from './values.js';
export type { Variable, VariableKey } from './data.js';

/** The value of the context's expression, which stands at the top level of a module. */
export const evaluateAtBuildTime = (cx: Context): Value =>
  forKernel(cx, finish(evaluate(cx, cx.node as ts.Expression)));

/** The value of a name that is declared outside the kernel: in a module, or in the function that made the kernel. */
export function capturedValue(cx: Context, symbol: ts.Symbol, name: string): Value {
  return forKernel(cx, valueOfSymbol(cx, symbol, name), name, cx.session.capturedTables);
}
