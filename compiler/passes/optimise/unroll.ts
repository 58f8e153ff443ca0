// A local array lives in registers only if every index into it is a constant, and in slow memory otherwise.
import { INTEGER_DIVISIONS } from '../../builtins/operators.js';
import { sizeOf } from '../../ir/clone.js';
import type { Block, Expr, Kernel, Statement, StatementOf, Variable } from '../../ir/nodes.js';
import { mapBlocks, rewriteBodies } from '../../ir/rewrite.js';
import { assign, withoutContinue } from '../../ir/statements.js';
import { scalarOf } from '../../ir/types.js';
import {
  assignedIn,
  expressionsOf,
  indicesOf,
  isLoop,
  jumpsOutOf,
  operandsOf,
  someExpr,
  someStatement,
  walkPlaces,
  walkStatements,
} from '../../ir/walk.js';
import { isAllSmall } from '../../memory/packed.js';
import { isPlainConstant, isPlainDivision } from './const-expressions.js';
import { outgrowsDriver } from './cost/loops.js';
import { counterValues, sizeWrittenOut, staysLoop, withCounter } from './loops.js';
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

/** What it costs to write out a loop, or Infinity if that gains nothing. */
type CostOf = (body: Block, iterations: number, counter: Variable) => number;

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

const costOfShort: CostOf = (body, iterations, counter) => {
  const isCounter = (expr: Expr): boolean => expr.kind === 'load' && expr.place.root === counter;
  const divides = (expr: Expr): boolean =>
    ((expr.kind === 'builtin' && INTEGER_DIVISIONS.has(expr.name)) || isPlainDivision(expr)) &&
    someExpr(operandsOf(expr)[1], isCounter);
  const gains =
    (iterations <= FEW_LOADS && hasLoads(body) && someStatement(body, hidesBranch)) ||
    (iterations <= FEW_DIVISORS &&
      someStatement(body, (each) => expressionsOf(each).some((root) => someExpr(root, divides))));
  return gains && !someStatement(body, staysLoop) ? iterations * sizeOf(body) : Infinity;
};

/** Writes out a short loop that hides a branch, so that its loads can go ahead of that, or that divides by its counter. */
export const unrollShortLoops = (kernel: Kernel): Kernel => unrollWithin(kernel, LARGEST_SHORT, costOfShort);

const costForDriver: CostOf = (body, iterations) =>
  outgrowsDriver(body, iterations) ? iterations * sizeOf(body) : Infinity;

/** For coarsened code, whose arrays must end up in registers and whose loads should merge. Runs once its size is final. */
export const unrollForDriver = (kernel: Kernel): Kernel =>
  markLoops(
    unrollWithin(kernel, LARGEST_LOOP, costForDriver),
    ({ body, typicalCount }, { variable }) => costForDriver(body, typicalCount!, variable) <= LARGEST_LOOP,
  );

/** Likewise for the loops over groups of threads, of which only those that index registers matter. */
export const unrollGroups = (kernel: Kernel): Kernel =>
  unrollWithin(kernel, LARGEST_LOOP, (body, iterations, counter) =>
    indexesRegisters(counter, body) ? costForDriver(body, iterations, counter) : Infinity,
  );

/**
 * Leaves to the runtime the loops that `unrollLoops` and `unrollShortLoops` would write out with typical values. So too
 * those whose ends WebGPU cannot work out: it would add a count of its own, and the driver would then keep the loop.
 */
export const markForRuntime = (kernel: Kernel): Kernel =>
  markLoops(kernel, ({ body, condition, typicalCount = 0 }, { variable: counter, value }) => {
    const isCounter = (expr: Expr): boolean => expr.kind === 'load' && expr.place.root === counter;
    const startsOrEndsAtCounter = (each: Statement): boolean =>
      (each.kind === 'var' || isLoop(each)) && expressionsOf(each).some((root) => someExpr(root, isCounter));
    // With literals, an inner loop that depends on the counter is written out only after this one.
    const size = typicalCount * (someStatement(body, startsOrEndsAtCounter) ? sizeOf(body) : sizeWrittenOut(body));
    if (size > LARGEST_LOOP || someStatement(body, isFloatAtomic)) return false;
    if (indexesRegisters(counter, body)) return true;
    // Each such store has its tests of the held word, which a software GPU takes minutes to compile in a row.
    if (someStatement(body, storesNarrow)) return false;
    const hasPlainEnds = [value, ...operandsOf(condition!).slice(-1)].every(isPlainConstant);
    return !hasPlainEnds || costOfShort(body, typicalCount, counter) <= LARGEST_SHORT;
  });

function markLoops(kernel: Kernel, gains: (loop: StatementOf<'loop'>, start: StatementOf<'var'>) => boolean): Kernel {
  const markIn = (block: Block): Block =>
    block.map((original, k) => {
      const [loop, start] = [mapBlocks(original, markIn), block[k - 1]];
      if (loop.kind !== 'loop' || start?.kind !== 'var' || loop.unrollsLater || !Number.isFinite(loop.typicalCount))
        return loop;
      const body = loop.condition && straightBody(loop);
      return body && gains({ ...loop, body }, start) ? { ...loop, body, unrollsLater: true } : loop;
    });
  return kernel.typicalValues ? { ...kernel, body: markIn(kernel.body) } : kernel;
}

/** In a form that can be repeated, unless it may leave the loop. */
function straightBody(loop: StatementOf<'loop'>): Block | undefined {
  const skips = jumpsOutOf(loop.body).some(({ kind }) => kind === 'continue');
  const body = skips ? withoutContinue(loop) : loop.body;
  return jumpsOutOf(body).every(({ kind }) => kind === 'return') ? body : undefined;
}

/** Writes out loops whose iterations are known, inner ones first, for as long as their costs fit the allowance. */
export function unrollWithin(kernel: Kernel, allowance: number, costOf: CostOf): Kernel {
  const unrollIn = (block: Block): Block =>
    block.flatMap((original, k) => {
      const loop = mapBlocks(original, unrollIn);
      const start: Statement | undefined = block[k - 1];
      if (loop.kind !== 'loop' || start?.kind !== 'var') return loop;
      const values = counterValues(start, loop);
      const body = values && straightBody(loop);
      if (!body) return loop;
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
