// A driver merges equal loads, but not once each is behind a check of its own, nor across a store that it cannot rule out.
import { accessesOf } from '../../analysis/access.js';
import { read } from '../../ir/build.js';
import { Emitter } from '../../ir/emitter.js';
import { sameExpr } from '../../ir/equal.js';
import type { Block, Expr, Kernel, Statement, StatementOf } from '../../ir/nodes.js';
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
import { loadedIndices } from './cost/accesses.js';
import { singlesOut } from './thread-dependence.js';

/** Each value that is kept takes a register. */
const MOST_KEPT = 16;
const MOST_EARLY = 2;

interface Kept {
  readonly expr: Expr;
  /** Its number among those that may be kept. */
  readonly id: number;
  readonly value: Expr;
}

/** Tells the reads of memory that something in the body may change. */
export function changingReads(body: Block): (expr: Expr) => boolean {
  const accesses = accessesOf(body);
  return (expr) =>
    expr.kind === 'imageLoad' ||
    (expr.kind === 'load' &&
      (expr.place.root.space === 'shared' ||
        (expr.place.root.space === 'buffer' && accesses.get(expr.place.root) !== 'read')));
}

/** Loads once what the kernel loads repeatedly from a buffer that it never changes. */
export function reuseLoads(kernel: Kernel): Kernel {
  const mayChange = changingReads(kernel.body);
  // Narrow numbers have their own way to share a word's load.
  const mayKeep = (expr: Expr): boolean =>
    expr.kind === 'load' &&
    expr.place.root.space === 'buffer' &&
    (expr.type.kind === 'scalar' || expr.type.kind === 'vector') &&
    !holdsSmall(expr.place.root.type) &&
    !someExpr(expr, mayChange);
  const isLoaded = loadedIndices(kernel.body);
  const body = keepValues(kernel.body, mayKeep, (block, k) => {
    const statement = block[k];
    // Gathers go ahead of a rare skip, so that those of a batch go out together.
    if (skipsOne(statement))
      return movableLoads(
        block.slice(k),
        mayKeep,
      )(block.slice(k + 1))
        .filter((load) => operandsOf(load).some(isLoaded))
        .slice(0, MOST_EARLY);
    // A counter stays beside its loop.
    const at = statement.kind === 'var' ? k + 1 : k;
    const startsLoop = block[at]?.kind === 'loop' && (at > k || block[k - 1]?.kind !== 'var');
    return startsLoop ? earlyLoads(block.slice(k), at - k, block === kernel.body, mayKeep) : [];
  });
  return body === kernel.body ? kernel : { ...kernel, body };
}

/** Works out once each repeated expression that it `mayKeep`. `early` gives those to work out ahead of a statement. */
export function keepValues(
  body: Block,
  mayKeep: (expr: Expr) => boolean,
  early?: (block: Block, position: number) => Expr[],
): Block {
  const reused = new Set<number>();
  let count = 0;
  const reuseIn = (block: Block, kept: readonly Kept[]): Block =>
    block.flatMap((statement, k): Block => {
      const out = new Emitter(statement.span);
      const visit = (expr: Expr, alwaysRuns: boolean): Expr => {
        const earlier = kept.find((each) => each.expr.kind === expr.kind && sameExpr(each.expr, expr));
        if (earlier) return (reused.add(earlier.id), earlier.value);
        const inner = mapOperands(expr, (operand) =>
          visit(operand, alwaysRuns && !(isLazy(expr) && operand === expr.right)),
        );
        if (!alwaysRuns || !mayKeep(expr)) return inner;
        const id = count++;
        const name = expr.kind === 'load' ? `${expr.place.root.name}_at` : 'value';
        const value = reused.has(id) ? read(out.bind(name, inner)) : inner;
        kept = [...kept.slice(1 - MOST_KEPT), { expr, id, value }];
        return value;
      };
      for (const expr of early?.(block, k) ?? []) visit(expr, true);
      if (isLoop(statement)) kept = survivors(kept, statement);
      const head = mapExpressions(statement, (expr) => visit(expr, !isLoop(statement)));
      out.emit(mapBlocks(head, (inner) => reuseIn(inner, kept)));
      kept = survivors(kept, statement);
      return out.statements;
    });

  // The first pass finds which are wanted again.
  reuseIn(body, []);
  count = 0;
  return reused.size > 0 ? reuseIn(body, []) : body;
}

/** As `if (other === own) continue` does. */
const skipsOne = (statement: Statement): boolean =>
  statement.kind === 'if' && statement.then[0]?.kind === 'continue' && singlesOut(statement.condition);

/** Finds, at the top of a block or in an expression, the loads that can go ahead of all these statements. */
function movableLoads(statements: Block, mayKeep: (expr: Expr) => boolean): (part: Block | Expr) => Expr[] {
  const changed = new Set([...assignedIn(statements), ...declaredIn(statements)]);
  const varies = (expr: Expr): boolean => expr.kind === 'load' && changed.has(expr.place.root);
  // The thread may never get to it.
  const isChecked = (load: Expr): boolean =>
    !someExpr(
      load,
      (expr) => expr.kind === 'load' && expr.place.path.some((step) => step.kind === 'index' && step.inRange),
    );
  return function within(part): Expr[] {
    if (!('kind' in part))
      return part
        .filter((each) => !isLoop(each))
        .flatMap(expressionsOf)
        .flatMap(within);
    if (mayKeep(part) && isChecked(part) && !someExpr(part, varies)) return [part];
    return isLazy(part) ? within(part.left) : operandsOf(part).flatMap(within);
  };
}

/**
 * The loads that go ahead of these statements, which start with a loop or its counter: from the top of its body, and
 * a few from what is left of the kernel, for which the thread would otherwise wait at its very end.
 */
function earlyLoads(statements: Block, at: number, isOutermost: boolean, mayKeep: (expr: Expr) => boolean): Expr[] {
  const loadsIn = movableLoads(statements, mayKeep);
  const isLast = isOutermost && !someStatement(statements, ({ kind }) => kind === 'return');
  // To check a gather there, the thread would wait for its index. So only that goes ahead.
  const innermost = (load: Expr): Expr[] => {
    const inner = operandsOf(load).flatMap(loadsIn);
    return inner.length > 0 ? inner.flatMap(innermost) : [load];
  };
  const afterwards = isLast ? loadsIn(statements.slice(at + 1)).flatMap(innermost) : [];
  return [...loadsIn((statements[at] as StatementOf<'loop'>).body), ...afterwards.slice(0, MOST_EARLY)];
}

/** Those whose indices the statement leaves as they are. */
function survivors(kept: readonly Kept[], statement: Statement): readonly Kept[] {
  if (kept.length === 0) return kept;
  const assigned = assignedIn([statement]);
  return kept.filter((each) => !someExpr(each.expr, (expr) => expr.kind === 'load' && assigned.has(expr.place.root)));
}
