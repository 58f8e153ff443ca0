// A driver merges equal loads, but not once each is behind a check of its own, nor across a store that it cannot rule out.
import { accessesOf } from '../../analysis/access.js';
import { read } from '../../ir/build.js';
import { Emitter } from '../../ir/emitter.js';
import { sameExpr } from '../../ir/equal.js';
import type { Block, Expr, ExprOf, Kernel, Statement, StatementOf } from '../../ir/nodes.js';
import { mapBlocks, mapExpressions, mapOperands } from '../../ir/rewrite.js';
import {
  assignedIn,
  declaredIn,
  expressionsOf,
  isLazy,
  isLoop,
  operandsOf,
  someExpr,
  someStatement,
} from '../../ir/walk.js';
import { holdsSmall } from '../../memory/packed.js';

/** Each value that is kept takes a register. */
const MOST_KEPT = 16;
const MOST_EARLY = 2;

interface Kept {
  readonly load: Expr;
  /** Its number among the loads that may be kept. */
  readonly id: number;
  readonly value: Expr;
}

/** Loads once what the kernel loads repeatedly from a buffer that it never changes. */
export function reuseLoads(kernel: Kernel): Kernel {
  const accesses = accessesOf(kernel.body);
  const mayChange = (expr: Expr): boolean =>
    expr.kind === 'imageLoad' ||
    (expr.kind === 'load' &&
      (expr.place.root.space === 'shared' ||
        (expr.place.root.space === 'buffer' && accesses.get(expr.place.root) !== 'read')));
  // Narrow numbers have their own way to share a word's load.
  const mayKeep = (expr: Expr): expr is ExprOf<'load'> =>
    expr.kind === 'load' &&
    expr.place.root.space === 'buffer' &&
    (expr.type.kind === 'scalar' || expr.type.kind === 'vector') &&
    !holdsSmall(expr.place.root.type) &&
    !someExpr(expr, mayChange);

  const reused = new Set<number>();
  let count = 0;
  const reuseIn = (block: Block, kept: readonly Kept[]): Block =>
    block.flatMap((statement, k): Block => {
      const out = new Emitter(statement.span);
      const visit = (expr: Expr, alwaysRuns: boolean): Expr => {
        const earlier = expr.kind === 'load' && kept.find(({ load }) => sameExpr(load, expr));
        if (earlier) return (reused.add(earlier.id), earlier.value);
        const inner = mapOperands(expr, (operand) =>
          visit(operand, alwaysRuns && !(isLazy(expr) && operand === expr.right)),
        );
        if (!alwaysRuns || !mayKeep(expr)) return inner;
        const id = count++;
        const value = reused.has(id) ? read(out.bind(`${expr.place.root.name}_at`, inner)) : inner;
        kept = [...kept.slice(1 - MOST_KEPT), { load: expr, id, value }];
        return value;
      };
      // A counter stays beside its loop.
      const at = statement.kind === 'var' ? k + 1 : k;
      if (block[at]?.kind === 'loop' && (at > k || block[k - 1]?.kind !== 'var'))
        for (const load of earlyLoads(block.slice(k), at - k, block === kernel.body, mayKeep)) visit(load, true);
      if (isLoop(statement)) kept = survivors(kept, statement);
      const head = mapExpressions(statement, (expr) => visit(expr, !isLoop(statement)));
      out.emit(mapBlocks(head, (inner) => reuseIn(inner, kept)));
      kept = survivors(kept, statement);
      return out.statements;
    });

  // The first pass finds which loads are wanted again.
  reuseIn(kernel.body, []);
  count = 0;
  return reused.size > 0 ? { ...kernel, body: reuseIn(kernel.body, []) } : kernel;
}

/**
 * The loads that can go ahead of these statements, which start with a loop or its counter: from the top of its body, and
 * a few from what is left of the kernel, for which the thread would otherwise wait at its very end.
 */
function earlyLoads(statements: Block, at: number, isOutermost: boolean, mayKeep: (expr: Expr) => boolean): Expr[] {
  const changed = new Set([...assignedIn(statements), ...declaredIn(statements)]);
  const varies = (expr: Expr): boolean => expr.kind === 'load' && changed.has(expr.place.root);
  // The loop may never get to it.
  const isChecked = (load: Expr): boolean =>
    !someExpr(
      load,
      (expr) => expr.kind === 'load' && expr.place.path.some((step) => step.kind === 'index' && step.inRange),
    );
  const within = (expr: Expr): Expr[] => {
    if (mayKeep(expr) && isChecked(expr) && !someExpr(expr, varies)) return [expr];
    return isLazy(expr) ? within(expr.left) : operandsOf(expr).flatMap(within);
  };
  const loadsIn = (block: Block): Expr[] =>
    block
      .filter((each) => !isLoop(each))
      .flatMap(expressionsOf)
      .flatMap(within);
  const isLast = isOutermost && !someStatement(statements, ({ kind }) => kind === 'return');
  const afterwards = isLast ? loadsIn(statements.slice(at + 1)).slice(0, MOST_EARLY) : [];
  return [...loadsIn((statements[at] as StatementOf<'loop'>).body), ...afterwards];
}

/** Those whose indices the statement leaves as they are. */
function survivors(kept: readonly Kept[], statement: Statement): readonly Kept[] {
  if (kept.length === 0) return kept;
  const assigned = assignedIn([statement]);
  return kept.filter(({ load }) => !someExpr(load, (expr) => expr.kind === 'load' && assigned.has(expr.place.root)));
}
