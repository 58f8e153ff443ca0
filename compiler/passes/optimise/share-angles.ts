// A rotation takes the sine and the cosine of one angle. Each starts by reducing it, with a branch that keeps a driver
// from seeing that the two do the same.
import { builtin } from '../../ir/build.js';
import { sameExpr } from '../../ir/equal.js';
import type { Expr, ExprOf, Kernel } from '../../ir/nodes.js';
import { rewriteBodies, rewriteExpressions } from '../../ir/rewrite.js';
import { F32, sameType, vectorType } from '../../ir/types.js';
import { someExpr, walkExpressions } from '../../ir/walk.js';
import { changingReads, keepValues } from './reuse-loads.js';

/** Comparing each with each takes too long for more. */
const MOST_CALLS = 200;

const isOfAngle = (expr: Expr): expr is ExprOf<'builtin'> =>
  expr.kind === 'builtin' && /^Math\.(sin|cos|tan)$/.test(expr.name) && sameType(expr.type, F32);

/** Reduces an angle once for all the functions of it. Runs after the analyses, which know only the plain forms. */
export const shareAngles = (kernel: Kernel): Kernel =>
  rewriteBodies(kernel, (body) => {
    const angles: Expr[] = [];
    walkExpressions(body, (expr) => isOfAngle(expr) && angles.push(expr.args[0]));
    if (angles.length > MOST_CALLS) return body;
    const repeated = angles.filter((angle, k) => angles.slice(0, k).some((other) => sameExpr(angle, other)));
    if (repeated.length === 0) return body;
    const split = rewriteExpressions(body, (expr) =>
      isOfAngle(expr) && repeated.some((angle) => sameExpr(angle, expr.args[0]))
        ? builtin(
            `${expr.name.slice('Math.'.length)}OfReduced`,
            F32,
            builtin('reducedAngle', vectorType('u32', 2), ...expr.args),
          )
        : expr,
    );
    const mayChange = changingReads(body);
    return keepValues(
      split,
      (expr) => expr.kind === 'builtin' && expr.name === 'reducedAngle' && !someExpr(expr, mayChange),
    );
  });
