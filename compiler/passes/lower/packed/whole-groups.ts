// Runs groups of threads that all exist, with their elements in registers. Each word is loaded once, and stored once.
import { slotsOf } from '../../../../runtime/core/layout.js';
import { AffineAnalysis, type Affine } from '../../../analysis/affine.js';
import { int, plus, times } from '../../../ir/arithmetic.js';
import { binary, construct, follow, lengthOf, load, placeOf, read, startOf, zero } from '../../../ir/build.js';
import { Cloner } from '../../../ir/clone.js';
import { upTo } from '../../../ir/collections.js';
import { Emitter, lowerStatements } from '../../../ir/emitter.js';
import type { Block, Expr, Kernel, Place, Variable } from '../../../ir/nodes.js';
import { mapPlaces } from '../../../ir/rewrite.js';
import { fromScalars, scalarsOf } from '../../../ir/scalars-of.js';
import { countedLoop, elementAt, safeIndex } from '../../../ir/statements.js';
import { arrayType, memberType, VEC3I, type Type } from '../../../ir/types.js';
import { someStatement } from '../../../ir/walk.js';
import { addressOf, layoutAt, type Address } from '../../../memory/address.js';
import { extractField, uint, type SmallKind } from '../../../memory/bit-fields.js';
import { layoutOf, memberLayout } from '../../../memory/layout.js';
import { isAllSmall } from '../../../memory/packed.js';
import { foldExpr } from '../../optimise/fold-expr.js';
import { withoutOpeningGuards, type Limits } from '../../optimise/opening-guards.js';
import { extreme } from '../../optimise/tile-ids.js';
import { replaceInputs } from '../launch.js';
import { magnitude } from './digits.js';
import { guardOf, testsOfGuard, withoutGuardsOfEnd, type Guard } from './group-guards.js';
import { loadGroups } from './group-loads.js';
import { storeAnywhere, storeByWay, storePlainly, type GroupWords } from './group-stores.js';
import { MOST_BYTES, ownBlocks, type OwnBlock } from './own-blocks.js';
import { Quotients } from './quotients.js';
import { Run, wordFrom } from './run.js';
import { wordOf } from './variable.js';
import { wrappedValue } from './wrap.js';

export interface GroupShape {
  /** In a group: 1, 2 or 4 neighbours. */
  readonly threads: number;
  /** Takes a number out of a word that was loaded. */
  readonly extract?: typeof extractField;
}

export type Id = readonly [x: Expr, y: Expr, z: Expr];

/** Which threads an invocation runs. */
export interface Walk {
  readonly groups: number;
  /** Along x, from one group to the next. */
  readonly gap: Expr;
  readonly sharesColumns?: boolean;
  /** Of thread `k` of group `r`. It grows with both, along each axis that has limits. */
  idOf(r: Expr, k: Expr): Id;
  advanceOf(block: OwnBlock): Advance;
}

/** From one group's elements to the next's: a number, times what only the run may know. */
interface Advance {
  readonly factor: number;
  readonly unit: Expr;
  /** The unit is positive, and the way to the last group does not wrap. */
  readonly isBounded: boolean;
}

interface Storing {
  readonly straddling?: readonly OwnBlock[];
  /** Shared memory by way of which to store blocks. */
  readonly stages?: ReadonlyMap<OwnBlock, Variable>;
}

const LARGEST_UNIT = 2 ** 25;

/** Tests that a few steps of that size, as between an invocation's groups or a workgroup's rows, fit an i32. */
export const cannotWrap = (unit: Expr): Expr[] => [
  binary('>=', unit, int(-LARGEST_UNIT)),
  binary('<=', unit, int(LARGEST_UNIT)),
];

/** The fewest threads that make up whole words, with so many bytes each. */
export const threadsToFill = (bytes: number): number => [1, 4, 2, 4][bytes & 3];
export const threadsOf = ({ step, stride }: OwnBlock): number => threadsToFill(step * stride);

export const asThread = (id: Id, code: Block): Block => replaceInputs(code, { globalId: construct(VEC3I, [...id]) });

/** Drivers unroll such a loop, and then keep the arrays in registers. */
export function repeated(
  count: number,
  { span }: Kernel,
  name: string,
  code: (k: Expr) => Block,
  isWrittenOut = false,
): Block {
  if (count > 1 && !isWrittenOut) return countedLoop(count, span, code, { name });
  return upTo(count).flatMap((k) => new Cloner().block(code(int(k))));
}

export class WholeGroups {
  readonly limits: ReadonlyMap<number, Limits>;
  /** For the threads within the limits. */
  readonly body: Block;
  readonly blocks: OwnBlock[];
  /** The blocks of packed buffers that are stored to. */
  readonly stored: OwnBlock[];
  private readonly affine: AffineAnalysis;
  private readonly threads: number;
  /** Those that are no plain limits. */
  readonly guards: Guard[] = [];

  /** Takes a structured body, and its limits on those axes. `seen` gives an index's form for a group, if it has one. */
  constructor(
    private readonly kernel: Kernel,
    private readonly shape: GroupShape,
    private readonly packed: readonly Variable[],
    axes: readonly number[],
    seen: (form: Affine) => Affine | undefined = (form) => form,
  ) {
    this.threads = shape.threads;
    this.limits = new Map(axes.map((axis) => [axis, { starts: [], ends: [] }]));
    const forms = axes.includes(0) ? new AffineAnalysis(kernel) : undefined;
    const opened = withoutOpeningGuards(kernel, this.limits, (test) => {
      const guard = forms && guardOf(test, forms);
      return !!guard && this.guards.push(guard) > 0;
    });
    const [body = opened, ...last] = (forms && withoutGuardsOfEnd(opened, forms)) ?? [];
    this.body = body;
    this.guards.push(...last);
    this.affine = new AffineAnalysis({ ...kernel, body: this.body });
    const isStored = ({ buffer, isWritten }: OwnBlock): boolean => isWritten && packed.includes(buffer);
    const of = (index: Expr): Affine | undefined => {
      const form = this.affine.of(index, 'globalId');
      return form && seen(form);
    };
    this.blocks = ownBlocks(this.body, { of }).filter((block) => !isStored(block) || threadsOf(block) <= shape.threads);
    this.stored = this.blocks.filter(isStored);
  }

  /** Whether so many threads of each group are within the limits, and have those blocks. */
  testsOf(walk: Walk, threads = this.threads, blocks = this.blocks): Expr[] {
    const [low, high] = [walk.idOf(int(0), int(0)), walk.idOf(int(walk.groups - 1), int(threads - 1))];
    const tests = [...this.limits].flatMap(([axis, { starts, ends }]) => [
      // A guard may have compared as u32.
      ...starts.flatMap((start) => [foldExpr(binary('>=', start, int(0))), binary('>=', low[axis], start)]),
      ...ends.map((end) => binary('<', high[axis], end)),
    ]);
    tests.push(...this.guards.flatMap((guard) => testsOfGuard(guard, low, high)));
    for (const block of blocks) {
      const { factor, unit, isBounded } = walk.advanceOf(block);
      const most = factor * (walk.groups - 1);
      const isKnown = isBounded || most === 0;
      const back = isKnown ? times(unit, Math.min(most, 0)) : extreme('min', [times(unit, most), int(0)]);
      const index = plus(this.lowestOf(block, low, threads), back);
      const size = plus(times(isKnown ? unit : magnitude(unit), Math.abs(most)), this.spanOf(block, threads));
      if (!isKnown) tests.push(...cannotWrap(unit));
      tests.push(binary('>=', index, int(0)), binary('<=', index, plus(lengthOf(block.buffer), times(size, -1))));
    }
    return tests;
  }

  /** For groups that pass the tests. Those of the `stored` blocks must start with a word, but for the `straddling` ones. */
  run(walk: Walk, { straddling = [], stages }: Storing = {}): Block {
    const { kernel, threads } = this;
    const [out, later] = [new Emitter(kernel.span), new Emitter(kernel.span)];
    const isAligned = (block: OwnBlock): boolean => block.isWritten && !straddling.includes(block);
    const registers = new Map(
      this.blocks.flatMap((block) => this.declareRegisters(block, walk, isAligned(block), out, later)),
    );
    out.emit(...later.statements);
    const quotients = new Quotients(this.body, this.affine, walk.idOf(int(0), int(0))[0], out);
    // Drivers do not unroll so many look-ups in shared memory.
    const isWrittenOut = walk.groups > 1 && kernel.shared.length > 0;
    const thread = (r: Expr, k: Expr): Block => {
      const [own, [x, y, z]] = [new Emitter(kernel.span), walk.idOf(r, k)];
      const id: Id = [read(own.bind('x', x)), y, z];
      const code = new Cloner().block(asThread(id, this.inRegisters(quotients.body, registers, r, k)));
      return [...own.statements, ...code, ...quotients.nextThread(id[0])];
    };
    const group = (r: Expr): Block => [
      ...quotients.startGroup(),
      ...repeated(threads, kernel, 'k', (k) => thread(r, k), isWrittenOut),
      ...quotients.nextGroup(walk.gap),
    ];
    // Nor a loop with branches that are the same in each iteration, as those on a column are.
    const hasBranches = walk.sharesColumns && someStatement(this.body, ({ kind }) => kind === 'if');
    out.emit(...repeated(walk.groups, kernel, 'r', group, isWrittenOut || hasBranches));
    for (const [block, array] of registers) {
      if (!block.isWritten) continue;
      const groups = upTo(walk.groups).map((r) => this.packedGroup(block, walk, r, load(elementAt(array, r)), out));
      const byte = isAligned(block) ? undefined : this.byteOf(block, walk.idOf(int(0), int(0)));
      const stage = stages?.get(block);
      if (stage) storeByWay(stage, kernel.workgroupSize as readonly number[], block.buffer, groups, out, byte);
      else if (byte) storeAnywhere(byte, block.buffer, groups, out);
      else storePlainly(block.buffer, groups, out);
    }
    return out.statements;
  }

  /** The address of the group that starts with that thread. */
  byteOf(block: OwnBlock, first: Id): Expr {
    return times(plus(startOf(block.buffer), this.lowestOf(block, first)), block.stride);
  }

  /** The elements that a group reaches. */
  spanOf({ step, width }: OwnBlock, threads = this.threads): number {
    return (threads - 1) * Math.abs(step) + width;
  }

  typeOf(block: OwnBlock): Type {
    return { ...block.buffer.type, length: this.spanOf(block) } as Type;
  }

  /** The lowest index of so many threads from `first` on. */
  private lowestOf({ step, row, slice, base }: OwnBlock, [x, y, z]: Id, threads = this.threads): Expr {
    const along = times(step < 0 ? plus(x, threads - 1) : x, step);
    return [times(y, row), times(z, slice), base].reduce((a, b) => plus(a, b), along);
  }

  /** The address of a group, less so many words. Groups that lie whole words apart then share the work of finding it. */
  private addressOf(block: OwnBlock, walk: Walk, r: number): [Address, Expr] {
    const { buffer, stride } = block;
    const { factor, unit } = walk.advanceOf(block);
    const [words, elements] = (factor * stride) % 4 ? [0, r * factor] : [(r * factor * stride) / 4, 0];
    const first = plus(this.lowestOf(block, walk.idOf(int(0), int(0))), times(unit, elements));
    return [{ offset: 0, terms: [{ index: plus(startOf(buffer), first), stride }] }, times(unit, words)];
  }

  /** Starts the loads, and adds to `later` what must run before the groups' values are read. */
  private loadedGroups(block: OwnBlock, walk: Walk, isAligned: boolean, out: Emitter, later: Emitter): Expr[] {
    const { extract = extractField } = this.shape;
    const [type, addresses] = [this.typeOf(block), upTo(walk.groups).map((r) => this.addressOf(block, walk, r))];
    const layout = layoutOf(type);
    const slots = slotsOf(layout);
    if (layout.size % 4 || (walk.advanceOf(block).factor * block.stride) % 4)
      return addresses.map(([address, distance]) => {
        const word = (index: Expr): Expr => out.temporary('bits', load(wordOf(block.buffer, plus(index, distance))));
        const numbers = new Run(address, out, isAligned).load({ load: word }, slots, layout.size);
        return fromScalars(type, (k) => numbers[k]);
      });
    const distances = addresses.map(([, distance]) => distance);
    const { words, align } = loadGroups(
      block.buffer,
      new Run(addresses[0][0], out, isAligned),
      distances,
      layout.size / 4,
      out,
    );
    later.emit(...align);
    return words.map((own) => {
      const numbers = slots.map(([at, kind]) => extract(own[at >> 2], uint(8 * (at % 4)), kind as SmallKind));
      return fromScalars(type, (k) => numbers[k]);
    });
  }

  private packedGroup(block: OwnBlock, walk: Walk, r: number, elements: Expr, out: Emitter): GroupWords {
    const [address, further] = this.addressOf(block, walk, r);
    const [layout, numbers] = [layoutOf(this.typeOf(block)), scalarsOf(elements)];
    const fields = slotsOf(layout).map((slot, k) => [slot, numbers[k]] as const);
    const words = upTo(layout.size / 4).map((k) => wordFrom(fields.filter(([[offset]]) => offset >> 2 === k)));
    const start = plus(new Run(address, out).first, further);
    return { start: out.temporary('word', start), words: words.map((word) => out.temporary('bits', word)) };
  }

  private declareRegisters(
    block: OwnBlock,
    walk: Walk,
    isAligned: boolean,
    out: Emitter,
    later: Emitter,
  ): [OwnBlock, Variable][] {
    const { buffer, stride, width } = block;
    const isPacked = this.packed.includes(buffer) && isAllSmall(buffer.type);
    // A driver moves no load ahead of a branch, so these are all started first.
    const isPlainInput =
      !block.isWritten && memberType(buffer.type).kind === 'scalar' && this.spanOf(block) * stride <= MOST_BYTES / 4;
    if (isPacked ? stride * width > MOST_BYTES : !isPlainInput) return [];
    const type = arrayType(arrayType(memberType(buffer.type), this.spanOf(block)), walk.groups);
    const isReplaced =
      !block.isRead && sureToStore(this.body, block).size === block.width * slotsOf(memberLayout(buffer.type)).length;
    const oneByOne = (r: number): Expr => {
      const { factor, unit } = walk.advanceOf(block);
      const first = plus(this.lowestOf(block, walk.idOf(int(0), int(0))), times(unit, r * factor));
      return construct(
        type.element,
        upTo(this.spanOf(block)).map((k) => load(elementAt(buffer, plus(first, k)))),
      );
    };
    const name = `${buffer.name}_own`;
    if (isReplaced) return [[block, out.local(name, zero(type))]];
    if (!isPacked) return [[block, out.local(name, construct(type, upTo(walk.groups).map(oneByOne)))]];
    return [[block, later.local(name, construct(type, this.loadedGroups(block, walk, isAligned, out, later)))]];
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
