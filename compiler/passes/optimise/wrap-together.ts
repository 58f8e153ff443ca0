// An index such as `Math.floor(p.y) * n + Math.floor(p.x)` takes the low bits of each float (lower/low-bits.ts), which
// has a long way for huge ones. One test serves all the floats of a statement.
import { builtin, construct, member } from '../../ir/build.js';
import { sameExpr } from '../../ir/equal.js';
import type { Expr, ExprOf, Kernel } from '../../ir/nodes.js';
import { mapExpressions, rewriteBodies, rewriteExpr, rewriteStatements } from '../../ir/rewrite.js';
import { isTrivial } from '../../ir/emitter.js';
import { vectorType, type Size } from '../../ir/types.js';
import { walkExpr } from '../../ir/walk.js';
import { keepValues } from './reuse-loads.js';
import { roundedValues } from './roundings.js';

export function wrapTogether(kernel: Kernel): Kernel {
  const isRounded = roundedValues(kernel);
  const isTwin = (expr: Expr): expr is ExprOf<'builtin'> =>
    expr.kind === 'builtin' &&
    expr.name === 'wrapToI32' &&
    expr.shownBelow !== undefined &&
    expr.type.kind === 'scalar' &&
    isTrivial(expr.args[0]) &&
    isRounded(expr.args[0]);

  const together = (root: Expr): Expr => {
    const floats: Expr[] = [];
    const placeOf = (twin: ExprOf<'builtin'>): number => floats.findIndex((each) => sameExpr(each, twin.args[0]));
    walkExpr(root, (expr) => isTwin(expr) && placeOf(expr) < 0 && floats.length < 4 && floats.push(expr.args[0]));
    if (floats.length < 2) return root;
    const size = floats.length as Size;
    const all = builtin('wrapOfWholes', vectorType('i32', size), construct(vectorType('f32', size), floats));
    return rewriteExpr(root, (expr) => (isTwin(expr) && placeOf(expr) >= 0 ? member(all, placeOf(expr)) : expr));
  };
  return rewriteBodies(kernel, (body) =>
    keepValues(
      rewriteStatements(body, (statement) => mapExpressions(statement, together)),
      (expr) => expr.kind === 'builtin' && expr.name === 'wrapOfWholes',
    ),
  );
}
