// An engine keeps a shift in integers, and knows more about its range than about that of `Math.imul`.
import { binary, literal } from '../../../ir/build.js';
import type { Kernel } from '../../../ir/nodes.js';
import { rewriteKernelExpressions } from '../../../ir/rewrite.js';
import { scalarOf } from '../../../ir/types.js';

export function productsAsShifts(kernel: Kernel): Kernel {
  return rewriteKernelExpressions(kernel, (expr) => {
    if (expr.kind !== 'binary' || expr.operator !== '*' || expr.right.kind !== 'literal') return expr;
    const shift = scalarOf(expr.type) === 'i32' ? Math.log2(Number(expr.right.value)) : NaN;
    return Number.isInteger(shift) ? binary('<<', expr.left, literal('u32', shift)) : expr;
  });
}
