// In `times[i] += delay` or `(id * 747796405 + seed) >>> 0`, a large integer meets a `number` parameter, which is an f32.
// In a run whose arguments are whole, so is the result, and `keepLowBits` can keep all its digits.
import { integerBehind, largeIntegersIn } from '../../analysis/large-integers.js';
import { readsPlainNumber } from '../../analysis/rounded-parameters.js';
import { allOf, binary, builtin, select } from '../../ir/build.js';
import { lowerExpressions } from '../../ir/emitter.js';
import type { Expr, ExprOf, Kernel } from '../../ir/nodes.js';
import { F32, isSingleType } from '../../ir/types.js';
import { findInKernel, operandsOf, operationOf, someExpr } from '../../ir/walk.js';
import { TRUNCATIONS } from './large-dividends.js';

const KEEPING_WHOLE = ['+', '-', '*', 'floatRemainder', 'min', 'max', 'abs'];
const ROUNDINGS = ['floor', 'ceil', 'trunc'];

const leavesOf = (expr: Expr): Expr[] =>
  KEEPING_WHOLE.includes(operationOf(expr)) ? operandsOf(expr).flatMap(leavesOf) : [expr];

const isArgument = (expr: Expr): boolean =>
  expr.kind === 'load' && expr.place.root.space === 'uniform' && readsPlainNumber(expr, expr.place.root);

/** Runs after `unwrapFloats`, and before `divideLargeIntegers`. */
export function testWholeArguments(kernel: Kernel): Kernel {
  if (!kernel.parameters.some(({ plainNumbers }) => plainNumbers?.length)) return kernel;
  const isLarge = largeIntegersIn(kernel);
  const isWanted = (expr: Expr): boolean => {
    if (expr.kind !== 'builtin' || !TRUNCATIONS.includes(expr.name) || expr.ofWholes) return false;
    const [float] = expr.args;
    const mayBeWhole = (leaf: Expr): unknown =>
      isArgument(leaf) || integerBehind(leaf) || ROUNDINGS.includes(operationOf(leaf));
    return (
      isSingleType(float.type) &&
      leavesOf(float).every(mayBeWhole) &&
      someExpr(float, (part) => isSingleType(part.type) && isLarge(part))
    );
  };
  const wanted = new Set(findInKernel(kernel, (expr) => isWanted(expr) && expr));
  if (wanted.size === 0) return kernel;
  const body = lowerExpressions(kernel.body, (expr, out, original) => {
    if (!wanted.has(original)) return expr;
    const call = expr as ExprOf<'builtin'>;
    const tests = leavesOf(call.args[0])
      .filter(isArgument)
      .map((argument) => binary('==', argument, builtin('floor', F32, argument)));
    const ofFloat = { ...call, args: [out.temporary('number', call.args[0])] };
    return select(allOf(tests), { ...ofFloat, ofWholes: true }, ofFloat);
  });
  return { ...kernel, body };
}
