// Whether code writes every element of an array, as a loop up to its length does. It runs the code's counters.
import { foldExpr } from '../../passes/optimise/fold-expr.js';
import type { Block, Expr, Statement, Variable } from '../../ir/nodes.js';
import { rewriteExpr } from '../../ir/rewrite.js';
import { assignedIn, jumpsOutOf } from '../../ir/walk.js';

const MOST_STEPS = 20_000;

export function fillsArray(code: Block, array: Variable, length: number): boolean {
  const known = new Map<Variable, Expr>();
  let steps = 0;
  const valueOf = (expr: Expr): Expr | undefined => {
    const folded = rewriteExpr(expr, (each) => (each.kind === 'load' && known.get(each.place.root)) || foldExpr(each));
    return folded.kind === 'literal' ? folded : undefined;
  };
  const numberOf = (expr: Expr | undefined): number => {
    const value = expr && valueOf(expr);
    return value?.kind === 'literal' ? Number(value.value) : NaN;
  };
  const assign = (variable: Variable, expr: Expr): void => {
    const value = valueOf(expr);
    if (value) known.set(variable, value);
    else known.delete(variable);
  };
  const forget = (statement: Statement): void => assignedIn([statement]).forEach((each) => known.delete(each));

  /** The indices that are written for certain. */
  const run = (statement: Statement): number[] => {
    steps++;
    if ('variable' in statement) assign(statement.variable, statement.value);
    if (statement.kind === 'store') {
      const { root, path } = statement.place;
      if (path.length === 0) assign(root, statement.value);
      return root === array && path.length === 1 && path[0].kind === 'index' ? [numberOf(path[0].index)] : [];
    }
    const mayFill = assignedIn([statement]).has(array);
    let written: number[] = [];
    if (mayFill && statement.kind === 'if' && jumpsOutOf([statement]).length === 0) {
      const test = numberOf(statement.condition);
      if (!Number.isNaN(test)) return (test ? statement.then : statement.otherwise).flatMap(run);
      const [yes, no] = [statement.then, statement.otherwise].map((side) => (forget(statement), side.flatMap(run)));
      written = yes.filter((index) => no.includes(index));
    } else if (mayFill && statement.kind === 'loop' && !statement.breakIf && jumpsOutOf(statement.body).length === 0) {
      while (numberOf(statement.condition) && steps++ < MOST_STEPS)
        written.push(...[...statement.body, ...statement.continuing].flatMap(run));
    }
    forget(statement);
    return written;
  };
  const written = new Set(code.flatMap(run));
  return Array.from({ length }).every((_, index) => written.has(index));
}
