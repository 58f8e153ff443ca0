// `while (node < 64) node = 2 * node + side` has no counter, and yet it always takes as many steps.
import { Facts } from '../../analysis/facts.js';
import { Values } from '../../analysis/values.js';
import { Cloner, sizeOf } from '../../ir/clone.js';
import type { Block, Kernel, Statement, StatementOf } from '../../ir/nodes.js';
import { mapBlocks, rewriteBodies } from '../../ir/rewrite.js';
import { when } from '../../ir/statements.js';
import { assignedIn, isLoop, jumpsOutOf, someStatement } from '../../ir/walk.js';
import { counterValues, countingOf } from './loops.js';
import { RangeWalker } from './ranges.js';

const MOST_STEPS = 16;
/** In statements and expressions, once it is written out. */
const LARGEST = 800;

/** Writes out the loops whose number of iterations follows from the ranges of a variable, as a walk down a tree's does. */
export function unrollDescents(kernel: Kernel): Kernel {
  const unrollIn = (block: Block): Block =>
    block.flatMap((original, k) => {
      const loop = mapBlocks(original, unrollIn);
      const steps = loop.kind === 'loop' ? stepsOf(loop, block.slice(0, k)) : undefined;
      if (loop.kind !== 'loop' || steps === undefined) return loop;
      return Array.from({ length: steps }, () => new Cloner().block([...loop.body, ...loop.continuing])).flat();
    });
  return rewriteBodies(kernel, unrollIn);
}

function stepsOf(loop: StatementOf<'loop'>, before: Block): number | undefined {
  const { condition, body, continuing, breakIf, span } = loop;
  if (condition?.kind !== 'binary' || condition.left.kind !== 'load' || condition.right.kind !== 'literal') return;
  const { root } = condition.left.place;
  const declaredAt = before.findLastIndex((each) => each.kind === 'var' && each.variable === root);
  const start: Statement | undefined = before[declaredAt];
  if (start?.kind !== 'var' || start.value.kind !== 'literal' || assignedIn(before.slice(declaredAt)).has(root)) return;
  if (countingOf(loop) || counterValues(start, loop)) return;
  if (breakIf || jumpsOutOf(body).length > 0 || someStatement(body, isLoop)) return;

  const walker = new RangeWalker(new Values(), new Facts(undefined));
  walker.block([start]);
  for (let steps = 0; steps <= MOST_STEPS && steps * sizeOf(body) <= LARGEST; steps++) {
    const [test] = walker.block([when(condition, [], span)]) as [StatementOf<'if'>];
    if (test.condition.kind !== 'literal') return;
    if (!test.condition.value) return steps;
    walker.block(new Cloner().block([...body, ...continuing]));
  }
}
