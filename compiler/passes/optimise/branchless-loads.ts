// A load behind a branch cannot be merged with an equal one, and a texel is slow to come however near it is.
import { isInImage, isInside, lengthOf, select, zero } from '../../ir/build.js';
import { lowerExpressions } from '../../ir/emitter.js';
import type { Block, Kernel } from '../../ir/nodes.js';
import { rewriteStatements } from '../../ir/rewrite.js';
import { safeIndex } from '../../ir/statements.js';
import { isBarrier, isLoop, jumpsOutOf, someStatement } from '../../ir/walk.js';
import { countingOf } from './loops.js';

/** Checks an image's load by choosing zero afterwards. WGSL defines a load outside an image, but not its value. */
export function checkTexelsWithoutBranches(kernel: Kernel): Kernel {
  const body = lowerExpressions(kernel.body, (expr, out) => {
    if (expr.kind !== 'imageLoad' || expr.inRange) return expr;
    const at = out.temporary('at', expr.at);
    const inside = out.temporary('inside', isInImage(expr.image, at));
    return select(inside, { ...expr, at, inRange: true }, zero(expr.type));
  });
  return { ...kernel, body };
}

/** The same for the scalars and vectors of buffers. Only a kernel that `repeatsLoads` gains by it. */
export function checkElementsWithoutBranches(kernel: Kernel): Kernel {
  return { ...kernel, body: withoutBranches(kernel.body) };
}

/** And for the loops that are not in batches, where each iteration waits for its own loads. */
export function checkChasesWithoutBranches(kernel: Kernel): Kernel {
  const body = rewriteStatements(kernel.body, (loop) => {
    if (loop.kind !== 'loop') return loop;
    const isChase = !countingOf(loop) || jumpsOutOf(loop.body).some(({ kind }) => kind !== 'continue');
    return isChase && !someStatement(loop.body, (each) => isLoop(each) || isBarrier(each))
      ? withoutBranches([loop])
      : loop;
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
