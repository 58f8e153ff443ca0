// NVIDIA's GLSL compiler takes `int(b)` of a boolean for the negation of a mask, and loses negations around it. It does
// the same around a `mix` of integers, which only ES 3.10 has anyway. So both are made of scalar selects.
import { construct, filled, member, select } from '../../ir/build.js';
import { functionCaller } from '../../ir/functions.js';
import type { Expr, Kernel } from '../../ir/nodes.js';
import { rewriteKernelExpressions } from '../../ir/rewrite.js';
import { isInteger, memberCount, scalarOf } from '../../ir/types.js';

function byComponent([yes, no, condition]: Expr[]): Expr {
  const pick = (k: number): Expr => select(member(condition, k), member(yes, k), member(no, k));
  return construct(yes.type, [0, 1, 2, 3].slice(0, memberCount(yes.type)).map(pick));
}

/** Afterwards only floats are selected by a vector of booleans. */
export function selectIntegersByComponent(kernel: Kernel): Kernel {
  const call = functionCaller(kernel.span);
  return rewriteKernelExpressions(kernel, (expr) => {
    if (expr.kind === 'convert' && scalarOf(expr.operand.type) === 'bool' && isInteger(scalarOf(expr.type)))
      expr = select(expr.operand, filled(expr.type, 1), filled(expr.type, 0));
    if (expr.kind !== 'select' || expr.condition.type.kind === 'scalar' || scalarOf(expr.type) === 'f32') return expr;
    return call('choose', [expr.ifTrue, expr.ifFalse, expr.condition], byComponent);
  });
}
