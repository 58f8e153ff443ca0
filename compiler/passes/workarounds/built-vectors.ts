// NVIDIA's compilers get components wrong in a sum of vectors that are built from products or quotients, as in
// `(vec3(a * 0.1) - vec3(b * 1.2)).y`. Its GPUs work on scalars anyway, so such a sum is written by component.
import { mayComeFrom } from '../../analysis/flows.js';
import { binary, construct } from '../../ir/build.js';
import { lowerExpressions } from '../../ir/emitter.js';
import type { Expr } from '../../ir/nodes.js';
import { rewriteBodies } from '../../ir/rewrite.js';
import { scalarsOf } from '../../ir/scalars-of.js';
import type { ScalarKind } from '../../ir/types.js';
import type { Pass } from '../run.js';

export const addVectorsByComponent = (scalars: readonly ScalarKind[]): Pass =>
  function addVectorsByComponent(kernel) {
    const isAtRisk = ({ type }: Expr): boolean => type.kind === 'vector' && scalars.includes(type.scalar);
    const isBuilt = mayComeFrom(
      kernel,
      (expr) => expr.kind === 'construct' && isAtRisk(expr) && expr.parts.some(({ kind }) => kind !== 'literal'),
    );
    return rewriteBodies(kernel, (body) =>
      lowerExpressions(body, (expr, out, original) => {
        if (expr.kind !== 'binary' || original.kind !== 'binary' || !'+-'.includes(expr.operator) || !isAtRisk(expr))
          return expr;
        if (!isBuilt(original.left) || !isBuilt(original.right)) return expr;
        const [left, right] = [expr.left, expr.right].map((side) => scalarsOf(out.temporary('term', side)));
        return construct(
          expr.type,
          left.map((part, k) => binary(expr.operator, part, right[k])),
        );
      }),
    );
  };
