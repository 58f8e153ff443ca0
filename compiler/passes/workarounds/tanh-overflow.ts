// Some drivers work out `tanh` by dividing two exponentials, which overflow to a NaN.
import { Term } from '../../builtins/term.js';
import { convert } from '../../ir/build.js';
import { functionCaller } from '../../ir/functions.js';
import type { Kernel } from '../../ir/nodes.js';
import { rewriteKernelExpressions } from '../../ir/rewrite.js';
import { scalarOf } from '../../ir/types.js';

/** Runs after `expandBuiltins`. */
export function boundTanh(kernel: Kernel): Kernel {
  const call = functionCaller(kernel.span);
  return rewriteKernelExpressions(kernel, (expr) =>
    expr.kind !== 'builtin' || expr.name !== 'tanh'
      ? expr
      : call('tanh', expr.args, ([x], out) => {
          const power = new Term(out.temporary('power', new Term(x).to('f32').call('min', 10).mul(2).call('exp').expr));
          return convert(power.sub(1).div(power.add(1)).expr, scalarOf(expr.type));
        }),
  );
}
