// A local array lives in registers only if every index into it is a constant, and in slow memory otherwise.
import { INTEGER_DIVISIONS } from '../../builtins/operators.js';
import { sizeOf } from '../../ir/clone.js';
import type { Block, Expr, Kernel, Statement, Variable } from '../../ir/nodes.js';
import { mapBlocks, rewriteBodies } from '../../ir/rewrite.js';
import { assign, withoutContinue } from '../../ir/statements.js';
import { scalarOf } from '../../ir/types.js';
import {
  assignedIn,
  expressionsOf,
  indicesOf,
  isLoop,
  jumpsOutOf,
  someExpr,
  someStatement,
  walkPlaces,
  walkStatements,
} from '../../ir/walk.js';
import { isAllSmall } from '../../memory/packed.js';
import { outgrowsDriver } from './cost/loops.js';
import { counterValues, withCounter } from './loops.js';
import { hasLoads, hidesBranch } from './thread-dependence.js';

/** In statements and expressions: for one loop, and for all of a kernel's. */
const LARGEST_LOOP = 4_000;
const LARGEST_GROWTH = 40_000;

/** Becomes a loop of its own, which is long to write out and slower than any local array. */
const isFloatAtomic = (statement: Statement): boolean =>
  statement.kind === 'atomic' && statement.args.some(({ type }) => scalarOf(type) === 'f32');

/** A pixel's channels, say. Written out, they show that a thread has whole words to itself. */
const MOST_NARROW_STORES = 16;

const storesNarrow = (statement: Statement): boolean =>
  statement.kind === 'store' && statement.place.root.space === 'buffer' && isAllSmall(statement.place.root.type);

/** Writes out the loops whose iterations are known and whose counter indexes a local array. */
export const unrollLoops = (kernel: Kernel): Kernel =>
  unrollWithin(kernel, LARGEST_GROWTH, (body, iterations, counter) => {
    const fillsWords =
      iterations <= MOST_NARROW_STORES && someStatement(body, storesNarrow) && !someStatement(body, isLoop);
    const size =
      (fillsWords || indexesRegisters(counter, body)) && !someStatement(body, isFloatAtomic)
        ? iterations * sizeOf(body)
        : Infinity;
    return size <= LARGEST_LOOP ? size : Infinity;
  });

/** Such as a pixel's channels, and the levels of a tree in a workgroup. */
const [FEW_LOADS, FEW_DIVISORS] = [4, 10];
const LARGEST_SHORT = 1000;

/** Writes out a short loop that hides a branch, so that its loads can go ahead of that, or that divides by its counter. */
export const unrollShortLoops = (kernel: Kernel): Kernel =>
  unrollWithin(kernel, LARGEST_SHORT, (body, iterations, counter) => {
    const isCounter = (expr: Expr): boolean => expr.kind === 'load' && expr.place.root === counter;
    const divides = (expr: Expr): boolean =>
      expr.kind === 'builtin' && INTEGER_DIVISIONS.has(expr.name) && someExpr(expr.args[1], isCounter);
    const gains =
      (iterations <= FEW_LOADS && hasLoads(body) && someStatement(body, hidesBranch)) ||
      (iterations <= FEW_DIVISORS &&
        someStatement(body, (each) => expressionsOf(each).some((root) => someExpr(root, divides))));
    return gains && !someStatement(body, isLoop) ? iterations * sizeOf(body) : Infinity;
  });

/** For coarsened code, whose arrays must end up in registers and whose loads should merge. Runs once its size is final. */
export const unrollForDriver = (kernel: Kernel): Kernel =>
  unrollWithin(kernel, LARGEST_LOOP, (body, iterations) =>
    outgrowsDriver(body, iterations) ? iterations * sizeOf(body) : Infinity,
  );

/** Writes out loops whose iterations are known, inner ones first, for as long as their costs fit the allowance. */
export function unrollWithin(
  kernel: Kernel,
  allowance: number,
  costOf: (body: Block, iterations: number, counter: Variable) => number,
): Kernel {
  const unrollIn = (block: Block): Block =>
    block.flatMap((original, k) => {
      const loop = mapBlocks(original, unrollIn);
      const start: Statement | undefined = block[k - 1];
      if (loop.kind !== 'loop' || start?.kind !== 'var') return loop;
      const values = counterValues(start, loop);
      if (!values) return loop;
      const skips = jumpsOutOf(loop.body).some(({ kind }) => kind === 'continue');
      const body = skips ? withoutContinue(loop) : loop.body;
      if (jumpsOutOf(body).some(({ kind }) => kind !== 'return')) return loop;
      const cost = costOf(body, values.length - 1, start.variable);
      if (cost > allowance) return loop;
      allowance -= cost;
      const iterations = values.slice(0, -1).flatMap((value) => withCounter(start.variable, value).block(body));
      return [...iterations, assign(start.variable, values[values.length - 1], loop.span)];
    });
  return rewriteBodies(kernel, unrollIn);
}

export function indexesRegisters(counter: Variable, body: Block): boolean {
  const derived = new Set([counter]);
  const isDerived = (root: Expr): boolean =>
    someExpr(root, (expr) => expr.kind === 'load' && derived.has(expr.place.root));
  walkStatements(body, (statement) => {
    if ('variable' in statement && isDerived(statement.value)) derived.add(statement.variable);
    if (statement.kind !== 'loop' || !statement.condition || !isDerived(statement.condition)) return;
    for (const inner of assignedIn(statement.continuing)) derived.add(inner);
  });
  let found = false;
  walkPlaces(body, (place) => {
    found ||= (place.root.space === 'local' || place.root.space === 'value') && indicesOf(place).some(isDerived);
  });
  return found;
}
