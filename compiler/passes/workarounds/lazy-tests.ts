// Each `&&` or `||` in a loop doubles the time and memory that SwiftShader takes to compile it. Thirty exhaust a machine.
import { inlinedCounter } from '../../analysis/counts.js';
import { binary } from '../../ir/build.js';
import type { Block, Expr, Kernel } from '../../ir/nodes.js';
import { rewriteKernelExpressions } from '../../ir/rewrite.js';
import { allBodies, indicesOf, isLazy, isLoop, someExpr, someStatement } from '../../ir/walk.js';

const MOST_IN_A_LOOP = 10;

/** It may rely on the test to its left. */
const mustWait = (expr: Expr): boolean =>
  expr.kind === 'load'
    ? expr.place.root.space === 'shared' || indicesOf(expr.place).length > 0
    : expr.kind === 'call' || expr.kind === 'imageLoad';

/** Where some loop has many of them, they become `&` and `|`, if the right side can always run. */
export function makeTestsEager(kernel: Kernel): Kernel {
  const countIn = inlinedCounter({ expr: isLazy });
  const hasMany = (body: Block): boolean =>
    someStatement(body, (each) => isLoop(each) && countIn([each]) > MOST_IN_A_LOOP);
  if (!allBodies(kernel).some(hasMany)) return kernel;
  return rewriteKernelExpressions(kernel, (expr) =>
    isLazy(expr) && !someExpr(expr.right, mustWait)
      ? binary(expr.operator === '&&' ? '&' : '|', expr.left, expr.right)
      : expr,
  );
}
