// A load behind a branch cannot be merged with an equal one, and a texel is slow to come however near it is.
import { isInImage, isInside, lengthOf, select, zero } from '../../ir/build.js';
import { lowerExpressions } from '../../ir/emitter.js';
import { sameExpr } from '../../ir/equal.js';
import type { Block, Expr, Kernel } from '../../ir/nodes.js';
import { rewriteStatements } from '../../ir/rewrite.js';
import { safeIndex } from '../../ir/statements.js';
import { expressionsOf, someExpr, someStatement } from '../../ir/walk.js';
import { isMemoryLoad } from './thread-dependence.js';

/** Checks an image's load by reading its first texel in place of one that is outside, and then choosing zero. */
export function checkTexelsWithoutBranches(kernel: Kernel): Kernel {
  const body = lowerExpressions(kernel.body, (expr, out) => {
    if (expr.kind !== 'imageLoad' || expr.inRange) return expr;
    const at = out.temporary('at', expr.at);
    const inside = out.temporary('inside', isInImage(expr.image, at));
    return select(inside, { ...expr, at: select(inside, at, zero(at.type)), inRange: true }, zero(expr.type));
  });
  return { ...kernel, body };
}

/** The same for the scalars and vectors of buffers. Only a kernel that `repeatsLoads` gains by it. */
export function checkElementsWithoutBranches(kernel: Kernel): Kernel {
  return { ...kernel, body: withoutBranches(kernel.body) };
}

/** And for a loop whose body loads what its condition has, as `while (next[k] !== k) k = next[k]` does. */
export function checkChasesWithoutBranches(kernel: Kernel): Kernel {
  const body = rewriteStatements(kernel.body, (loop) => {
    if (loop.kind !== 'loop' || !loop.condition) return loop;
    const isRepeated = (load: Expr): boolean =>
      isMemoryLoad(load) &&
      someStatement(loop.body, (each) =>
        expressionsOf(each).some((root) => someExpr(root, (expr) => sameExpr(expr, load))),
      );
    return loop.continuing.length === 0 && someExpr(loop.condition, isRepeated) ? withoutBranches([loop]) : loop;
  });
  return { ...kernel, body };
}

function withoutBranches(block: Block): Block {
  return lowerExpressions(block, (expr, out) => {
    if (expr.kind !== 'load' || expr.place.root.space !== 'buffer') return expr;
    const [step, ...rest] = expr.place.path;
    if (step.kind !== 'index' || step.inRange || (expr.type.kind !== 'scalar' && expr.type.kind !== 'vector'))
      return expr;
    const index = out.temporary('index', step.index);
    const inside = out.temporary('inside', isInside(index, lengthOf(expr.place.root), step.natural));
    const place = { ...expr.place, path: [safeIndex(select(inside, index, zero(index.type))), ...rest] };
    return select(inside, { ...expr, place }, zero(expr.type));
  });
}
