// SwiftShader visits every path through a loop, so each branch with two sides in one doubles the time and memory that it
// takes to compile. Thirty exhaust a machine. A `?:` is such a branch, unless its sides are ready.
import { inlinedCounter } from '../../analysis/counts.js';
import { read, unary } from '../../ir/build.js';
import { isTrivial, lowerExpressions, lowerLazily } from '../../ir/emitter.js';
import type { Block, Expr, ExprOf, Kernel, Statement, StatementOf } from '../../ir/nodes.js';
import { rewriteBodies } from '../../ir/rewrite.js';
import { when } from '../../ir/statements.js';
import { allBodies, fallsThrough, isLoop, someStatement } from '../../ir/walk.js';

const MOST_IN_A_LOOP = 14;

const hasTwoSides = (statement: Statement): statement is StatementOf<'if'> =>
  statement.kind === 'if' &&
  statement.otherwise.length > 0 &&
  fallsThrough(statement.then) &&
  fallsThrough(statement.otherwise);

const isBranch = (expr: Expr): expr is ExprOf<'select'> =>
  expr.kind === 'select' &&
  expr.condition.type.kind === 'scalar' &&
  !(isTrivial(expr.ifTrue) && isTrivial(expr.ifFalse));

/** It is costly, or may rely on a test of its index. */
const mustWait = (expr: Expr): boolean =>
  expr.kind === 'call' ||
  expr.kind === 'imageLoad' ||
  (expr.kind === 'load' && 'scalar' in expr.type && !isTrivial(expr));

/** Where some loop has many, each `if` becomes two with one side, and each `?:` such an `if` or a choice of ready values. Takes flat jumps. */
export function splitBranches(kernel: Kernel): Kernel {
  const countIn = inlinedCounter({ statement: hasTwoSides, expr: isBranch });
  const hasMany = (body: Block): boolean =>
    someStatement(body, (each) => isLoop(each) && countIn([each]) > MOST_IN_A_LOOP);
  if (!allBodies(kernel).some(hasMany)) return kernel;

  return rewriteBodies(kernel, (body) =>
    lowerExpressions(
      lowerLazily(body, (expr, out) => (mustWait(expr) ? read(out.bind('value', expr)) : expr)),
      (expr, out) =>
        isBranch(expr)
          ? { ...expr, ifTrue: out.temporary('side', expr.ifTrue), ifFalse: out.temporary('side', expr.ifFalse) }
          : expr,
      (statement, out) => {
        if (!hasTwoSides(statement)) return statement;
        const { then, otherwise, span } = statement;
        const holds = read(out.bind('holds', statement.condition));
        return [when(holds, then, span), when(unary('!', holds), otherwise, span)];
      },
    ),
  );
}
