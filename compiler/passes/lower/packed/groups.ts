// Where each thread stores its own bytes, one invocation runs the group of threads whose bytes make up whole words.
// It keeps their elements in registers and stores each word once, so it needs no atomic update.
import { AffineAnalysis } from '../../../analysis/affine.js';
import { FLAT_ROW } from '../../../analysis/host-terms.js';
import { Ownership } from '../../../analysis/ownership.js';
import { int, isLiteral, plus, times } from '../../../ir/arithmetic.js';
import { allOf, along, AXES, binary, builtin, convert, isInside, read, select, unary } from '../../../ir/build.js';
import { Emitter } from '../../../ir/emitter.js';
import { areFixed } from '../../../ir/formulas.js';
import type { Block, Expr, Kernel, Statement, Variable } from '../../../ir/nodes.js';
import { assign, countedLoop, untilReturn, when } from '../../../ir/statements.js';
import { arrayType, I32, U32 } from '../../../ir/types.js';
import { someStatement } from '../../../ir/walk.js';
import { shifted, uint } from '../../../memory/bit-fields.js';
import { isAllSmall } from '../../../memory/packed.js';
import { structuredBody } from '../../optimise/coarsen.js';
import type { Ask, Inequality } from '../../optimise/specialise.js';
import { extreme } from '../../optimise/tile-ids.js';
import { placeInBands, quotientOf } from './bands.js';
import { fillsWords, magnitude } from './digits.js';
import { ownBlocks, pitchOf, splitBuffers, type OwnBlock } from './own-blocks.js';
import { Rows, type RowShape } from './rows.js';
import { swapAxes, withAxesSwapped } from './swap-axes.js';
import {
  asThread,
  cannotWrap,
  repeated,
  threadsOf,
  WholeGroups,
  type GroupShape,
  type Id,
  type Walk,
} from './whole-groups.js';

export interface Grouping extends GroupShape {
  /** Along which a group's threads lie. It is y for a store such as `out[x * height + y]`. */
  readonly axis: 0 | 1;
  /** For each invocation. They lie a workgroup apart. */
  readonly groups: number;
  /** Of the threads along x, if the kernel is a flat map: see flatten.ts. Its workgroups come in rows of `FLAT_ROW`. */
  readonly count?: Expr;
  /** Of a flat map that divides its id. Its groups then lie rows apart. */
  readonly rows?: RowShape;
}

/** Stored as they lie, so long a group takes several stores, which each write a part of the same memory. */
export const STAGED_BYTES = 8;
/** What every device has, less the tables. */
const ROOM_TO_STAGE = 15 * 1024;

/** One group an invocation, if the kernel has use for groups. `packed` are the variables that its shader sees as words. */
export function findGrouping(kernel: Kernel, packed: readonly Variable[]): Grouping | undefined {
  if (kernel.workgroupSize && !areFixed(kernel.workgroupSize)) return undefined;
  if (kernel.wholeWorkgroups || !packed.some(({ space }) => space === 'buffer')) return undefined;
  for (const axis of [0, 1] as const) {
    const threads = threadsInGroup(axis === 0 ? kernel : withAxesSwapped(kernel), packed);
    if (threads) return { threads, axis, groups: 1 };
  }
  return undefined;
}

function threadsInGroup(kernel: Kernel, packed: readonly Variable[]): number | undefined {
  const split = splitBuffers(kernel.body, packed);
  const owned = ownBlocks(kernel.body, new AffineAnalysis(kernel)).filter(({ buffer }) => split.includes(buffer));
  return owned.length > 0 ? Math.max(...owned.map(threadsOf)) : undefined;
}

/** The threads along the axis that a workgroup is sure to cover. A subarray's first word may have room for just one. */
export const coveredByGroups = ({ threads, groups }: Grouping, invocations: number): number =>
  invocations * groups * threads - (threads - 1);

export interface Grouped {
  /** It has places that only `PackedVariable` knows. */
  readonly kernel: Kernel;
  /** The buffers whose words whole groups store from registers. */
  readonly stored: readonly Variable[];
  /** Those in which no two invocations store to one word: in any run, or in those that the host is asked for. */
  readonly exclusive: readonly Variable[];
  /** One invocation runs the threads along x whose ids have the same quotient by this. */
  readonly neighbours: number;
}

/** Needs a workgroup size. */
export function groupThreads(kernel: Kernel, grouping: Grouping, packed: readonly Variable[], ask?: Ask): Grouped {
  if (grouping.axis === 1) {
    const askSwapped: Ask | undefined =
      ask && ((all) => ask(all.map(([small, large]) => [swapAxes(small), swapAxes(large)])));
    const grouped = groupThreads(withAxesSwapped(kernel), { ...grouping, axis: 0 }, packed, askSwapped);
    return { ...grouped, kernel: withAxesSwapped(grouped.kernel), neighbours: 1 };
  }
  const groups = new Groups(kernel, grouping, packed, ask);
  return {
    kernel: {
      ...kernel,
      wholeWorkgroups: true,
      shared: [...kernel.shared, ...groups.stages.values()],
      body: groups.code(),
    },
    stored: groups.stored.map(({ buffer }) => buffer),
    exclusive: groups.exclusive.map(({ buffer }) => buffer),
    neighbours: groups.lead ? 1 : grouping.threads,
  };
}

class Groups {
  readonly exclusive: OwnBlock[];
  private readonly out: Emitter;
  private readonly whole: WholeGroups;
  /** The blocks of packed buffers that are stored to. Groups start where the words of `lead` do. */
  readonly stored: OwnBlock[];
  readonly lead?: OwnBlock;
  /** Threads that differ only on further axes would all do the same, so one does it. */
  private readonly axes: number;
  /** How many threads apart the rows of `lead` lie, if one invocation runs all the rows that meet in a word. */
  private readonly pitch?: Expr;
  /** In threads, from one of an invocation's groups to the next. */
  private readonly gap: number;
  /** Those whose groups may be whole but for where they start, as RGBA bytes are after a header of 54. */
  private readonly straddling: OwnBlock[];
  /** The shared memory by way of which those are stored, and `lead` if its groups have `STAGED_BYTES` or more. */
  readonly stages: ReadonlyMap<OwnBlock, Variable>;

  constructor(
    private readonly kernel: Kernel,
    private readonly grouping: Grouping,
    private readonly packed: readonly Variable[],
    ask?: Ask,
  ) {
    this.out = new Emitter(kernel.span);
    this.gap = (kernel.workgroupSize![0] as number) * grouping.threads;
    this.whole = new WholeGroups({ ...kernel, body: structuredBody(kernel) }, grouping, packed, AXES);
    this.stored = this.whole.stored;
    this.lead = this.stored.find((block) => threadsOf(block) === grouping.threads);
    const ownership = new Ownership(kernel);
    const counts = someStatement(kernel.body, ({ kind }) => kind === 'atomic');
    this.axes = [1, 2].find((axes) => !counts && ownership.seesOnly(axes)) ?? 3;

    const { lead, stored } = this;
    const meetsWords = (block: OwnBlock): boolean => this.meetsWords(block);
    const pitch = this.axes === 2 && lead && meetsWords(lead) ? pitchOf(lead) : undefined;
    const always = this.axes === 1 ? stored.filter(meetsWords) : pitch ? [lead!] : [];
    const isAligned = always.length < stored.length && !!ask?.(stored.flatMap((block) => this.toKeepApart(block)));
    this.exclusive = isAligned ? stored : always;
    this.pitch = isAligned ? undefined : pitch;
    this.straddling = stored.filter((block) => !this.exclusive.includes(block) && !meetsWords(block));

    this.stages = this.findStages();
  }

  private findStages(): Map<OwnBlock, Variable> {
    const { axes, grouping, kernel, lead, stored, straddling } = this;
    const [invocations, rows, slices] = kernel.workgroupSize as readonly number[];
    // The first and the last row must speak for those between, and groups must start at the same thread in each.
    const suitsRows = grouping.threads === 1 && straddling.length === stored.length && this.whole.guards.length === 0;
    const fits = axes === 1 ? rows === 1 : axes === 2 && suitsRows;
    const stages = new Map<OwnBlock, Variable>();
    if (!fits || slices > 1 || grouping.rows || grouping.groups === 1) return stages;
    let room = ROOM_TO_STAGE / 4;
    for (const block of new Set([...(lead ? [lead] : []), ...straddling])) {
      const straddles = straddling.includes(block);
      const bytes = block.step > 0 && isAllSmall(block.buffer.type) ? this.bytesOf(block) : 0;
      const words = (rows * invocations * grouping.groups * bytes) / 4 + Number(straddles);
      if (bytes < (straddles ? 4 : STAGED_BYTES) || words > room) continue;
      const name = `${block.buffer.name}_stage`;
      stages.set(block, { name, type: arrayType(U32, words), space: 'shared', span: kernel.span });
      room -= words;
    }
    return stages;
  }

  code(): Block {
    const { out, kernel, gap, stages, straddling, whole } = this;
    const { threads, groups, count, rows } = this.grouping;
    const { span } = kernel;
    const workgroup = plus(times(along('workgroupId', 1), count ? FLAT_ROW : 0), along('workgroupId', 0));
    const opening = times(
      groups > 1 && !rows && this.axes === 1 ? this.lastFirst(workgroup) : workgroup,
      (gap / threads) * (rows ? 1 : groups),
    );
    const tiled = plus(opening, along('localId', 0));
    if (rows) return this.inRows(tiled, rows);
    const group = out.temporary('group', groups > 1 || count ? tiled : along('globalId', 0));
    if (stages.size === 0) out.emit(this.leaveIfSpare(group));
    const first = out.temporary('first', this.firstThread(group));
    const walk = this.walkFrom(first, groups);
    const inParts = groups > 1 ? this.groupByGroup(first, int(groups), walk.gap) : this.inPart(first);
    const inWords = (otherwise: Block): Block => [when(this.isWhole(walk), whole.run(walk), span, otherwise)];
    // In one row, a stage leaves only the last workgroup.
    const across =
      straddling.length > 0 && (stages.size === 0 || this.axes > 1)
        ? [when(this.isWhole(walk, threads, straddling), whole.run(walk, { straddling }), span, inParts)]
        : inParts;
    if (stages.size === 0) return [...out.statements, ...inWords(across)];
    const isAlwaysStaged = this.axes === 1 && [...stages.keys()].some((block) => this.bytesOf(block) >= STAGED_BYTES);
    const test = this.isStaged(opening, isAlwaysStaged);
    const otherwise = [this.leaveIfSpare(group), ...(isAlwaysStaged ? across : inWords(across))];
    return [...out.statements, when(test, whole.run(walk, { straddling, stages }), span, otherwise)];
  }

  /** A barrier needs the whole workgroup to decide as one. `opening` is its first group. */
  private isStaged(opening: Expr, evenIfAligned: boolean): Expr {
    const { out, gap, straddling } = this;
    const x = out.temporary('opening', this.firstThread(opening));
    const height = this.kernel.workgroupSize![1] as number;
    const top = times(along('workgroupId', 1), height);
    const rows = height > 1 ? [top, plus(top, height - 1)] : [top];
    const areAligned = straddling.map((block) => this.startsWithWord(block, x, top));
    return allOf([
      this.isInLaunch(opening, 'workgroupId'),
      ...rows
        .slice(1)
        .flatMap((y) => [binary('<', y, this.countOf(1)), ...this.whole.blocks.flatMap(({ row }) => cannotWrap(row))]),
      ...rows.map((y) => this.isWhole(this.walkFrom(x, this.grouping.groups, y), gap, straddling)),
      ...(evenIfAligned ? [] : [unary('!', allOf(areAligned))]),
    ]);
  }

  private bytesOf(block: OwnBlock): number {
    return this.whole.spanOf(block) * block.stride;
  }

  private startsWithWord(block: OwnBlock, first: Expr, y?: Expr): Expr {
    return binary('==', binary('&', this.whole.byteOf(block, idAt(first, y)), int(3)), int(0));
  }

  /** Two bytes for each thread, from an odd address on, never start with a word. */
  private meetsWords(block: OwnBlock): boolean {
    return block.stride % 4 === 0 || (block === this.lead && (block.stride * this.grouping.threads) % 4 === 0);
  }

  private inRows(invocation: Expr, shape: RowShape): Block {
    const { out, kernel, whole, grouping } = this;
    const { threads, groups, count } = grouping;
    const { group, isInBand, spread } = placeInBands(
      { count: count!, rowLength: shape.length, threads, groups },
      invocation,
      out,
    );
    const rows = new Rows({ ...kernel, body: whole.body }, shape, grouping, spread, this.packed);
    out.emit(this.leaveIfSpare(group));
    const first = out.temporary('first', this.firstThread(group));
    const ifWhole = (walk: Walk, tests: readonly Expr[], otherwise: Block): Statement =>
      when(allOf([...tests, this.isWhole(walk), ...rows.testsOf(walk)]), rows.run(walk), kernel.span, otherwise);
    const alone = (x: Expr): Statement => ifWhole(rows.walkFrom(x, 1), [], this.oneByOne(x));
    if (!isInBand) return [...out.statements, alone(first)];
    const walk = rows.walkFrom(first, groups);
    const some = select(isInBand, int(groups), int(1));
    return [...out.statements, ifWhole(walk, [isInBand], this.groupByGroup(first, some, walk.gap, alone))];
  }

  /** The workgroup at the launch's end waits for its groups one after another. It starts first, so that none waits for it. */
  private lastFirst(workgroup: Expr): Expr {
    const { out, gap, grouping } = this;
    const own = out.temporary('workgroup', workgroup);
    const last = out.temporary('last', quotientOf(plus(this.countOf(0), -1), int(gap * grouping.groups)));
    const turned = select(binary('==', own, int(0)), last, plus(own, -1));
    return out.temporary('workgroup', select(binary('>', own, last), own, turned));
  }

  private isInLaunch(group: Expr, id: 'globalId' | 'workgroupId'): Expr {
    const { threads, count } = this.grouping;
    return allOf([
      binary('<=', group, shifted(plus(this.countOf(0), threads - 1), '>>', Math.log2(threads))),
      ...(count ? [] : [1, 2]).map((k) => binary('<', along(id, k), k < this.axes ? this.countOf(k) : int(1))),
    ]);
  }

  private leaveIfSpare(group: Expr): Statement {
    const { span } = this.kernel;
    return when(unary('!', this.isInLaunch(group, 'globalId')), [{ kind: 'return', span }], span);
  }

  private walkFrom(first: Expr, groups: number, y?: Expr): Walk {
    const { gap } = this;
    return {
      groups,
      gap: int(gap),
      idOf: (r, k) => idAt(plus(plus(first, times(r, gap)), k), y),
      advanceOf: ({ step }) => ({ factor: gap * step, unit: int(1), isBounded: true }),
    };
  }

  private groupByGroup(first: Expr, groups: Expr, gap: Expr, alone = (x: Expr): Statement => this.alone(x)): Block {
    const each = (r: Expr, out: Emitter): Block => [alone(out.temporary('first', plus(first, times(r, gap))))];
    return countedLoop(groups, this.kernel.span, each, { name: 'r' });
  }

  /** Runs any one group. */
  private alone(first: Expr): Statement {
    const walk = this.walkFrom(first, 1);
    return when(this.isWhole(walk), this.whole.run(walk), this.kernel.span, this.inPart(first));
  }

  private inPart(first: Expr): Block {
    return this.pitch ? this.rowByRow(first, this.pitch) : this.oneByOne(first);
  }

  /** Runs a group as the source has it. */
  private oneByOne(first: Expr, y?: Expr): Block {
    const { body, span } = this.kernel;
    return repeated(this.grouping.threads, this.kernel, 'k', (k) => {
      const out = new Emitter(span);
      const x = read(out.bind('x', plus(first, k)));
      return [
        ...out.statements,
        when(isInside(x, this.countOf(0)), asThread(idAt(x, y), untilReturn(body, span)), span),
      ];
    });
  }

  /** The rows that have threads in a group's words follow each other, and the first of them runs them all. */
  private rowByRow(first: Expr, pitch: Expr): Block {
    const { span } = this.kernel;
    const [out, label, own] = [new Emitter(span), { name: 'rows' }, along('globalId', 1)];
    // A guard may have compared as u32.
    const lasts = this.endsOf(0).map((end) => uint(plus(end, -1)));
    const last = out.temporary(
      'last',
      convert(
        lasts.reduce((a, b) => builtin('min', U32, a, b)),
        'i32',
      ),
    );
    const hasThreads = (x: Expr): Expr => allOf([binary('>', x, int(-this.grouping.threads)), binary('<=', x, last)]);
    const leads = binary('||', binary('==', own, int(0)), unary('!', hasThreads(plus(first, pitch))));
    const [x, y] = [out.local('first', first), out.local('y', own)];
    const loop: Statement = {
      kind: 'loop',
      label,
      condition: allOf([hasThreads(read(x)), binary('<', read(y), along('threadCount', 1))]),
      body: this.oneByOne(read(x), read(y)),
      continuing: [assign(x, binary('-', read(x), pitch), span), assign(y, plus(read(y), 1), span)],
      span,
    };
    return [...out.statements, when(leads, [loop], span)];
  }

  /** The lowest address of a group. */
  private byteOf(block: OwnBlock, first: Expr): Expr {
    return this.whole.byteOf(block, idAt(first));
  }

  /** It is negative if the launch starts inside a word. */
  private firstThread(group: Expr): Expr {
    const { lead, grouping } = this;
    if (!lead || grouping.threads === 1) return times(group, grouping.threads);
    const byte = this.byteOf(lead, int(0));
    // An odd number is its own inverse, modulo 4.
    const before = grouping.threads === 2 ? shifted(byte, '>>', 1) : times(byte, (lead.step * lead.stride) & 3);
    return binary('-', times(group, grouping.threads), binary('&', before, int(grouping.threads - 1)));
  }

  private countOf(axis: number): Expr {
    return (axis === 0 && this.grouping.count) || along('threadCount', axis);
  }

  private endsOf(axis: number): Expr[] {
    return [this.countOf(axis), ...this.whole.limits.get(axis)!.ends];
  }

  /** What makes each of a block's rows start with a word, and end before the next. */
  private toKeepApart(block: OwnBlock): Inequality[] {
    const { row, slice, stride } = block;
    const start = this.byteOf({ ...block, row: int(0), slice: int(0) }, int(0));
    const tests = [start, times(row, stride), times(slice, stride)].map(fillsWords);
    let taken = int(block.width);
    [int(block.step), row, slice].slice(0, this.axes).forEach((step, axis) => {
      const count = extreme('min', this.endsOf(axis));
      const hasSeveral = extreme('min', [plus(count, -1), int(1)]);
      tests.push([int(1), count], [times(hasSeveral, taken), magnitude(step)]);
      taken = plus(taken, times(plus(count, -1), magnitude(step)));
    });
    return tests;
  }

  /** Whether all of the invocation's threads run, their blocks exist, and nothing else stores to their words. */
  private isWhole(walk: Walk, threads = this.grouping.threads, straddling: readonly OwnBlock[] = []): Expr {
    const [[first], [last]] = [walk.idOf(int(0), int(0)), walk.idOf(int(walk.groups - 1), int(threads - 1))];
    const tests = [
      binary('>=', first, int(0)),
      binary('<', last, this.countOf(0)),
      ...this.whole.testsOf(walk, threads),
    ];
    for (const block of this.stored) {
      const isExclusive = this.exclusive.includes(block);
      if (!isExclusive && !straddling.includes(block)) tests.push(this.startsWithWord(block, first));
      if (!isExclusive || this.pitch) tests.push(...this.rowsAreApart(block));
    }
    return allOf(tests);
  }

  /** Whether its rows and slices do not overlap. Dividing cannot overflow. */
  private rowsAreApart({ width, row, slice }: OwnBlock): Expr[] {
    const isFlat = (axis: number): Expr => binary('==', along('threadCount', axis), int(1));
    const count = (axis: number): Expr => extreme('min', this.endsOf(axis));
    const fits = (axis: number, step: Expr, room: Expr): Expr =>
      binary('||', isFlat(axis + 1), binary('<=', count(axis), quotient(magnitude(room), step)));
    const layer = select(isFlat(1), times(count(0), width), magnitude(row));
    return [fits(0, int(width), row), isLiteral(slice, 0) ? isFlat(2) : fits(1, layer, slice)].slice(0, this.axes - 1);
  }
}

const idAt = (x: Expr, y = along('globalId', 1)): Id => [x, y, along('globalId', 2)];

const quotient = (a: Expr, b: Expr): Expr => (isLiteral(b, 1) ? a : builtin('intDivide', I32, a, b));
