import { read } from '../../ir/build.js';
import type { Expr, Kernel } from '../../ir/nodes.js';
import { rewriteBodies } from '../../ir/rewrite.js';
import { operandsOf } from '../../ir/walk.js';
import { lowerExpressions } from '../../ir/emitter.js';

/** Dawn's parser gives up at 128 levels of braces and parentheses together. */
const DEEPEST_EXPRESSION = 24;

/** Names the inner parts of deeply nested expressions. */
export function splitDeepExpressions(kernel: Kernel): Kernel {
  const depths = new WeakMap<Expr, number>();
  return rewriteBodies(kernel, (body) =>
    lowerExpressions(body, (expr, out) => {
      const depth = 1 + operandsOf(expr).reduce((deepest, operand) => Math.max(deepest, depths.get(operand) ?? 1), 0);
      depths.set(expr, depth);
      return depth < DEEPEST_EXPRESSION ? expr : read(out.bind('part', expr));
    }),
  );
}
