// NVIDIA's OpenGL rejects an index that it folds to a constant past an array's end, unless it can also tell that the code
// never runs. For some values of a `Const` it cannot: as with `table[n]`, where a test has found `n` equal to `x & 3`.
import { plus } from '../../ir/arithmetic.js';
import { builtin, convert, limitOf } from '../../ir/build.js';
import { isConst } from '../../ir/formulas.js';
import type { Expr, Kernel, Place, Variable } from '../../ir/nodes.js';
import { mapPlaces, rewriteBodies } from '../../ir/rewrite.js';
import { U32 } from '../../ir/types.js';
import { someExpr, stepsOf, walkStatements } from '../../ir/walk.js';
import { hasConstants } from '../lower/constants.js';

/** Clamps each index that might fold. Where it does fold, so does the clamp. */
export function clampFoldedIndices(kernel: Kernel): Kernel {
  if (!hasConstants(kernel)) return kernel;
  const varying = new Set<Variable>();
  const isFromOutside = ({ space }: Variable): boolean => ['buffer', 'uniform', 'shared'].includes(space);
  const varies = (expr: Expr): boolean =>
    someExpr(
      expr,
      (part) =>
        part.kind === 'input' ||
        (part.kind === 'load' && !isConst(part) && (isFromOutside(part.place.root) || varying.has(part.place.root))),
    );
  const clamped = (place: Place): Place => {
    const path = stepsOf(place).map(([step, outer], depth) => {
      const isUnsized = depth === 0 && place.root.space === 'buffer';
      if (step.kind === 'field' || isUnsized || step.index.kind === 'literal' || varies(step.index)) return step;
      const last = convert(plus(limitOf(place.root, outer), -1), 'u32');
      return { ...step, index: builtin('min', U32, convert(step.index, 'u32'), last) };
    });
    return { ...place, path };
  };
  return rewriteBodies(kernel, (body) => {
    walkStatements(body, (each) => each.kind === 'let' && varies(each.value) && varying.add(each.variable));
    return mapPlaces(body, clamped);
  });
}
