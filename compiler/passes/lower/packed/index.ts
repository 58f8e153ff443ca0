// Keeps numbers of 8 and 16 bits in words. Afterwards no memory has a narrow integer, and no uniform has an f16.
import { AffineAnalysis } from '../../../analysis/affine.js';
import { dimensionsOf } from '../../../analysis/workgroup.js';
import { int } from '../../../ir/arithmetic.js';
import { startOf } from '../../../ir/build.js';
import { Emitter, lowerLazily } from '../../../ir/emitter.js';
import { areFixed } from '../../../ir/formulas.js';
import type { Expr, Kernel, Variable } from '../../../ir/nodes.js';
import { collect, findInKernel } from '../../../ir/walk.js';
import { offsetOf } from '../../../memory/layout.js';
import { holdsNarrow } from '../../../memory/narrow.js';
import { holdsSmall, isAllSmall } from '../../../memory/packed.js';
import { groupsAnInvocation } from '../../optimise/cost/shapes.js';
import { hasLongLoop } from '../../optimise/loops.js';
import { findOwnElement } from '../../optimise/own-elements.js';
import type { Ask } from '../../optimise/specialise.js';
import type { Pass } from '../../run.js';
import { guardBounds } from '../bounds.js';
import { emulateHalves, keepRoundings } from '../halves.js';
import { toOwnWords } from './digits.js';
import { flatten, type Flat } from './flatten.js';
import { findGrouping, groupThreads, STAGED_BYTES, type Grouped, type Grouping } from './groups.js';
import { withFlushes } from './held-word.js';
import { joinLoads } from './join-loads.js';
import { storesInLoop } from './neighbours.js';
import { ownBlocks, splitBuffers, type OwnBlock } from './own-blocks.js';
import { findRows } from './rows.js';
import { tightShared, withRoomyShared } from './shared.js';
import { findSharings, type Sharing, type Sharings } from './sharing.js';
import { extractKey, TABLE_WORDS, tabulate } from './tables.js';
import { PackedVariable } from './variable.js';
import type { FieldStores } from './words.js';

export interface Packing {
  /** Otherwise no f16 is left at all. */
  readonly hasHalves?: boolean;
  readonly forWebgl2?: boolean;
  /** Every buffer starts with its binding. */
  readonly startsAtZero?: boolean;
  readonly optimize?: boolean;
  /** Its pass, if it has one, has run. */
  readonly sharing?: Sharing;
  /** For a shader that only usual runs get. */
  readonly ask?: Ask;
}

/** Whether a shader sees the variable as words. */
const isPacked = ({ type, space }: Variable, hasHalves = false): boolean =>
  hasHalves && space !== 'uniform' ? holdsNarrow(type) : holdsSmall(type);

export function packMemory(packing: Packing = {}): Pass {
  const { hasHalves, forWebgl2, sharing, optimize, ask } = packing;
  const grouping = sharing?.grouping;
  return function packMemory(source: Kernel): Kernel {
    const tight = forWebgl2 ? [] : tightShared(source, hasHalves);
    const variables = [...source.parameters, ...tight].filter((variable) => isPacked(variable, hasHalves));
    let kernel = withRoomyShared(source, tight);
    if (variables.length > 0) {
      if (optimize && !grouping) kernel = { ...kernel, body: joinLoads(kernel, variables) };
      const grouped = grouping && groupWithTables(kernel, grouping, variables, ask);
      // A vertex sees memory as it was before any thread ran, so threads that repeat each other do no harm.
      const ownsWords = (buffer: Variable): boolean =>
        buffer.space === 'buffer' && offsetOf(buffer.type, 1) % 4 === 0 && !!findOwnElement(source, buffer);
      const exclusive = forWebgl2 ? variables.filter(ownsWords) : [...(grouped?.exclusive ?? [])];
      if (ask && sharing) exclusive.push(...confirmedBy(ask, sharing, exclusive, grouped?.neighbours));
      kernel = grouped?.kernel ?? kernel;
      const held = variables.filter(
        (each) => !forWebgl2 && !grouped?.stored.includes(each) && storesOften(kernel, each),
      );
      kernel = inWords(guardBounds({ lazySelect: false })(kernel), variables, { exclusive, held }, packing);
    }
    return hasHalves ? keepRoundings(kernel) : emulateHalves(kernel);
  };
}

function groupWithTables(source: Kernel, grouping: Grouping, packed: readonly Variable[], ask?: Ask): Grouped {
  if (grouping.groups === 1 || !hasRoomForTables(source)) return groupThreads(source, grouping, packed, ask);
  // Only the shaders inside a compiled kernel get `dot4U8Packed` where a browser lacks it.
  const { kernel, prologue } = tabulate(source, !!ask);
  const extract = ask && kernel !== source ? extractKey : undefined;
  const grouped = groupThreads(kernel, { ...grouping, extract }, packed, ask);
  return { ...grouped, kernel: { ...grouped.kernel, body: [...prologue, ...grouped.kernel.body] } };
}

const hasRoomForTables = ({ workgroupSize }: Kernel): boolean =>
  (workgroupSize as readonly number[]).reduce((a, b) => a * b) >= TABLE_WORDS;

/** How many groups of so many threads an invocation runs, in a large launch. Needs a workgroup size. */
export function groupsFor(source: Kernel, threads: number, hasRows = false): number {
  const kernel = hasRoomForTables(source) ? tabulate(source).kernel : source;
  // What follows from a column is worked out once, so the size of a thread's code overstates its work.
  if (hasRows) return groupsAnInvocation(kernel, threads / 4);
  const blocks = ownBlocks(kernel.body, new AffineAnalysis(kernel));
  // A look-up is fewer instructions than its spelling suggests, and so is plain arithmetic on registers.
  const isPlain = (expr: Expr): boolean =>
    expr.kind === 'load'
      ? expr.place.root.space !== 'buffer' || blocks.some(({ buffer }) => buffer === expr.place.root)
      : expr.kind !== 'call' && !(expr.kind === 'binary' && expr.operator === '/');
  const usual = groupsAnInvocation(kernel, threads);
  const isLight = kernel !== source || (usual === 4 && findInKernel(kernel, (expr) => !isPlain(expr)).length === 0);
  const most = isLight ? groupsAnInvocation(kernel, threads / 2) : usual;
  const bytesOf = ({ step, stride }: OwnBlock): number => threads * Math.abs(step) * stride;
  // The words of a wide group lie between those of its neighbours, and more of them at once crowd the cache.
  if (blocks.some((block) => bytesOf(block) > STAGED_BYTES)) return Math.min(most, 2);
  // More would not fit the shared memory that they are stored by way of.
  return blocks.some((block) => block.isWritten && bytesOf(block) === STAGED_BYTES) ? Math.min(most, 4) : most;
}

/** Whether its groups would look up answers. Then few instructions are to spare for finding where their words start. */
export const hasTables = (kernel: Kernel): boolean => !kernel.wholeWorkgroups && tabulate(kernel).kernel !== kernel;

/** The invocations that every device allows a workgroup. With fewer, a map takes too long to start them all. */
export const FEWEST_IN_A_ROW = 128;

/** The kernel as one row of threads that each own their elements, if it is such a map and gains by that. */
export function flatMapOf(
  kernel: Kernel,
  hasHalves?: boolean,
): (Flat & Pick<Grouping, 'threads' | 'rows'>) | undefined {
  const packed = kernel.parameters.filter((variable) => isPacked(variable, hasHalves));
  const [lead] = splitBuffers(kernel.body, packed);
  const flat = lead && flatten(kernel, lead, hasTables(kernel));
  const grouping = flat && findGrouping(flat.kernel, packed);
  if (!grouping) return undefined;
  const [side = FEWEST_IN_A_ROW] = kernel.workgroupSize ?? [];
  const rows = findRows(flat.kernel);
  const isOneRow = !rows && !flat.hadLoops && dimensionsOf(kernel) === 1 && !!findGrouping(kernel, packed);
  return isOneRow && Number(side) >= FEWEST_IN_A_ROW ? undefined : { ...flat, threads: grouping.threads, rows };
}

/** Undefined if no store splits a word. Needs a workgroup size. */
export const sharingsOf = (kernel: Kernel, hasHalves?: boolean): Sharings | undefined =>
  findSharings(
    kernel,
    kernel.parameters.filter((variable) => isPacked(variable, hasHalves)),
  );

/** The buffers whose lengths groups of threads test for themselves, so that a run may overshoot them at no cost. */
export function testedByGroups(kernel: Kernel): Variable[] {
  const packed = kernel.parameters.filter((variable) => isPacked(variable, true));
  if (hasLongLoop(kernel.body) || findGrouping(kernel, packed)?.axis !== 0) return [];
  return ownBlocks(kernel.body, new AffineAnalysis(kernel)).map(({ buffer }) => buffer);
}

/** For a host that starts an invocation for each thread, and has one shader. Those that are left over end at once. */
export function packMemoryInGroups(kernel: Kernel): Kernel {
  const sharing = areFixed(kernel.workgroupSize!) ? sharingsOf(kernel)?.small : undefined;
  return packMemory({ sharing })(sharing?.neighbours?.pass()(kernel) ?? kernel);
}

/** The further buffers whose words each have one writer, in the runs that the host is asked for. */
function confirmedBy(ask: Ask, { indices, neighbours }: Sharing, known: readonly Variable[], inGroup = 1): Variable[] {
  return indices.flatMap((each) => {
    const together = neighbours?.buffers.includes(each.buffer) ? neighbours.threads : inGroup;
    const tests = !known.includes(each.buffer) && toOwnWords(each, together);
    return tests && ask(tests) ? each.buffer : [];
  });
}

/** Whether an invocation may store to several parts of one word. */
function storesOften({ body }: Kernel, variable: Variable): boolean {
  const stores = collect(body, (each) => each.kind === 'store' && each.place.root === variable && each);
  return stores.size > 1 || storesInLoop(body, [variable]);
}

/** `exclusive`: the buffers in which no two invocations store to one word. `held`: those whose stores wait in a register. */
function inWords(
  kernel: Kernel,
  variables: readonly Variable[],
  { exclusive, held }: Record<'exclusive' | 'held', readonly Variable[]>,
  { forWebgl2, startsAtZero }: Packing,
): Kernel {
  const start = (buffer: Variable): Expr => (startsAtZero ? int(0) : startOf(buffer));
  const pack = (variable: Variable, stores: FieldStores): [Variable, PackedVariable] => {
    const { type, space } = variable;
    // WebGL2 captures only whole elements.
    const isOneRun = space === 'buffer' && isAllSmall(type) && !(forWebgl2 && offsetOf(type, 1) % 4 === 0);
    return [variable, new PackedVariable(variable, stores, isOneRun ? start : undefined)];
  };
  const plain = new Map(variables.map((variable) => pack(variable, 'plain')));
  const lowered = lowerAccesses(kernel, plain, startsAtZero);
  // Only the attempt shows which words threads share.
  const split = variables.filter((variable) => plain.get(variable)!.splitsWords);
  if (split.length === 0) return lowered;
  const out = new Emitter(kernel.span);
  const again = split.map((variable) => {
    const entry = pack(variable, exclusive.includes(variable) ? 'plain' : forWebgl2 ? 'scatter' : 'exchange');
    if (held.includes(variable)) entry[1].holdWords(out);
    return entry;
  });
  const result = lowerAccesses(kernel, new Map([...plain, ...again]), startsAtZero);
  const words = again.flatMap(([, each]) => each.held ?? []);
  return { ...result, body: [...out.statements, ...withFlushes(result.body, words, out)] };
}

function lowerAccesses(kernel: Kernel, packed: ReadonlyMap<Variable, PackedVariable>, startsAtZero?: boolean): Kernel {
  const storedOf = (variable: Variable): Variable => packed.get(variable)?.stored ?? variable;
  const body = lowerLazily(
    kernel.body,
    (expr, out) => {
      if (expr.kind === 'length')
        return expr.isStart && startsAtZero ? int(0) : { ...expr, buffer: storedOf(expr.buffer) };
      const variable = expr.kind === 'load' && packed.get(expr.place.root);
      return variable ? variable.load(out.temporaryIndices(expr.place), out) : expr;
    },
    (statement, out) => {
      const variable = 'place' in statement && packed.get(statement.place.root);
      if (!variable) return statement;
      if (statement.kind === 'store') variable.store(out.temporaryIndices(statement.place), statement.value, out);
      else if (statement.kind === 'atomic') variable.atomic(statement, out);
      else return { ...statement, place: variable.locate(statement.place).place };
      return [];
    },
  );
  return { ...kernel, parameters: kernel.parameters.map(storedOf), shared: kernel.shared.map(storedOf), body };
}
