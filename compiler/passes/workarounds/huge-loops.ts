// NVIDIA's compiler counts a loop's iterations in 31 bits, and rejects the shader if that overflows, as it does for
// `for (k = 0; k <= 0x7fffffff; k++)`. It counts only where the test stands in the loop's head.
import { unary } from '../../ir/build.js';
import type { Expr, Kernel, Variable } from '../../ir/nodes.js';
import { rewriteBodies, rewriteStatements } from '../../ir/rewrite.js';
import { when } from '../../ir/statements.js';
import { isInteger, scalarOf } from '../../ir/types.js';
import { allBodies, someExpr, walkExpressions, walkStatements } from '../../ir/walk.js';

const HUGE = 2 ** 29;

/** Moves into its body the test of each loop that a huge constant may bound, start or step. */
export function testHugeLoopsInside(kernel: Kernel): Kernel {
  const huge = new Set<Variable>();
  const mayBeHuge = (root: Expr): boolean =>
    someExpr(root, (expr) => {
      if (expr.kind === 'literal') return isInteger(scalarOf(expr.type)) && Math.abs(Number(expr.value)) >= HUGE;
      return expr.kind === 'call' || (expr.kind === 'load' && huge.has(expr.place.root));
    });
  // Callers come first, so that a parameter is known before its function is read.
  for (const body of allBodies(kernel).toReversed()) {
    walkStatements(body, (statement) => {
      if ('variable' in statement && mayBeHuge(statement.value)) huge.add(statement.variable);
      if (statement.kind === 'store' && statement.place.root.space === 'local' && mayBeHuge(statement.value))
        huge.add(statement.place.root);
    });
    walkExpressions(body, (expr) => {
      if (expr.kind === 'call') expr.args.forEach((arg, k) => mayBeHuge(arg) && huge.add(expr.callee.parameters[k]));
    });
  }
  return rewriteBodies(kernel, (body) =>
    rewriteStatements(body, (loop) => {
      if (loop.kind !== 'loop' || !loop.condition || !mayBeHuge(loop.condition)) return loop;
      const leave = when(
        unary('!', loop.condition),
        [{ kind: 'break', label: loop.label, span: loop.span }],
        loop.span,
      );
      return { ...loop, condition: undefined, body: [leave, ...loop.body] };
    }),
  );
}
