// A load behind a branch cannot be merged with an equal one, and a texel is slow to come however near it is.
import { isInImage, select, zero } from '../../ir/build.js';
import { lowerExpressions } from '../../ir/emitter.js';
import type { Kernel } from '../../ir/nodes.js';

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
