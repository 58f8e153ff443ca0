// A sum of squares plus c, such as `dot(v, v) + c`, is one instruction shorter when the sum starts from c. Squares cannot
// cancel each other, so the new order loses no digits.
import { builtin } from '../../ir/build.js';
import { lowerExpressions, type Emitter } from '../../ir/emitter.js';
import { sameExpr } from '../../ir/equal.js';
import type { Block, Expr, Kernel, Variable } from '../../ir/nodes.js';
import { rewriteBodies } from '../../ir/rewrite.js';
import { scalarsOf } from '../../ir/scalars-of.js';
import { F32, sameType } from '../../ir/types.js';
import { declaredIn, someExpr, walkPlaces, walkStatements } from '../../ir/walk.js';

export const fuseSquares = (kernel: Kernel): Kernel => rewriteBodies(kernel, fuseIn);

function fuseIn(body: Block): Block {
  const named = sumsUsedOnce(body);
  const fused = (sum: Expr, start: Expr, out: Emitter): Expr | undefined => {
    const roots = sum.kind === 'binary' && sum.operator === '*' ? undefined : rootsOf(sum, named);
    if (!roots || rootsOf(start, named)) return undefined;
    return roots
      .flatMap((root) => scalarsOf(out.temporary('root', root)))
      .reduce((total, x) => builtin('fma', F32, x, x, total), start);
  };
  return lowerExpressions(body, (expr, out) => {
    if (expr.kind !== 'binary' || expr.operator !== '+') return expr;
    return fused(expr.left, expr.right, out) ?? fused(expr.right, expr.left, out) ?? expr;
  });
}

/** The scalars and vectors whose squares the expression adds up, if that is all it does. */
function rootsOf(expr: Expr, named: ReadonlyMap<Variable, Expr[]>): Expr[] | undefined {
  if (!sameType(expr.type, F32)) return undefined;
  if (expr.kind === 'load') return named.get(expr.place.root);
  if (expr.kind === 'builtin')
    return expr.name === 'dot' && sameExpr(expr.args[0], expr.args[1]) ? [expr.args[0]] : undefined;
  if (expr.kind !== 'binary') return undefined;
  if (expr.operator === '*') return sameExpr(expr.left, expr.right) ? [expr.left] : undefined;
  const right = expr.operator === '+' ? rootsOf(expr.right, named) : undefined;
  return right && rootsOf(expr.left, named)?.concat(right);
}

const mayChange = (expr: Expr): boolean =>
  expr.kind === 'imageLoad' || (expr.kind === 'load' && !['value', 'uniform'].includes(expr.place.root.space));

/** The named sums that can move to their only use: what they read stays as it is, and no loop would repeat them. */
function sumsUsedOnce(body: Block): Map<Variable, Expr[]> {
  const sums = new Map<Variable, Expr[]>();
  walkStatements(body, (statement) => {
    if (statement.kind !== 'let') return;
    const roots = rootsOf(statement.value, new Map());
    if (roots && !someExpr(statement.value, mayChange)) sums.set(statement.variable, roots);
  });
  if (sums.size === 0) return sums;
  const used = new Set<Variable>();
  walkPlaces(body, ({ root }) => (used.has(root) ? sums.delete(root) : used.add(root)));
  walkStatements(body, (loop) => {
    if (loop.kind !== 'loop') return;
    const own = declaredIn([loop]);
    walkPlaces([loop], ({ root }) => own.has(root) || sums.delete(root));
  });
  return sums;
}
