// NVIDIA's GLSL compiler counts a loop's iterations in 31 bits, and rejects the shader if that overflows, as it does for
// `for (k = 0; k <= 0x7fffffff; k++)`. It counts only where the test stands in the loop's head.
import { mayComeFrom } from '../../analysis/flows.js';
import type { Expr, Kernel } from '../../ir/nodes.js';
import { rewriteLoops } from '../../ir/rewrite.js';
import { breakUnless } from '../../ir/statements.js';
import { isInteger, scalarOf } from '../../ir/types.js';
import { someExpr } from '../../ir/walk.js';

/** The driver may work a call out to any constant. */
const isHuge = (expr: Expr): boolean =>
  expr.kind === 'call' ||
  (expr.kind === 'literal' && isInteger(scalarOf(expr.type)) && Math.abs(Number(expr.value)) >= 2 ** 29);

/** Moves into its body the test of each loop that a huge constant may bound, start or step. */
export function testHugeLoopsInside(kernel: Kernel): Kernel {
  const mayBeHuge = mayComeFrom(kernel, isHuge);
  return rewriteLoops(kernel, (loop) =>
    loop.condition && someExpr(loop.condition, mayBeHuge)
      ? { ...loop, condition: undefined, body: [breakUnless(loop.condition, loop), ...loop.body] }
      : loop,
  );
}
