// Where a loop's only exit is in its body, SwiftShader's WebGL2 goes on changing the values of threads that have left.
import { builtin, literal } from '../../ir/build.js';
import type { Kernel, Statement } from '../../ir/nodes.js';
import { rewriteBodies, rewriteStatements } from '../../ir/rewrite.js';
import { withFinalReturn } from '../../ir/statements.js';
import { BOOL } from '../../ir/types.js';

/** True, though no driver can tell. */
export const ALWAYS = builtin('opaqueCondition', BOOL, literal('bool', true));

export function giveLoopsConditions(kernel: Kernel): Kernel {
  const give = (each: Statement): Statement =>
    each.kind === 'loop' && !each.condition ? { ...each, condition: ALWAYS } : each;
  return rewriteBodies(kernel, (body, owner) => withFinalReturn(rewriteStatements(body, give), owner));
}
