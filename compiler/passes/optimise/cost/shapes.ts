// Which workgroups and tiles of threads pay.
import type { Triple } from '../../../../runtime/core/format.js';
import { defaultWorkgroupSizes, dimensionsOf } from '../../../analysis/workgroup.js';
import { int } from '../../../ir/arithmetic.js';
import { binary } from '../../../ir/build.js';
import { formulaOf, lengthFormula, typical } from '../../../ir/formulas.js';
import type { Block, Kernel, Statement, Side, Sides } from '../../../ir/nodes.js';
import {
  allBodies,
  blocksOf,
  collect,
  expressionsOf,
  isLoop,
  jumpsOutOf,
  operandsOf,
  someStatement,
  walkExpr,
} from '../../../ir/walk.js';
import { layoutOf, strideOf } from '../../../memory/layout.js';
import { axesOfTile, canInterleave, structuredBody } from '../coarsen.js';
import { countingOf, hasLongLoop, staysLoop } from '../loops.js';
import { ALL_AXES, hasLoads, readsMemory, ThreadDependence, type Causes } from '../thread-dependence.js';
import type { Coarsening } from '../tile-ids.js';
import { loadedIndices, scatters, chases, isTransposed, walksRows } from './accesses.js';
import { TILE_SIDE } from './loops.js';
import {
  isLongRunning,
  walkWeighted,
  workOf,
  instructionsOfOperation,
  inlinedSize,
  largestThatFits,
  type Load,
  loadsOf,
  weightOf,
  isSerial,
} from './work.js';

/** With more than this for each load or store, a kernel is busy with arithmetic and not waiting for memory. */
const MOST_WORK_AN_ACCESS = 200;
const LARGEST_COARSENED = 700;
/** Of a thread's local arrays, which must stay in registers. */
const MOST_LOCAL_BYTES = 64;
const LARGEST_IN_LARGE_WORKGROUP = 200;
const MOST_ATOMICS = 4;
const LEAST_PART_OF_ROWS = 0.4;
const FEWEST_MARCHED = 16;
/** Left in a workgroup of a declared size, once each runs several of its threads. */
export const FEWEST_INVOCATIONS = 64;

/** A smaller launch needs all its threads apart to fill a large GPU. */
export function fewestThreadsFor(kernel: Kernel, coarsening: Coarsening | undefined): number {
  if (coarsening && coarsening.tile.filter((side) => side > 1).length > 1) return 2 ** 20;
  return isLongRunning(kernel) && !kernel.wholeWorkgroups ? 2 ** 19 : 2 ** 18;
}

/** Below this many threads, it gets the smaller of its workgroups. */
export const FEW_THREADS = 2 ** 16;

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
  const room = someStatement(body, staysLoop) || (widest >= 16 && movesMore) ? 16 : 32;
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

function suitsTile(kernel: Kernel, body: Block, tile: Triple): boolean {
  const dependence = new ThreadDependence(body, axesOfTile(tile));
  if (axesOfTile(tile) === 0 || !canInterleave(body, dependence)) return false;

  // A chase waits for the cache, however many threads it has.
  if (!kernel.wholeWorkgroups && someStatement(body, chases)) return false;
  // Threads that run one after another gain nothing, and those in a long loop keep their neighbours waiting.
  const runsApart = (statement: Statement): boolean =>
    (statement.kind === 'if' || statement.kind === 'loop') && dependence.modeOf(statement) === 'apart';
  if (someStatement(body, (statement) => runsApart(statement) && someStatement([statement], staysLoop))) return false;
  // To mask each visit to a neighbour adds more work than threads save by sharing it.
  const masks = (statement: Statement): boolean => statement.kind === 'if' && dependence.modeOf(statement) === 'masked';
  const visitsNeighbours = (statement: Statement): boolean =>
    staysLoop(statement) && someStatement(blocksOf(statement).flat(), masks);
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
