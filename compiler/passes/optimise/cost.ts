// The cost model: what a kernel does most, and so which shapes and transformations pay. The numbers come from timing
// bench/everyday on NVIDIA Hopper GPUs. Sizes count statements and expressions.
import type { Triple } from '../../../runtime/core/format.js';
import { AffineAnalysis, isKnownToHost } from '../../analysis/affine.js';
import { variableOf } from '../../analysis/float-limits.js';
import { defaultWorkgroupSizes, dimensionsOf } from '../../analysis/workgroup.js';
import { isLiteral, int } from '../../ir/arithmetic.js';
import { bitsBehind } from '../../ir/marks.js';
import { sizeOf } from '../../ir/clone.js';
import type { Block, Expr, Kernel, Statement, StatementOf, Side, Sides, Variable } from '../../ir/nodes.js';
import { isInteger, memberCount, scalarOf } from '../../ir/types.js';
import {
  allBodies,
  blocksOf,
  collect,
  declaredIn,
  expressionsOf,
  indicesOf,
  isLoop,
  jumpsOutOf,
  operandsOf,
  someExpr,
  someStatement,
  walkExpr,
  walkExpressions,
  walkPlaces,
  walkStatements,
} from '../../ir/walk.js';
import { layoutOf, strideOf } from '../../memory/layout.js';
import { axesOfTile, canInterleave, structuredBody } from './coarsen.js';
import type { Coarsening } from './tile-ids.js';
import { countingOf, hasLongLoop, iterationsOf, type Counting } from './loops.js';
import {
  ALL_AXES,
  hasLoads,
  isMemoryLoad,
  readsMemory,
  ThreadDependence,
  writesMemory,
  type Causes,
} from './thread-dependence.js';
import { binary } from '../../ir/build.js';
import { formulaOf, isKnownToDriver, lengthFormula, typical } from '../../ir/formulas.js';

/** What a long loop is taken to run. */
const GUESSED_ITERATIONS = 32;
/** A GPU has no instruction for it. */
const WORK_OF_DIVISION = 80;
/** The most work in a short loop that a driver is trusted to unroll. */
const DRIVER_UNROLLS = 7000;
/** The same, for a loop that calls functions with branches. */
const DRIVER_UNROLLS_BRANCHES = 500;
/** And for a large tile's arithmetic on its way to a store. */
const DRIVER_UNROLLS_ARITHMETIC = 1000;
const MOST_WORK_A_BATCH = 4000;
/** Of a loop that may end at any time, once its body is repeated. */
const MOST_WORK_REPEATED = 200;
/** With more than this for each load or store, a kernel is busy with arithmetic and not waiting for memory. */
const MOST_WORK_AN_ACCESS = 200;
const LARGEST_COARSENED = 700;
/** Of a thread's local arrays, which must stay in registers. */
const MOST_LOCAL_BYTES = 64;
const LARGEST_TINY = 16;
/** In instructions. */
const MOST_BEHIND_MASK = 12;
const MOST_IN_VAIN = 20;
const LARGEST_IN_LARGE_WORKGROUP = 200;
const MOST_ATOMICS = 4;
const LEAST_PART_OF_ROWS = 0.4;
const FEWEST_MARCHED = 16;
const FEWEST_REPEATED_LOADS = 12;
/** A tile's threads along an axis. */
const TILE_SIDE = 4;
/** Left in a workgroup of a declared size, once each runs several of its threads. */
export const FEWEST_INVOCATIONS = 64;

/** A smaller launch needs all its threads apart to fill a large GPU. */
export function fewestThreadsFor(kernel: Kernel, coarsening: Coarsening | undefined): number {
  if (coarsening && coarsening.tile.filter((side) => side > 1).length > 1) return 2 ** 20;
  return isLongRunning(kernel) && !kernel.wholeWorkgroups ? 2 ** 19 : 2 ** 18;
}

/** Such a kernel takes its time even in a small launch, so its workgroups should spread evenly over the GPU. */
export const isLongRunning = (kernel: Kernel): boolean => allBodies(kernel).some(hasLongLoop);

/** Below this many threads, it gets the smaller of its workgroups. */
export const FEW_THREADS = 2 ** 16;

/** Visits each statement, with how often a thread is expected to run it. */
function walkWeighted(block: Block, visit: (statement: Statement, weight: number) => unknown, weight = 1): void {
  block.forEach((statement, k) => {
    const times = weight * (statement.kind === 'loop' ? (iterationsOf(block, k) ?? GUESSED_ITERATIONS) : 1);
    visit(statement, times);
    for (const inner of blocksOf(statement)) walkWeighted(inner, visit, times);
  });
}

function workOfOperation(expr: Expr): number {
  const isDivision =
    expr.kind === 'binary' && (expr.operator === '/' || expr.operator === '%') && isInteger(scalarOf(expr.type));
  if (isDivision && !isKnownToDriver(expr.right)) return WORK_OF_DIVISION;
  return expr.kind === 'binary' || expr.kind === 'builtin' ? (memberCount(expr.type) ?? 1) : 1;
}

/** About the size of the code, with its loops unrolled and its calls inlined. */
function workOf(block: Block, known = new Map<Block, number>()): number {
  let work = known.get(block) ?? 0;
  if (work > 0) return work;
  walkWeighted(block, (statement, weight) => {
    work += weight;
    for (const root of expressionsOf(statement))
      walkExpr(
        root,
        (expr) => (work += weight * (expr.kind === 'call' ? workOf(expr.callee.body, known) : workOfOperation(expr))),
      );
  });
  known.set(block, work);
  return work;
}

/** About how many instructions the polyfills of these take. Any other operation takes one for each component. */
const INSTRUCTIONS: readonly (readonly [RegExp, number])[] = [
  [/^(Math\.(a?sin|a?cos|a?tan|pow|cbrt|hypot|expm1|log1)|(sin|cos|tan)Of|reducedAngle|powerOf)/, 16],
  [/[rR]emainder|Divide|[qQ]uotient/, 10],
  [/^(Math\.|saturateTo|wrap|normalize|length|distance|smoothstep|sqrt|exp|log|pow|sin|cos)/, 4],
];

function instructionsOfOperation(expr: Expr): number {
  if (expr.kind === 'call') return workOf(expr.callee.body) / 2;
  if (expr.kind === 'builtin')
    return INSTRUCTIONS.find(([names]) => names.test(expr.name))?.[1] ?? workOfOperation(expr);
  if (expr.kind === 'binary') return workOfOperation(expr) === WORK_OF_DIVISION ? 10 : workOfOperation(expr);
  return isMemoryLoad(expr) ? 4 : Number(expr.kind === 'convert' || expr.kind === 'select');
}

function instructionsOf(value: Expr): number {
  let count = 0;
  walkExpr(value, (expr) => (count += instructionsOfOperation(expr)));
  return count;
}

/** Whether a value is better worked out by all of a tile's threads than behind each one's mask, where none can share it. */
export const outweighsMask = (value: Expr): boolean => instructionsOf(value) > MOST_BEHIND_MASK;

/** Whether to work it out in vain costs more than a branch around it. */
export const outweighsBranch = (value: Expr): boolean => instructionsOf(value) > MOST_IN_VAIN;

/** The part of a thread's instructions that is the same all along its row, and differs between rows. */
function partOfRows(body: Block): number {
  const dependence = new ThreadDependence(body, 0);
  let [ofRows, all] = [0, 0];
  walkWeighted(body, (statement, weight) => {
    for (const root of expressionsOf(statement))
      walkExpr(root, (expr) => {
        const causes = dependence.of(expr) & ALL_AXES;
        if (causes & 2) all += weight * instructionsOfOperation(expr);
        if (causes === 2) ofRows += weight * instructionsOfOperation(expr);
      });
  });
  return ofRows / Math.max(1, all);
}

/** With a copy of each function for each call. */
function inlinedSize(block: Block, known = new Map<Block, number>()): number {
  let size = known.get(block) ?? 0;
  if (size > 0) return size;
  walkExpressions(block, (expr) => (size += expr.kind === 'call' ? inlinedSize(expr.callee.body, known) : 0));
  known.set(block, (size += sizeOf(block)));
  return size;
}

const largestThatFits = (counts: readonly number[], size: number, room: number): number =>
  counts.find((count) => count * size <= room) ?? 1;

/** Tells the expressions that follow from a source, directly or through the body's declarations. */
function followersOf(body: Block, isSource: (expr: Expr) => boolean): (expr: Expr) => boolean {
  const found = new Set<Variable>();
  const follows = (expr: Expr): boolean => isSource(expr) || (expr.kind === 'load' && found.has(expr.place.root));
  walkStatements(body, (each) => 'variable' in each && someExpr(each.value, follows) && found.add(each.variable));
  return (expr) => someExpr(expr, follows);
}

/** Tells the indices that follow from what the body has loaded. */
export const loadedIndices = (body: Block): ((index: Expr) => boolean) => followersOf(body, isMemoryLoad);

function gathers(body: Block): boolean {
  const isLoaded = loadedIndices(body);
  return loadsOf(body).some(({ expr }) => operandsOf(expr).some(isLoaded));
}

function scatters(body: Block): boolean {
  const isLoaded = loadedIndices(body);
  return someStatement(
    body,
    (each) => each.kind === 'store' && each.place.root.space === 'buffer' && indicesOf(each.place).some(isLoaded),
  );
}

/** Whether each iteration of a loop loads from where the one before has led it. */
function chases(loop: Statement): boolean {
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

/** Whether a thread has so many loads in a row that, as in a stencil, it shares most with its neighbours. */
export const repeatsLoads = (kernel: Kernel): boolean =>
  !isLongRunning(kernel) && weightOf(loadsOf(kernel.body)) >= FEWEST_REPEATED_LOADS;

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

const isShort = (step: Expr): boolean => step.kind === 'literal' && Math.abs(Number(step.value)) <= 4;

/** For each access to a buffer that puts the threads of a row far apart in memory, how far apart those of a column are. */
function scatteredAccesses(kernel: Kernel, block: Block): Expr[] {
  const isCounter = (leaf: Expr): boolean => leaf.kind === 'load' && leaf.place.root.space === 'local';
  const affine = new AffineAnalysis(kernel, (leaf) => isKnownToHost(leaf) || isCounter(leaf));
  const steps: Expr[] = [];
  walkPlaces(block, ({ root, path: [step] }) => {
    const form = root.space === 'buffer' && step.kind === 'index' ? affine.of(step.index, 'globalId') : undefined;
    if (form && !isShort(form[0])) steps.push(form[1]);
  });
  return steps;
}

const isTransposed = (kernel: Kernel): boolean =>
  scatteredAccesses(kernel, kernel.body).some((step) => isShort(step) && !isLiteral(step, 0));

/** Whether the threads of a row each walk a stretch of memory of their own. */
const walksRows = (kernel: Kernel, body = kernel.body): boolean =>
  scatteredAccesses(
    { ...kernel, body },
    body.filter((statement) => someStatement([statement], (each) => each.kind === 'loop' && !each.unrollsLater)),
  ).length > 0;

/** Whether all its loops end on what they find. Most searches are short, and then starting a workgroup is much of the cost. */
const onlySearches = (body: Block): boolean =>
  !someStatement(
    body,
    (each) =>
      each.kind === 'loop' &&
      jumpsOutOf(each.body).every(({ kind }) => kind === 'continue') &&
      !(each.condition && readsMemory(each.condition) && !countingOf(each)),
  );

/** Whether it has a loop of many steps of arithmetic, which each thread leaves at its own time. */
function marches(body: Block): boolean {
  let found = false;
  walkWeighted(body, (each, weight) => {
    if (each.kind !== 'loop' || weight < FEWEST_MARCHED || hasLoads(each.body)) return;
    found ||= jumpsOutOf(each.body).some(({ kind }) => kind !== 'continue');
  });
  return found;
}

/** The sizes to compile for, best first. */
export function workgroupSizesOf(kernel: Kernel): readonly Sides[] {
  const sizes = defaultWorkgroupSizes(kernel);
  const dimensions = dimensionsOf(kernel);
  if (kernel.workgroupSize) return sizes;
  if (!isLongRunning(kernel)) {
    if (dimensions !== 2) return sizes;
    if (allBodies(kernel).some(marches)) return [[8, 16, 1], sizes[1]];
    if (isTransposed(kernel)) return [[8, 32, 1], sizes[1]];
    const wide = loadsOf(kernel.body).filter(({ expr }) => expr.kind === 'load' && layoutOf(expr.type).size >= 12);
    return weightOf(wide) > 4 ? [[64, 4, 1], sizes[1]] : sizes;
  }
  // Threads that are close in both directions tend to leave a loop together.
  const mayDiverge = !loadsOf(kernel.body).some(({ weight }) => weight > 1);
  const width = mayDiverge || isTransposed(kernel) || walksRows(kernel) ? 8 : dimensions === 2 ? 32 : 16;
  return [dimensions === 1 && !mayDiverge && onlySearches(kernel.body) ? 256 : 128, 64].map((count) =>
    dimensions === 1 ? [count, 1, 1] : [width, count / width, 1],
  );
}

interface Load {
  readonly expr: Expr;
  readonly weight: number;
}

/** From buffers, images and shared memory. */
function loadsOf(block: Block): Load[] {
  const loads: Load[] = [];
  const isLoad = (expr: Expr): boolean =>
    isMemoryLoad(expr) || (expr.kind === 'load' && expr.place.root.space === 'shared');
  walkWeighted(block, (statement, weight) => {
    for (const root of expressionsOf(statement)) walkExpr(root, (expr) => isLoad(expr) && loads.push({ expr, weight }));
  });
  return loads;
}

const weightOf = (loads: readonly Load[]): number => loads.reduce((sum, { weight }) => sum + weight, 0);

/** Whether the kernel is light on arithmetic and on registers, and is not held up by atomics. */
function waitsForLoads(kernel: Kernel): boolean {
  let [writes, atomics, localBytes] = [0, 0, 0];
  walkWeighted(kernel.body, (statement, weight) => {
    if (statement.kind === 'atomic') atomics += weight;
    else if (statement.kind === 'imageStore' || (statement.kind === 'store' && statement.place.root.space !== 'local'))
      writes += weight;
    else if (statement.kind === 'var' && statement.variable.type.kind === 'array')
      localBytes +=
        typical(kernel, lengthFormula(statement.variable.type)) * strideOf(layoutOf(statement.variable.type.element));
  });
  const accesses = Math.max(2, weightOf(loadsOf(kernel.body)) + writes + atomics);
  return (
    atomics <= MOST_ATOMICS && localBytes <= MOST_LOCAL_BYTES && workOf(kernel.body) <= MOST_WORK_AN_ACCESS * accesses
  );
}

/** Where a `Const` gives a side, the runtime passes over a variant that cannot divide it. */
export const divided = (side: Side, by: number): Side =>
  typeof side === 'number' ? side / by : by === 1 ? side : binary('/', side, int(by));

/** Wide or many loads keep enough bytes in flight with fewer threads, and in a loop they soon fill the registers. */
function sideForLoads(loads: readonly Load[], body: Block, isRow: boolean): number {
  const sizes = loads.map(({ expr }) => (expr.kind === 'load' ? layoutOf(expr.type).size : 4));
  const widest = Math.max(4, ...sizes);
  const bytes = sizes.reduce((sum, size, k) => sum + size * loads[k].weight, 0);
  const mapsTexels =
    loads.length === 1 && loads[0].weight === 1 && loads[0].expr.kind === 'imageLoad' && !loads[0].expr.sampling;
  const atomics = collect(body, (each) => each.kind === 'atomic' && each).size;
  const hasEnough = scatters(body) || atomics > 2 || mapsTexels || (widest > 4 ? bytes >= 16 : isRow && bytes > 8);
  const storesWide = (each: Statement): boolean =>
    each.kind === 'store' && each.place.root.space === 'buffer' && layoutOf(each.place.type).size >= 16;
  const movesMore = loads.length > 1 || someStatement(body, storesWide);
  const room = someStatement(body, isLoop) || (widest >= 16 && movesMore) ? 16 : 32;
  return largestThatFits(hasEnough ? [2] : [TILE_SIDE, 2], widest, room);
}

/** The tile that saves the most loads, or else the one that keeps enough in flight. */
function tileOf(kernel: Kernel, body: Block): Triple {
  const dependence = new ThreadDependence(body, 0);
  const causesOf = ({ expr }: Load): Causes => dependence.of(expr);
  const loads = loadsOf(body);
  const own = loads.filter((load) => causesOf(load) & ALL_AXES);
  const declared = kernel.wholeWorkgroups
    ? kernel.workgroupSize!.map((side) => typical(kernel, formulaOf(side)))
    : undefined;
  // Later axes first: along x, a tile's threads cannot be neighbours.
  const axes = [2, 1, 0].filter((k) => (declared ? declared[k] > 1 : k < dimensionsOf(kernel)));
  const isRepeatedAlong = (k: number, among: readonly Load[]): boolean =>
    3 * weightOf(among.filter((load) => load.weight > 1 && !(causesOf(load) & (1 << k)))) >=
    Math.max(1, weightOf(among));
  const reused = axes.filter((k) => isRepeatedAlong(k, own)).slice(0, declared ? 1 : 2);

  // A thread that walks a stretch of its own relies on the cache, which more threads at once would overflow.
  if (reused.length === 0 && axes.length === 1 && walksRows(kernel, body)) return [1, 1, 1];

  const sharesLoads = reused.length > 0 || isRepeatedAlong(axes[0], loads);
  let side = sharesLoads ? TILE_SIDE : sideForLoads(own, body, !declared && axes.length === 1);
  // A launch is often thin along z.
  const chosen = reused.length > 0 ? reused : axes.slice(axes[0] === 2 && axes.length > 1 ? 1 : 0).slice(0, 1);
  const invocations = declared?.reduce((a, b) => a * b) ?? Infinity;
  while (declared && side > 1 && (declared[chosen[0]] % side !== 0 || invocations < side * FEWEST_INVOCATIONS))
    side /= 2;
  const along = (k: number): number => (chosen.includes(k) ? side : 1);
  return [along(0), along(1), along(2)];
}

/** Arithmetic on a number or two, as in `a[i] + b[i]`. */
export const isTiny = (kernel: Kernel): boolean => inlinedSize(kernel.body) <= LARGEST_TINY;

/** A workgroup of one thread is for a little bookkeeping, which needs no second shader. */
export const isSerial = ({ workgroupSize }: Kernel): boolean => workgroupSize?.every((side) => side === 1) ?? false;

function suitsTile(kernel: Kernel, body: Block, tile: Triple): boolean {
  const dependence = new ThreadDependence(body, axesOfTile(tile));
  if (axesOfTile(tile) === 0 || !canInterleave(body, dependence)) return false;

  // A chase waits for the cache, however many threads it has.
  if (!kernel.wholeWorkgroups && someStatement(body, chases)) return false;
  // Threads that run one after another gain nothing, and those in a long loop keep their neighbours waiting.
  const runsApart = (statement: Statement): boolean =>
    (statement.kind === 'if' || statement.kind === 'loop') && dependence.modeOf(statement) === 'apart';
  if (someStatement(body, (statement) => runsApart(statement) && someStatement([statement], isLoop))) return false;
  // To mask each visit to a neighbour adds more work than threads save by sharing it.
  const masks = (statement: Statement): boolean => statement.kind === 'if' && dependence.modeOf(statement) === 'masked';
  const visitsNeighbours = (statement: Statement): boolean =>
    statement.kind === 'loop' && someStatement(statement.body, masks);
  if (!kernel.wholeWorkgroups && !isLongRunning(kernel) && someStatement(body, visitsNeighbours)) return false;
  // A loop that ends at a different time for each thread gains more from batches, unless its barriers get far cheaper.
  const endsApart = (statement: Statement): boolean =>
    statement.kind === 'loop' && dependence.modeOf(statement) === 'masked';
  const shrinksWorkgroup = kernel.wholeWorkgroups && Math.max(...tile) >= TILE_SIDE;
  return shrinksWorkgroup || !someStatement(body, endsApart);
}

/** To find the last thread costs as much as two masks, and a stencil's threads must stay neighbours to share loads. */
const prefersRepeats = (kernel: Kernel, body: Block, tile: Triple): boolean =>
  !isLongRunning(kernel) && (dimensionsOf(kernel) === 1 ? tile[0] >= TILE_SIDE : weightOf(loadsOf(body)) <= 2);

/** How to coarsen the kernel for a large launch, if that pays. */
export function coarseningOf(kernel: Kernel): Coarsening | undefined {
  if (isSerial(kernel) || inlinedSize(kernel.body) > LARGEST_COARSENED || !waitsForLoads(kernel)) return undefined;
  const body = structuredBody(kernel);
  const tile = tileOf(kernel, body);
  if (!suitsTile(kernel, body, tile)) return undefined;
  const [x, y, z] = kernel.workgroupSize ?? invocationsOf(kernel);
  return {
    tile,
    prefersRepeats: prefersRepeats(kernel, body, tile),
    isSpread: kernel.wholeWorkgroups || isTransposed(kernel),
    workgroupSize: kernel.wholeWorkgroups ? [divided(x, tile[0]), divided(y, tile[1]), divided(z, tile[2])] : [x, y, z],
  };
}

/** For a large launch that is not coarsened. Threads in a row mostly gather near each other, and a workgroup shares a cache. */
export function largeWorkgroupOf(kernel: Kernel): Triple | undefined {
  if (kernel.workgroupSize || kernel.wholeWorkgroups || dimensionsOf(kernel) !== 1 || !isLongRunning(kernel))
    return undefined;
  // So many threads leave each few registers.
  if (inlinedSize(kernel.body) > LARGEST_IN_LARGE_WORKGROUP) return undefined;
  const body = structuredBody(kernel);
  const [isLoaded, dependence] = [loadedIndices(body), new ThreadDependence(body, ALL_AXES)];
  const gathersVector = ({ expr, weight }: Load): boolean =>
    weight > 1 && layoutOf(expr.type).size >= 12 && operandsOf(expr).some(isLoaded) && dependence.differs(expr);
  return loadsOf(body).some(gathersVector) ? [1024, 1, 1] : undefined;
}

/** For still larger launches: two columns too, if much of a thread's work is the same all along its row. */
export function widerCoarseningOf(kernel: Kernel, coarsening: Coarsening): Coarsening | undefined {
  if (kernel.workgroupSize || dimensionsOf(kernel) !== 2 || axesOfTile(coarsening.tile) !== 2) return undefined;
  // So many copies of a loop take several times as long to compile.
  if (allBodies(kernel).some((body) => someStatement(body, isLoop))) return undefined;
  const body = structuredBody(kernel);
  const tile: Triple = [2, TILE_SIDE, 1];
  const pays = partOfRows(body) >= LEAST_PART_OF_ROWS && suitsTile(kernel, body, tile);
  return pays ? { ...coarsening, tile } : undefined;
}

/** A launch that runs so many groups an invocation has this many threads for each. */
export const FEWEST_FOR_GROUPS = 2 ** 19;

/** How many groups of threads that share a word an invocation runs, in a large launch. */
export function groupsAnInvocation(kernel: Kernel, threads: number): number {
  if (hasLongLoop(kernel.body) || !waitsForLoads(kernel)) return 1;
  // A row may be short.
  const counts = dimensionsOf(kernel) === 1 ? [8, 4, 2] : [4, 2];
  return largestThatFits(counts, threads * inlinedSize(kernel.body), LARGEST_COARSENED);
}

function invocationsOf(kernel: Kernel): Triple {
  if (dimensionsOf(kernel) === 1) return [256, 1, 1];
  return isTransposed(kernel) ? [4, 16, 1] : walksRows(kernel) ? [8, 16, 1] : [32, 4, 1];
}
