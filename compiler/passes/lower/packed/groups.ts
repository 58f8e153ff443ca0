// Where each thread stores its own bytes, one invocation runs the group of threads whose bytes make up whole words.
// It keeps their elements in registers and stores each word once, so it needs no atomic update.
import { FLAT_ROW } from '../../../analysis/host-terms.js';
import { slotsOf } from '../../../../runtime/core/layout.js';
import { AffineAnalysis } from '../../../analysis/affine.js';
import { Ownership } from '../../../analysis/ownership.js';
import { int, isLiteral, plus, times } from '../../../ir/arithmetic.js';
import {
  allOf,
  along,
  AXES,
  binary,
  builtin,
  construct,
  convert,
  follow,
  isInside,
  lengthOf,
  load,
  placeOf,
  read,
  select,
  startOf,
  unary,
  zero,
} from '../../../ir/build.js';
import { Cloner } from '../../../ir/clone.js';
import { upTo } from '../../../ir/collections.js';
import { Emitter, lowerStatements } from '../../../ir/emitter.js';
import { areFixed } from '../../../ir/formulas.js';
import type { Block, Expr, Kernel, Place, Statement, Variable } from '../../../ir/nodes.js';
import { mapPlaces } from '../../../ir/rewrite.js';
import { assign, countedLoop, elementAt, safeIndex, storeTo, untilReturn, when } from '../../../ir/statements.js';
import { arrayType, I32, memberType, U32, VEC3I } from '../../../ir/types.js';
import { someStatement } from '../../../ir/walk.js';
import { addressOf, layoutAt } from '../../../memory/address.js';
import { shifted, uint } from '../../../memory/bit-fields.js';
import { memberLayout } from '../../../memory/layout.js';
import { isAllSmall } from '../../../memory/packed.js';
import { structuredBody } from '../../optimise/coarsen.js';
import { withoutOpeningGuards, type Limits } from '../../optimise/opening-guards.js';
import type { Ask, Inequality } from '../../optimise/specialise.js';
import { extreme } from '../../optimise/tile-ids.js';
import { replaceInputs } from '../launch.js';
import { fillsWords, magnitude } from './digits.js';
import { MOST_BYTES, ownBlocks, pitchOf, splitBuffers, type OwnBlock } from './own-blocks.js';
import { Quotients } from './quotients.js';
import { swapAxes, withAxesSwapped } from './swap-axes.js';
import { elementsFrom, wordOf } from './variable.js';
import { wrappedValue } from './wrap.js';

export interface Grouping {
  /** In a group: 1, 2 or 4 neighbours along the axis. */
  readonly threads: number;
  /** It is y for a store such as `out[x * height + y]`. */
  readonly axis: 0 | 1;
  /** For each invocation. They lie a workgroup apart. */
  readonly groups: number;
  /** Of the threads along x, if the kernel is a flat map: see flatten.ts. Its workgroups come in rows of `FLAT_ROW`. */
  readonly count?: Expr;
}

/** Of four RGB pixels. Stored as they lie, such groups take three stores that each write a third of the same memory. */
const STAGED_BYTES = 12;
/** What every device has, less the tables. */
const ROOM_TO_STAGE = 15 * 1024;

/** The fewest threads that make up whole words, with so many bytes each. */
export const threadsToFill = (bytes: number): number => [1, 4, 2, 4][bytes & 3];
const threadsOf = ({ step, stride }: OwnBlock): number => threadsToFill(step * stride);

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
      shared: [...kernel.shared, ...(groups.stage ? [groups.stage] : [])],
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
  private readonly limits = new Map<number, Limits>(AXES.map((axis) => [axis, { starts: [], ends: [] }]));
  /** For the threads within the limits. */
  private readonly body: Block;
  private readonly affine: AffineAnalysis;
  private readonly blocks: OwnBlock[];
  /** The blocks of packed buffers that are stored to. Groups start where the words of `lead` do. */
  readonly stored: OwnBlock[];
  readonly lead?: OwnBlock;
  /** Threads that differ only on further axes would all do the same, so one does it. */
  private readonly axes: number;
  /** How many threads apart the rows of `lead` lie, if one invocation runs all the rows that meet in a word. */
  private readonly pitch?: Expr;
  /** In threads, from one of an invocation's groups to the next. */
  private readonly gap: number;
  /** The shared memory by way of which `lead` is stored, if its groups are `STAGED_BYTES` long. */
  readonly stage?: Variable;

  constructor(
    private readonly kernel: Kernel,
    private readonly grouping: Grouping,
    private readonly packed: readonly Variable[],
    ask?: Ask,
  ) {
    this.out = new Emitter(kernel.span);
    this.gap = (kernel.workgroupSize![0] as number) * grouping.threads;
    this.body = withoutOpeningGuards({ ...kernel, body: structuredBody(kernel) }, this.limits);
    const isStored = ({ buffer, isWritten }: OwnBlock): boolean => isWritten && packed.includes(buffer);
    this.affine = new AffineAnalysis({ ...kernel, body: this.body });
    this.blocks = ownBlocks(this.body, this.affine).filter(
      (block) => !isStored(block) || threadsOf(block) <= grouping.threads,
    );
    this.stored = this.blocks.filter(isStored);
    this.lead = this.stored.find((block) => threadsOf(block) === grouping.threads);
    const ownership = new Ownership(kernel);
    const counts = someStatement(kernel.body, ({ kind }) => kind === 'atomic');
    this.axes = [1, 2].find((axes) => !counts && ownership.seesOnly(axes)) ?? 3;

    const { lead, stored } = this;
    // Two bytes for each thread, from an odd address on, never start with a word.
    const meetsWords = (block: OwnBlock): boolean =>
      block.stride % 4 === 0 || (block === lead && (block.stride * grouping.threads) % 4 === 0);
    const pitch = this.axes === 2 && lead && meetsWords(lead) ? pitchOf(lead) : undefined;
    const always = this.axes === 1 ? stored.filter(meetsWords) : pitch ? [lead!] : [];
    const isAligned = always.length < stored.length && !!ask?.(stored.flatMap((block) => this.toKeepApart(block)));
    this.exclusive = isAligned ? stored : always;
    this.pitch = isAligned ? undefined : pitch;

    const [invocations, ...sides] = kernel.workgroupSize as readonly number[];
    const isOneRow = this.axes === 1 && sides.every((side) => side === 1);
    const bytes = lead && lead.step > 0 && isAllSmall(lead.buffer.type) ? this.spanOf(lead) * lead.stride : 0;
    const slots = invocations * grouping.groups;
    if (isOneRow && grouping.groups > 1 && bytes === STAGED_BYTES && slots * bytes <= ROOM_TO_STAGE) {
      const type = arrayType(this.placeOfGroup(lead!, int(0), 0).type, slots);
      this.stage = { name: `${lead!.buffer.name}_stage`, type, space: 'shared', span: kernel.span };
    }
  }

  code(): Block {
    const { out, kernel, gap, stage } = this;
    const { threads, groups, count } = this.grouping;
    const { span } = kernel;
    const workgroup = plus(times(along('workgroupId', 1), count ? FLAT_ROW : 0), along('workgroupId', 0));
    const opening = times(workgroup, (gap / threads) * groups);
    const tiled = plus(opening, along('localId', 0));
    const group = out.temporary('group', groups > 1 || count ? tiled : along('globalId', 0));
    const isInLaunch = (x: Expr, id: 'globalId' | 'workgroupId'): Expr =>
      allOf([
        binary('<=', x, shifted(plus(this.countOf(0), threads - 1), '>>', Math.log2(threads))),
        ...(count ? [] : [1, 2]).map((k) => binary('<', along(id, k), k < this.axes ? this.countOf(k) : int(1))),
      ]);
    const leave = when(unary('!', isInLaunch(group, 'globalId')), [{ kind: 'return', span }], span);
    if (!stage) out.emit(leave);
    const first = out.temporary('first', this.firstThread(group));

    const alone = (x: Expr): Statement =>
      when(this.isWhole(x, 1), this.inWords(x, 1), span, this.pitch ? this.rowByRow(x, this.pitch) : this.oneByOne(x));
    if (groups === 1) return [...out.statements, alone(first)];
    const groupByGroup = countedLoop(
      groups,
      span,
      (r, each) => [alone(each.temporary('first', plus(first, times(r, gap))))],
      { name: 'r' },
    );
    // A barrier needs the whole workgroup to decide as one.
    const areWhole = stage
      ? allOf([
          isInLaunch(opening, 'workgroupId'),
          this.isWhole(out.temporary('opening', this.firstThread(opening)), groups, gap),
        ])
      : this.isWhole(first, groups);
    const otherwise = stage ? [leave, ...groupByGroup] : groupByGroup;
    return [...out.statements, when(areWhole, this.inWords(first, groups), span, otherwise)];
  }

  /** Runs so many groups that `isWhole` accepts. */
  private inWords(first: Expr, groups: number): Block {
    const out = new Emitter(this.kernel.span);
    const registers = new Map(this.blocks.flatMap((block) => this.declareRegisters(block, first, groups, out)));
    const quotients = new Quotients(this.body, this.affine, first, out);
    // Drivers do not unroll so many look-ups in shared memory.
    const isWrittenOut = groups > 1 && this.kernel.shared.length > 0;
    const eachGroup = (r: Expr): Block => {
      const threads = this.eachThread(
        plus(first, times(r, this.gap)),
        (x, k) => [
          ...new Cloner().block(asThread(x, this.inRegisters(quotients.body, registers, r, k))),
          ...quotients.nextThread(x),
        ],
        isWrittenOut,
      );
      return [...quotients.startGroup(), ...threads, ...quotients.nextGroup(this.gap)];
    };
    out.emit(...this.repeated(groups, 'r', eachGroup, isWrittenOut));
    for (const [block, array] of registers) {
      const values = upTo(groups).map((r) => load(elementAt(array, r)));
      if (groups > 1 && this.stage && block === this.lead) this.storeByWay(this.stage, values, first, out);
      else if (block.isWritten)
        out.emit(...values.map((value, r) => storeTo(this.placeOfGroup(block, first, r), value, out.span)));
    }
    return out.statements;
  }

  /** The lead's groups go through shared memory, so that neighbouring invocations store neighbouring words. */
  private storeByWay(stage: Variable, values: readonly Expr[], first: Expr, out: Emitter): void {
    const [lead, own, { span }] = [this.lead!, along('localId', 0), out];
    const invocations = this.gap / this.grouping.threads;
    out.emit(...values.map((value, r) => storeTo(elementAt(stage, plus(own, r * invocations)), value, span)));
    out.emit({ kind: 'barrier', memory: 'shared', span });
    const byte = uint(this.byteOf(lead, plus(first, times(own, -this.grouping.threads))));
    const start = out.temporary('word', plus(convert(shifted(byte, '>>', 2), 'i32'), own));
    for (const k of upTo((values.length * this.spanOf(lead) * lead.stride) / 4)) {
      const word = load(wordOf(stage, plus(own, k * invocations)));
      out.emit(storeTo(wordOf(lead.buffer, plus(start, k * invocations)), word, span));
    }
  }

  /** Runs any one group, as the source has it. */
  private oneByOne(first: Expr, y?: Expr): Block {
    const { body, span } = this.kernel;
    return this.eachThread(first, (x) => [
      when(isInside(x, this.countOf(0)), asThread(x, untilReturn(body, span), y), span),
    ]);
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

  private eachThread(first: Expr, code: (x: Expr, k: Expr) => Block, isWrittenOut = false): Block {
    const thread = (k: Expr): Block => {
      const out = new Emitter(this.kernel.span);
      out.emit(...code(read(out.bind('x', plus(first, k))), k));
      return out.statements;
    };
    return this.repeated(this.grouping.threads, 'k', thread, isWrittenOut);
  }

  /** Drivers unroll these loops, and then keep the arrays in registers. */
  private repeated(count: number, name: string, code: (k: Expr) => Block, isWrittenOut: boolean): Block {
    if (count > 1 && !isWrittenOut) return countedLoop(count, this.kernel.span, code, { name });
    return upTo(count).flatMap((k) => new Cloner().block(code(int(k))));
  }

  /** The index of the first element in that thread's block. */
  private indexOf({ step, row, slice, base }: OwnBlock, x: Expr): Expr {
    return [times(along('globalId', 1), row), times(along('globalId', 2), slice), base].reduce(
      (a, b) => plus(a, b),
      times(x, step),
    );
  }

  /** The lowest index of the threads from `first` to so many further on. */
  private lowestOf(block: OwnBlock, first: Expr, reach = this.grouping.threads - 1): Expr {
    return this.indexOf(block, block.step < 0 ? plus(first, reach) : first);
  }

  /** The lowest address of a group. */
  private byteOf(block: OwnBlock, first: Expr): Expr {
    return times(plus(startOf(block.buffer), this.lowestOf(block, first)), block.stride);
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
    return [this.countOf(axis), ...this.limits.get(axis)!.ends];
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
  private isWhole(first: Expr, groups: number, threads = this.grouping.threads): Expr {
    const reach = (groups - 1) * this.gap + threads - 1;
    const tests = [...this.limits].flatMap(([axis, { starts, ends }]) => {
      const [low, high] = axis === 0 ? [first, plus(first, reach)] : [along('globalId', axis), along('globalId', axis)];
      return [
        ...(axis === 0 ? [int(0), ...starts] : starts).map((start) => binary('>=', low, start)),
        ...(axis === 0 ? this.endsOf(0) : ends).map((end) => binary('<', high, end)),
      ];
    });
    for (const block of this.blocks) {
      const index = this.lowestOf(block, first, reach);
      tests.push(
        binary('>=', index, int(0)),
        binary('<=', index, plus(lengthOf(block.buffer), -(reach * Math.abs(block.step) + block.width))),
      );
    }
    for (const block of this.stored) {
      const isExclusive = this.exclusive.includes(block);
      if (!isExclusive) tests.push(binary('==', binary('&', this.byteOf(block, first), int(3)), int(0)));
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

  /** The elements that a group reaches. */
  private spanOf({ step, width }: OwnBlock): number {
    return (this.grouping.threads - 1) * Math.abs(step) + width;
  }

  private placeOfGroup(block: OwnBlock, first: Expr, r: number): Place {
    return elementsFrom(block.buffer, this.lowestOf(block, plus(first, r * this.gap)), this.spanOf(block));
  }

  private declareRegisters(block: OwnBlock, first: Expr, groups: number, out: Emitter): [OwnBlock, Variable][] {
    const { buffer, stride, width } = block;
    const isPacked = this.packed.includes(buffer) && isAllSmall(buffer.type);
    // A driver moves no load ahead of a branch, so these are all started first.
    const isPlainInput =
      !block.isWritten && memberType(buffer.type).kind === 'scalar' && this.spanOf(block) * stride <= MOST_BYTES / 4;
    if (isPacked ? stride * width > MOST_BYTES : !isPlainInput) return [];
    const type = arrayType(arrayType(memberType(buffer.type), this.spanOf(block)), groups);
    const isReplaced =
      !block.isRead && sureToStore(this.body, block).size === block.width * slotsOf(memberLayout(buffer.type)).length;
    const oneByOne = (r: number): Expr[] =>
      upTo(this.spanOf(block)).map((k) =>
        load(elementAt(buffer, plus(this.lowestOf(block, plus(first, r * this.gap)), k))),
      );
    const loads = upTo(groups).map((r) =>
      isPacked ? load(this.placeOfGroup(block, first, r)) : construct(type.element, oneByOne(r)),
    );
    return [[block, out.local(`${buffer.name}_own`, isReplaced ? zero(type) : construct(type, loads))]];
  }

  /** The body for thread `k` of group `r`. Its other blocks need no checks. */
  private inRegisters(body: Block, registers: ReadonlyMap<OwnBlock, Variable>, r: Expr, k: Expr): Block {
    const blockOf = ({ root }: Place): OwnBlock | undefined => this.blocks.find(({ buffer }) => buffer === root);
    const wrapping = lowerStatements(body, (statement, out) => {
      const block = statement.kind === 'store' && blockOf(statement.place);
      if (!block || !registers.has(block)) return statement;
      // What is never read back is cut down or rounded once, as its word is stored.
      const { value } = statement;
      const unrounded = value.kind === 'convert' ? { ...value, rounds: false } : value;
      return { ...statement, value: block.isRead ? wrappedValue(statement, out) : unrounded };
    });
    return mapPlaces(wrapping, (place) => {
      const block = blockOf(place);
      const [head, ...rest] = place.path;
      if (!block || head.kind !== 'index') return place;
      const array = registers.get(block);
      if (!array) return { ...place, path: [safeIndex(head.index), ...rest] };
      const firstAt = block.step < 0 ? this.spanOf(block) - block.width : 0;
      return follow(placeOf(array, place.span), [
        safeIndex(r),
        safeIndex(plus(times(k, block.step), firstAt + block.positionOf(place))),
        ...rest,
      ]);
    });
  }
}

const asThread = (x: Expr, code: Block, y = along('globalId', 1)): Block =>
  replaceInputs(code, { globalId: construct(VEC3I, [x, y, along('globalId', 2)]) });

const quotient = (a: Expr, b: Expr): Expr => (isLiteral(b, 1) ? a : builtin('intDivide', I32, a, b));

/** The offsets, in a thread's block, of the numbers that every way through a structured body stores to. */
function sureToStore(body: Block, block: OwnBlock): Set<number> {
  return new Set(
    body.flatMap((statement) => {
      if (statement.kind === 'if') {
        const otherwise = sureToStore(statement.otherwise, block);
        return [...sureToStore(statement.then, block)].filter((offset) => otherwise.has(offset));
      }
      if (statement.kind !== 'store' || statement.place.root !== block.buffer) return [];
      const { root, path } = statement.place;
      const { offset, terms } = addressOf(memberType(root.type), path.slice(1));
      const start = block.positionOf(statement.place) * block.stride + offset;
      return terms.length > 0 ? [] : slotsOf(layoutAt(root.type, path), start).map(([at]) => at);
    }),
  );
}
