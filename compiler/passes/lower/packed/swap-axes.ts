// Code that is written for x serves y too, between two swaps of those axes.
import { swizzle } from '../../../ir/build.js';
import type { Expr, Kernel } from '../../../ir/nodes.js';
import { mapOperands, rewriteStatements, mapExpressions } from '../../../ir/rewrite.js';

const SWAPPED = [1, 0, 2];

const isByAxis = (expr: Expr): boolean => expr.kind === 'input' && expr.type.kind === 'vector';

export function swapAxes(expr: Expr): Expr {
  if (isByAxis(expr)) return swizzle(expr, SWAPPED);
  if (expr.kind !== 'swizzle' || !isByAxis(expr.of)) return mapOperands(expr, swapAxes);
  return { ...expr, components: expr.components.map((axis) => SWAPPED[axis]) };
}

/** For a kernel that does not use `localIndex`. */
export function withAxesSwapped(kernel: Kernel): Kernel {
  const { workgroupSize: size, body } = kernel;
  return {
    ...kernel,
    workgroupSize: size && [size[1], size[0], size[2]],
    body: rewriteStatements(body, (statement) => mapExpressions(statement, swapAxes)),
  };
}
