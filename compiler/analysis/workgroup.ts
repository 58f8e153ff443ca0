import type { Triple } from '../../runtime/core/format.js';
import type { Expr, Kernel, Variable, Sides } from '../ir/nodes.js';
import { expressionsOf, operandsOf, walkStatements } from '../ir/walk.js';

/** Up to which axis the kernel looks at `globalId`: 1 for x alone, 2 for y, 3 for z. */
export function dimensionsOf(kernel: Pick<Kernel, 'body'>): 1 | 2 | 3 {
  const copies = new Set<Variable>();
  const isId = (expr: Expr): boolean =>
    expr.kind === 'input'
      ? expr.name === 'globalId'
      : expr.kind === 'load' && expr.place.path.length === 0 && copies.has(expr.place.root);
  let lastAxis = 0;
  const visit = (expr: Expr): void => {
    if (expr.kind === 'swizzle' && isId(expr.of)) lastAxis = Math.max(lastAxis, ...expr.components);
    else if (isId(expr) || (expr.kind === 'load' && copies.has(expr.place.root))) lastAxis = 2;
    else operandsOf(expr).forEach(visit);
  };
  walkStatements(kernel.body, (statement) => {
    if (statement.kind === 'let' && isId(statement.value)) copies.add(statement.variable);
    else expressionsOf(statement).forEach(visit);
  });
  return (lastAxis + 1) as 1 | 2 | 3;
}

// Rows stay wide, so that neighbouring threads read neighbouring memory.
// prettier-ignore
const SIZES: Record<1 | 2 | 3, readonly Triple[]> = {
  1: [[256, 1, 1], [128, 1, 1]],
  2: [[32, 8, 1], [16, 8, 1]],
  3: [[16, 4, 4], [8, 4, 4]],
};

/** The sizes to compile for, best first. Unless the kernel gives its own, the last has at most 128 invocations. */
export function defaultWorkgroupSizes(kernel: Kernel): readonly Sides[] {
  return kernel.workgroupSize ? [kernel.workgroupSize] : SIZES[dimensionsOf(kernel)];
}
