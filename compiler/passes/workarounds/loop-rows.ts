// llvmpipe counts the iterations of all of a shader's loops in one variable. LLVM then reasons about each loop through all
// those before it, and takes minutes over twenty. It gives up at a loop that holds another, so some loops are put in two.
import { inlinedCounter } from '../../analysis/counts.js';
import { int } from '../../ir/arithmetic.js';
import { select } from '../../ir/build.js';
import type { Block, Kernel } from '../../ir/nodes.js';
import { rewriteBodies, rewriteStatements } from '../../ir/rewrite.js';
import type { Span } from '../../ir/span.js';
import { countedLoop } from '../../ir/statements.js';
import { isLoop } from '../../ir/walk.js';
import { ALWAYS } from './only-break.js';

const MOST_IN_A_KERNEL = 10;
const MOST_IN_A_ROW = 5;

/** A loop of one iteration, which no driver can count. */
const once = (body: Block, span: Span): Block =>
  countedLoop(1, span, () => body, { name: 'once', start: select(ALWAYS, int(0), int(-1)) });

/** Takes flat jumps. */
export function interruptLoopRows(kernel: Kernel): Kernel {
  const countIn = inlinedCounter({ statement: isLoop });
  if (countIn(kernel.body) <= MOST_IN_A_KERNEL) return kernel;

  return rewriteBodies(kernel, (body, owner) => {
    // Calls make a row of a function's loops, however few it has.
    let inRow = owner ? MOST_IN_A_ROW : 0;
    return rewriteStatements(body, (statement) => {
      if (!isLoop(statement) || inRow++ < MOST_IN_A_ROW) return statement;
      inRow = 0;
      return once(once([statement], statement.span), statement.span);
    });
  });
}
