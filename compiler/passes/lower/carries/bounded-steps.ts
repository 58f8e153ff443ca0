import type { Overflow } from '../../../ir/marks.js';
import type { Expr, Kernel } from '../../../ir/nodes.js';
import { allBodies, walkStatements } from '../../../ir/walk.js';

const TOWARD: Partial<Record<string, string>> = { '<': '+', '<=': '+', '>': '-', '>=': '-' };

/**
 * The steps that take a loop's counter toward its bound, as in `for (…; d <= radius; d++)`. If one wraps, the loop goes
 * on where JavaScript's ends, which no carry mends and which the checked CPU reports.
 */
export function boundedSteps(kernel: Kernel): Set<Overflow> {
  const steps = new Set<Overflow>();
  for (const body of allBodies(kernel)) {
    walkStatements(body, (loop) => {
      if (loop.kind !== 'loop' || loop.condition?.kind !== 'binary' || loop.continuing.length !== 1) return;
      const [step] = loop.continuing;
      if (step.kind !== 'store' || step.value.kind !== 'binary' || !step.value.overflow) return;
      const isCounter = (expr: Expr): boolean =>
        expr.kind === 'load' && expr.place.root === step.place.root && expr.place.path.length === 0;
      const { left, operator, right, overflow } = step.value;
      const isToward =
        operator === TOWARD[loop.condition.operator] && right.kind === 'literal' && Number(right.value) > 0;
      if (isToward && isCounter(left) && isCounter(loop.condition.left)) steps.add(overflow);
    });
  }
  return steps;
}
