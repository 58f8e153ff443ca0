// In compatibility mode `unpack2x16float` becomes a GLSL ES function of medium precision, and so does its product with a
// literal, which then overflows as an f16 would. A function's result has full precision.
import { functionCaller } from '../../ir/functions.js';
import type { Kernel } from '../../ir/nodes.js';
import { rewriteKernelExpressions } from '../../ir/rewrite.js';

export function unpackHalvesInFunction(kernel: Kernel): Kernel {
  const call = functionCaller(kernel.span);
  const made = new Set<object>();
  return rewriteKernelExpressions(kernel, (expr) => {
    if (expr.kind !== 'builtin' || expr.name !== 'loadHalves' || made.has(expr.args[0])) return expr;
    return call('halves', expr.args, (args) => (made.add(args[0]), { ...expr, args }));
  });
}
