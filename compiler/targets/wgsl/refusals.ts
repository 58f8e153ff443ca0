import { diagnostic, DiagnosticError } from '../../diagnostics/diagnostic.js';
import { literal } from '../../ir/build.js';
import type { Block, Kernel, Statement, StatementOf } from '../../ir/nodes.js';
import { rewriteStatements } from '../../ir/rewrite.js';
import { allBodies, blocksOf, fallsThrough, jumpsOutOf, someStatement, walkStatements } from '../../ir/walk.js';
import type { Pass } from '../../passes/run.js';
import { PROBLEMS } from './problems.js';

/** WGSL allows 127 levels, and Dawn counts a statement and its braces as one each. */
const DEEPEST_NESTING = 60;

export function assertShallow(kernel: Kernel): void {
  const visit = (block: Block, depth: number): void => {
    for (const statement of block) {
      if (depth > DEEPEST_NESTING) {
        const message = `This is nested more than ${DEEPEST_NESTING} levels deep, with the helpers that are inlined`;
        throw new DiagnosticError(diagnostic(PROBLEMS.tooDeep, statement.span, message));
      }
      for (const inner of blocksOf(statement)) visit(inner, depth + 1);
    }
  };
  for (const body of allBodies(kernel)) visit(body, 0);
}

const isEndless = (statement: Statement): statement is StatementOf<'loop'> =>
  statement.kind === 'loop' && !fallsThrough([statement]) && jumpsOutOf([statement]).length === 0;

/** The optimiser may prove that a loop's only exit is never taken. WGSL wants one all the same, and the loop may never run. */
export const restoreExits = (source: Kernel): Pass =>
  function restoreExits(kernel) {
    const hadNone = ({ span }: Statement): boolean =>
      someStatement(allBodies(source).flat(), (each) => each.span === span && isEndless(each));
    const body = rewriteStatements(kernel.body, (each) =>
      isEndless(each) && !hadNone(each) ? { ...each, breakIf: literal('bool', false) } : each,
    );
    return { ...kernel, body };
  };

export function assertLoopsCanEnd(kernel: Kernel): void {
  walkStatements(allBodies(kernel).flat(), (statement) => {
    if (!isEndless(statement)) return;
    throw new DiagnosticError(diagnostic(PROBLEMS.endlessLoop, statement.span, 'This loop can never end'));
  });
}
