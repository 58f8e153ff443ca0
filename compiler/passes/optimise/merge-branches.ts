// A bounds check inside the user's own branch waits for its uniforms only once that branch is taken. One test does not.
import { binary } from '../../ir/build.js';
import type { Expr, Kernel } from '../../ir/nodes.js';
import { rewriteStatements } from '../../ir/rewrite.js';
import { isTrivial } from '../../ir/emitter.js';

/** Safe and cheap to work out, whatever the branch around it says. */
const isPlainTest = (test: Expr): boolean => test.kind === 'binary' && isTrivial(test.left) && isTrivial(test.right);

/** Turns `if (a) { if (b) … }` into `if (a & b) …`. */
export function mergeNestedBranches(kernel: Kernel): Kernel {
  const body = rewriteStatements(kernel.body, (outer) => {
    if (outer.kind !== 'if' || outer.otherwise.length > 0 || outer.then.length !== 1) return outer;
    const [inner] = outer.then;
    if (inner.kind !== 'if' || inner.otherwise.length > 0 || !isPlainTest(inner.condition)) return outer;
    return { ...inner, condition: binary('&', outer.condition, inner.condition) };
  });
  return { ...kernel, body };
}
