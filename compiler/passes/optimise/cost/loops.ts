// Which loops are batched or written out.
import { variableOf } from '../../../analysis/float-limits.js';
import { isLiteral } from '../../../ir/arithmetic.js';
import { bitsBehind } from '../../../ir/marks.js';
import type { Block, Expr, Statement, StatementOf } from '../../../ir/nodes.js';
import {
  declaredIn,
  expressionsOf,
  indicesOf,
  operandsOf,
  someExpr,
  someStatement,
  walkPlaces,
} from '../../../ir/walk.js';
import { hasLongLoop, type Counting } from '../loops.js';
import { hasLoads, isMemoryLoad, readsMemory, writesMemory } from '../thread-dependence.js';
import { gathers } from './accesses.js';
import { workOf, largestThatFits, loadsOf } from './work.js';

/** The most work in a short loop that a driver is trusted to unroll. */
const DRIVER_UNROLLS = 7000;
/** The same, for a loop that calls functions with branches. */
const DRIVER_UNROLLS_BRANCHES = 500;
/** And for a large tile's arithmetic on its way to a store. */
const DRIVER_UNROLLS_ARITHMETIC = 1000;
const MOST_WORK_A_BATCH = 4000;
/** Of a loop that may end at any time, once its body is repeated. */
const MOST_WORK_REPEATED = 200;
/** A tile's threads along an axis. */
export const TILE_SIDE = 4;

/** Each copy of a loop's body adds its variables to the function's, of which WGSL allows only so many bytes. */
export const hasRoomForCopy = (body: Block): boolean =>
  [...declaredIn(body)].every(({ type }) => type.kind === 'scalar' || type.kind === 'vector');

/** How many iterations of a counting loop go into a batch. `isKnown`: their number is a constant. */
export function batchSize({ body, bound, step }: Counting, isKnown: boolean, isCoarsened: boolean): number {
  // A driver does well enough where the count is known, and a stride through shared memory is short.
  const hasSlowLoads = loadsOf(body).some(({ expr }) => isMemoryLoad(expr));
  if (isKnown || (!hasSlowLoads && (bound.kind === 'literal' || step.kind !== 'literal'))) return 1;
  // A tile's threads add loads of their own. A list of neighbours, such as a sparse row, is often short.
  const sizes = isCoarsened || readsMemory(bound) || gathers(body) ? [4] : [8, 4];
  return largestThatFits(sizes, workOf(body), MOST_WORK_A_BATCH);
}

/** The same for a loop whose end comes from memory. */
export const listBatchSize = ({ body }: Counting): number => largestThatFits([4], workOf(body), MOST_WORK_A_BATCH);

/**
 * Whether half a batch follows the whole ones, so that a few iterations have their loads go out together too. It is
 * more to compile, so it is for the loops that tend to be short: along a thread's own row, and in strides.
 */
export function takesHalfBatch({ counter, step, body }: Counting, size: number): boolean {
  const isCounter = (expr: Expr): boolean => variableOf(bitsBehind(expr)) === counter;
  const isAlongRow = (index: Expr): boolean =>
    index.kind === 'binary' && index.operator === '+' && operandsOf(index).some(isCounter);
  let tendsToBeShort = !isLiteral(step, 1);
  walkPlaces(body, (place) => (tendsToBeShort ||= place.root.space === 'buffer' && indicesOf(place).some(isAlongRow)));
  return size > 4 && tendsToBeShort && hasLoads(body) && hasRoomForCopy(body);
}

const callsBranches = (body: Block): boolean =>
  someStatement(body, (each) =>
    expressionsOf(each).some((root) =>
      someExpr(
        root,
        (expr) =>
          expr.kind === 'call' &&
          (someStatement(expr.callee.body, ({ kind }) => kind === 'if') || callsBranches(expr.callee.body)),
      ),
    ),
  );

function mostThatDriverUnrolls(body: Block, iterations: number): number {
  if (callsBranches(body)) return DRIVER_UNROLLS_BRANCHES;
  const endsWideTile = iterations === 2 * TILE_SIDE && !hasLoads(body) && someStatement(body, writesMemory);
  return endsWideTile ? DRIVER_UNROLLS_ARITHMETIC : DRIVER_UNROLLS;
}

/** Whether a short loop is too much for a driver to unroll. */
export const outgrowsDriver = (body: Block, iterations: number): boolean =>
  iterations * workOf(body) > mostThatDriverUnrolls(body, iterations) &&
  !hasLongLoop(body) &&
  !someStatement(body, ({ kind }) => kind === 'barrier' || kind === 'atomic');

export function copiesOfBody({ condition, body, continuing, span }: StatementOf<'loop'>): number {
  // Such a loop is short, and a driver may make a chain of choices of each access.
  const fillsLocalArray = (each: Statement): boolean =>
    each.kind === 'store' &&
    each.place.root.space === 'local' &&
    indicesOf(each.place).some(({ kind }) => kind !== 'literal');
  if (someStatement(body, fillsLocalArray)) return 1;
  return largestThatFits(
    [4],
    workOf([...body, ...continuing, { kind: 'return', value: condition, span }]),
    MOST_WORK_REPEATED,
  );
}
