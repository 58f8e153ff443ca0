// A shader's compiler rejects a constant index past an array's end, even in code that never runs.
import { read } from '../../ir/build.js';
import { lowerExpressions, type Emitter } from '../../ir/emitter.js';
import { hasConstLength, isConst } from '../../ir/formulas.js';
import { declare } from '../../ir/statements.js';
import type { Kernel, Place, Variable } from '../../ir/nodes.js';
import { cached } from '../../ir/collections.js';
import { rewriteExpressions } from '../../ir/rewrite.js';
import { operandsOf, stepsOf } from '../../ir/walk.js';
import type { Expr } from '../../ir/nodes.js';

export const hasConstants = ({ parameters }: Kernel): boolean =>
  parameters.some(({ formula }) => formula !== undefined);

const isFixed = (expr: Expr): boolean =>
  expr.kind === 'literal' ||
  (expr.kind === 'load' && expr.place.root.space === 'constant') ||
  (!['load', 'input', 'length', 'call'].includes(expr.kind) && operandsOf(expr).every(isFixed));

/** Puts each constant index of an array that a `Const` sizes into a `var`. naga would look through a `let`. */
export function deferFixedIndices(kernel: Kernel): Kernel {
  if (!hasConstants(kernel)) return kernel;
  const deferred = (place: Place, out: Emitter): Place => {
    // A coarsened shader has an array of such arrays, one for each of its threads.
    const path = stepsOf(place).map(([step, outer]) =>
      hasConstLength(outer) && step.kind === 'index' && isFixed(step.index)
        ? { ...step, index: read(out.local('index', step.index)) }
        : step,
    );
    return { ...place, path };
  };
  const body = lowerExpressions(
    kernel.body,
    (expr, out) => (expr.kind === 'load' ? { ...expr, place: deferred(expr.place, out) } : expr),
    (statement, out) => ('place' in statement ? { ...statement, place: deferred(statement.place, out) } : statement),
  );
  return { ...kernel, body };
}

/** Reads each `Const` once, into a `let`, so that no other expression is a constant one for some values only. */
export function constantsAsLets(kernel: Kernel): Kernel {
  const lets = new Map<Variable, Variable>();
  const body = rewriteExpressions(kernel.body, (expr) => {
    if (expr.kind !== 'load' || !isConst(expr)) return expr;
    const { root } = expr.place;
    return read(cached(lets, root, () => ({ name: root.name, type: root.type, space: 'value', span: root.span })));
  });
  if (lets.size === 0) return kernel;
  return { ...kernel, body: [...[...lets].map(([constant, copy]) => declare(copy, read(constant))), ...body] };
}
