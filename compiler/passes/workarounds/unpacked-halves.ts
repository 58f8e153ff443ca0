// In compatibility mode `unpack2x16float` becomes a GLSL ES function of medium precision, and so does its product with a
// literal, which then overflows as an f16 would. A function's result has full precision.
import { functionCaller } from '../../ir/functions.js';
import type { Kernel } from '../../ir/nodes.js';
import { rewriteBodies, rewriteExpressions } from '../../ir/rewrite.js';

export function unpackHalvesInFunction(kernel: Kernel): Kernel {
  const call = functionCaller(kernel.span);
  return rewriteBodies(kernel, (body, owner) =>
    owner?.operation === 'halves'
      ? body
      : rewriteExpressions(body, (expr) =>
          expr.kind === 'builtin' && expr.name === 'loadHalves'
            ? call('halves', expr.args, (args) => ({ ...expr, args }))
            : expr,
        ),
  );
}
