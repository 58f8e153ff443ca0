import type { Block, Jump, Kernel, Statement, StatementOf, Variable } from '../../ir/nodes.js';
import { rewriteStatements } from '../../ir/rewrite.js';
import { blocksOf, isJump, jumpsOutOf, labelsIn } from '../../ir/walk.js';
import { holdsCut } from '../../passes/lower/cut/facts.js';
import { scatterTest } from './own-indices.js';

/**
 * A thread's record has room for one write of each statement. So a loop that may scatter in more than one iteration gets a
 * barrier, at which the kernel will be cut and the records applied. That needs no uniform control flow.
 */
export function flushLoops(kernel: Kernel, marker: Variable): Kernel {
  const scatters = scatterTest(kernel.body, marker);
  const body = rewriteStatements(kernel.body, (statement) => {
    if (statement.kind !== 'loop' || holdsCut(statement) || !mayRepeat(statement, scatters)) return statement;
    return { ...statement, body: [{ kind: 'barrier', memory: 'buffer', span: statement.span }, ...statement.body] };
  });
  return { ...kernel, body };
}

/** Whether another iteration may follow a statement that passes the test. It cannot in a block whose every way out leaves the loop. */
function mayRepeat(loop: StatementOf<'loop'>, test: (statement: Statement) => boolean): boolean {
  const inner = labelsIn(blocksOf(loop).flat());
  const leaves = (jump: Jump): boolean =>
    jump.kind === 'return' || (jump.label === loop.label ? jump.kind === 'break' : !inner.has(jump.label));
  const repeats = (block: Block): boolean => {
    const last = block.at(-1);
    if (last && isJump(last) && jumpsOutOf(block).every(leaves)) return false;
    return block.some((statement) => test(statement) || blocksOf(statement).some(repeats));
  };
  return blocksOf(loop).some(repeats);
}
