import { literal, zero } from '../../ir/build.js';
import type { Kernel } from '../../ir/nodes.js';
import { rewriteBodies, rewriteStatements } from '../../ir/rewrite.js';
import { fallsThrough, someStatement } from '../../ir/walk.js';

/** WGSL rejects a `loop` that has no way out, even in a branch that is never taken, but accepts `while (true)`. */
export function giveLoopsAnExit(kernel: Kernel): Kernel {
  return rewriteBodies(kernel, (original, owner) => {
    const body = rewriteStatements(original, (statement) => {
      if (statement.kind !== 'loop' || fallsThrough([statement])) return statement;
      const returns = someStatement(statement.body, ({ kind }) => kind === 'return');
      return returns ? statement : { ...statement, condition: literal('bool', true) };
    });
    return owner && fallsThrough(body)
      ? [...body, { kind: 'return', value: zero(owner.returns), span: owner.span }]
      : body;
  });
}
