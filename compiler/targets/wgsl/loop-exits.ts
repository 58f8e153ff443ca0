import { literal } from '../../ir/build.js';
import type { Kernel, Statement, StatementOf } from '../../ir/nodes.js';
import { rewriteBodies, rewriteStatements } from '../../ir/rewrite.js';
import { withFinalReturn } from '../../ir/statements.js';
import { allBodies, fallsThrough, jumpsOutOf, someStatement } from '../../ir/walk.js';
import type { Pass } from '../../passes/run.js';

export const isEndless = (statement: Statement): statement is StatementOf<'loop'> =>
  statement.kind === 'loop' && !fallsThrough([statement]) && jumpsOutOf([statement]).length === 0;

/** The optimiser may prove that a loop's only exit is never taken. WGSL wants one all the same, and the loop may never run. */
export const restoreExits = (source: Kernel): Pass =>
  function restoreExits(kernel) {
    const hadNone = ({ span }: Statement): boolean =>
      someStatement(allBodies(source).flat(), (each) => each.span === span && isEndless(each));
    const withExit = (each: Statement): Statement =>
      isEndless(each) && !hadNone(each) ? { ...each, breakIf: literal('bool', false) } : each;
    return rewriteBodies(kernel, (body, owner) => withFinalReturn(rewriteStatements(body, withExit), owner));
  };
