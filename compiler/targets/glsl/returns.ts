import { zero } from '../../ir/build.js';
import type { Kernel } from '../../ir/nodes.js';
import { rewriteBodies } from '../../ir/rewrite.js';
import { someStatement } from '../../ir/walk.js';

/** GLSL wants a `return` in every function, even in one that cannot end. The optimiser may have taken the only one. */
export function giveFunctionsReturns(kernel: Kernel): Kernel {
  return rewriteBodies(kernel, (body, owner) =>
    owner && !someStatement(body, ({ kind }) => kind === 'return')
      ? [...body, { kind: 'return', value: zero(owner.returns), span: owner.span }]
      : body,
  );
}
