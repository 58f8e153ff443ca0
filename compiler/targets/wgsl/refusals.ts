import { diagnostic, DiagnosticError } from '../../diagnostics/diagnostic.js';
import type { Block, Kernel } from '../../ir/nodes.js';
import { allBodies, blocksOf, walkStatements } from '../../ir/walk.js';
import { isEndless } from './loop-exits.js';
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

export function assertLoopsCanEnd(kernel: Kernel): void {
  walkStatements(allBodies(kernel).flat(), (statement) => {
    if (!isEndless(statement)) return;
    throw new DiagnosticError(diagnostic(PROBLEMS.endlessLoop, statement.span, 'This loop can never end'));
  });
}
