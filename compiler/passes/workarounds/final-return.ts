// naga, the compiler of Firefox and Deno, rejects a function that ends in a loop which only `return` leaves.
import { literal } from '../../ir/build.js';
import type { Kernel, Statement } from '../../ir/nodes.js';
import { rewriteBodies, rewriteStatements } from '../../ir/rewrite.js';
import { withFinalReturn } from '../../ir/statements.js';
import { fallsThrough, jumpsOutOf } from '../../ir/walk.js';

/** After `while (true)`, unlike `loop`, Dawn does not warn that the added `return` is never reached. */
export function returnAfterLoops(kernel: Kernel): Kernel {
  const mayEnd = (each: Statement): Statement =>
    each.kind === 'loop' && !fallsThrough([each]) && jumpsOutOf([each]).length > 0
      ? { ...each, condition: literal('bool', true) }
      : each;
  return rewriteBodies(kernel, (body, owner) =>
    owner ? withFinalReturn(rewriteStatements(body, mayEnd), owner) : body,
  );
}
