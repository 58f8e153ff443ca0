// `dot(v, v) + c` is one instruction shorter when the sum starts from c. Squares cannot cancel, so the order is safe.
import { builtin, swizzle } from '../../ir/build.js';
import { sameExpr } from '../../ir/equal.js';
import type { Expr, Kernel } from '../../ir/nodes.js';
import { rewriteBodies, rewriteExpressions } from '../../ir/rewrite.js';
import { isTrivial } from '../../ir/emitter.js';

function fused(square: Expr, start: Expr): Expr | undefined {
  if (square.kind !== 'builtin' || square.name !== 'dot') return undefined;
  const [vector, other] = square.args;
  if (vector.type.kind !== 'vector' || vector.type.scalar !== 'f32') return undefined;
  if (!isTrivial(vector) || !sameExpr(vector, other)) return undefined;
  const parts = Array.from({ length: vector.type.size }, (_, k) => swizzle(vector, [k]));
  return parts.reduce((sum, part) => builtin('fma', square.type, part, part, sum), start);
}

export function fuseSquares(kernel: Kernel): Kernel {
  return rewriteBodies(kernel, (body) =>
    rewriteExpressions(body, (expr) => {
      if (expr.kind !== 'binary' || expr.operator !== '+') return expr;
      return fused(expr.left, expr.right) ?? fused(expr.right, expr.left) ?? expr;
    }),
  );
}
