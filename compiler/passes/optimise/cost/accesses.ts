// The patterns in which a kernel goes through memory.
import { AffineAnalysis, isKnownToHost } from '../../../analysis/affine.js';
import { isLiteral } from '../../../ir/arithmetic.js';
import type { Block, Expr, Kernel, Statement, StatementOf, Variable } from '../../../ir/nodes.js';
import {
  collect,
  declaredIn,
  indicesOf,
  operandsOf,
  someExpr,
  someStatement,
  walkPlaces,
  walkStatements,
} from '../../../ir/walk.js';
import { staysLoop } from '../loops.js';
import { isMemoryLoad, readsMemory } from '../thread-dependence.js';
import { typicalOf } from '../typical-values.js';
import { isLongRunning, loadsOf, weightOf } from './work.js';

const FEWEST_REPEATED_LOADS = 12;

/** Tells the expressions that follow from a source, directly or through the body's declarations. */
function followersOf(body: Block, isSource: (expr: Expr) => boolean): (expr: Expr) => boolean {
  const found = new Set<Variable>();
  const follows = (expr: Expr): boolean => isSource(expr) || (expr.kind === 'load' && found.has(expr.place.root));
  walkStatements(body, (each) => 'variable' in each && someExpr(each.value, follows) && found.add(each.variable));
  return (expr) => someExpr(expr, follows);
}

/** Tells the indices that follow from what the body has loaded. */
export const loadedIndices = (body: Block): ((index: Expr) => boolean) => followersOf(body, isMemoryLoad);

export function gathers(body: Block): boolean {
  const isLoaded = loadedIndices(body);
  return loadsOf(body).some(({ expr }) => operandsOf(expr).some(isLoaded));
}

export function scatters(body: Block): boolean {
  const isLoaded = loadedIndices(body);
  return someStatement(
    body,
    (each) => each.kind === 'store' && each.place.root.space === 'buffer' && indicesOf(each.place).some(isLoaded),
  );
}

/** Whether each iteration of a loop loads from where the one before has led it. */
export function chases(loop: Statement): boolean {
  if (loop.kind !== 'loop') return false;
  const inner = declaredIn(loop.body);
  const isCarried = (each: Statement): each is StatementOf<'store'> =>
    each.kind === 'store' &&
    each.place.root.space === 'local' &&
    !inner.has(each.place.root) &&
    readsMemory(each.value);
  const carried = collect(loop.body, (each) => isCarried(each) && each.place.root);
  const follows = followersOf(loop.body, (expr) => expr.kind === 'load' && carried.has(expr.place.root));
  return loadsOf(loop.body).some(({ expr }) => expr.kind === 'load' && operandsOf(expr).some(follows));
}

/** Whether a thread has so many loads in a row that, as in a stencil, it shares most with its neighbours. */
export const repeatsLoads = (kernel: Kernel): boolean =>
  !isLongRunning(kernel) && weightOf(loadsOf(kernel.body)) >= FEWEST_REPEATED_LOADS;

const isShort = (step: Expr): boolean => step.kind === 'literal' && Math.abs(Number(step.value)) <= 4;

/** For each access to a buffer that puts the threads of a row far apart in memory, how far apart those of a column are. */
function scatteredAccesses(kernel: Kernel, block: Block): Expr[] {
  const isCounter = (leaf: Expr): boolean => leaf.kind === 'load' && leaf.place.root.space === 'local';
  const affine = new AffineAnalysis(kernel, (leaf) => isKnownToHost(leaf) || isCounter(leaf));
  const steps: Expr[] = [];
  walkPlaces(block, ({ root, path: [step] }) => {
    const form = root.space === 'buffer' && step.kind === 'index' ? affine.of(step.index, 'globalId') : undefined;
    const [along, down] = form?.map((each) => typicalOf(each, kernel.typicalValues)) ?? [];
    if (form && !isShort(along)) steps.push(down);
  });
  return steps;
}

export const isTransposed = (kernel: Kernel): boolean =>
  scatteredAccesses(kernel, kernel.body).some((step) => isShort(step) && !isLiteral(step, 0));

/** Whether the threads of a row each walk a stretch of memory of their own. */
export const walksRows = (kernel: Kernel, body = kernel.body): boolean =>
  scatteredAccesses(
    { ...kernel, body },
    body.filter((statement) => someStatement([statement], staysLoop)),
  ).length > 0;
