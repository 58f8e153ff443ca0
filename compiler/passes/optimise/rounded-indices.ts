// An index that is made of rounded floats is −1 where it is too large (lower/low-bits.ts), and is then checked. One test
// of both spares the choice.
import { accessesOf } from '../../analysis/access.js';
import { isLiteral } from '../../ir/arithmetic.js';
import { binary, builtin, isInside, limitOf, literal, read, zero } from '../../ir/build.js';
import { lowerExpressions } from '../../ir/emitter.js';
import type { Kernel } from '../../ir/nodes.js';
import { assign, safeIndex, when } from '../../ir/statements.js';
import { BOOL } from '../../ir/types.js';

/** Checks the loads at such indices, from buffers that the kernel only reads. Runs just before `guardBounds`. */
export function checkRoundedIndices(kernel: Kernel): Kernel {
  const accesses = accessesOf(kernel.body);
  const body = lowerExpressions(kernel.body, (expr, out) => {
    if (expr.kind !== 'load' || expr.place.root.space !== 'buffer' || accesses.get(expr.place.root) !== 'read')
      return expr;
    const { root, path } = expr.place;
    const [step] = path;
    const given = step.kind === 'index' && !step.inRange ? step.index : undefined;
    if (given?.kind !== 'builtin' || given.name !== 'ifSmall' || !isLiteral(given.args[3], -1)) return expr;
    const [float, limit, bits] = given.args;
    const index = out.temporary('index', bits);
    const fits = builtin('ifSmall', BOOL, float, limit, literal('bool', true), literal('bool', false));
    const result = out.local(`${root.name}_value`, zero(expr.type));
    const loaded = { ...expr, place: { ...expr.place, path: [safeIndex(index), ...path.slice(1)] } };
    const test = binary('&', fits, isInside(index, limitOf(root, root.type)));
    out.emit(when(test, [assign(result, loaded, out.span)], out.span));
    return read(result);
  });
  return { ...kernel, body };
}
