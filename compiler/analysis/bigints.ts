// The range of each bigint in a kernel. Outside memory a bigint is JavaScript's, as far as 128 bits hold it, so its range
// says how many bits it takes and whether it has a sign.
import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { isComparison } from '../ir/build.js';
import { cached } from '../ir/collections.js';
import type { Block, Expr, Func, Kernel, Label, Place, Statement, StatementOf, Variable } from '../ir/nodes.js';
import type { Span } from '../ir/span.js';
import { containsType, isBigintType, memberType, scalarOf, type Type } from '../ir/types.js';
import { expressionsOf, operandsOf, operationOf } from '../ir/walk.js';
import { doubtOf } from './bigint-doubts.js';
import { exactRange, join, ofType, operandsByValue, UNBOUNDED, isUnbounded, type Range } from './bigint-ranges.js';

/** A bigint's range; a struct's for each field; an array's for all its elements. Undefined where there is no bigint. */
export type Ranges = Range | readonly Ranges[] | undefined;

export interface Bigints {
  readonly ranges: Map<Expr, Ranges>;
  /** By the product that they are about. */
  readonly warnings: Map<Span, Diagnostic>;
}

/** No thread runs one loop for more iterations. */
const LONGEST_LOOP = 2n ** 30n;
/** A range that still grows after the first rounds is extrapolated, and after the last it is given up. */
const ROUNDS = { plain: 2, extrapolated: 6 };
/** Each level of loops multiplies the rounds, so deeper ones give up at once. */
const DEEPEST_LOOP = 4;
/** Loops of a known length are followed through, up to this many iterations of the innermost. */
const MOST_FOLLOWED = 512;

export const holdsBigints = (type: Type): boolean => containsType(type, isBigintType);
export const isRange = (ranges: Ranges): ranges is Range => ranges !== undefined && !Array.isArray(ranges);
export const leavesOf = (ranges: Ranges): Range[] => (isRange(ranges) ? [ranges] : (ranges?.flatMap(leavesOf) ?? []));

function filledWith(type: Type, range: (leaf: Type) => Range): Ranges {
  if (!holdsBigints(type)) return undefined;
  if (type.kind === 'struct') return type.fields.map((field) => filledWith(field.type, range));
  return type.kind === 'array' ? filledWith(type.element, range) : range(type);
}

const zeros = (type: Type): Ranges => filledWith(type, () => ({ low: 0n, high: 0n }));

function zip(a: Ranges, b: Ranges, combine: (a: Range, b: Range) => Range): Ranges {
  if (a === b || !a || !b) return a ?? b;
  return isRange(a) ? combine(a, b as Range) : a.map((field, k) => zip(field, (b as Ranges[])[k], combine));
}

const joined = (a: Ranges, b: Ranges): Ranges => zip(a, b, join);
const keyOf = (ranges: Ranges): string =>
  leavesOf(ranges)
    .map(({ low, high, cause, origin }) => `${low} ${high} ${cause?.span.start} ${cause?.growth} ${origin}`)
    .join();

/** What the variables hold at one point. Undefined where control cannot get. */
type State = Map<Variable, Ranges> | undefined;

function meet(a: State, b: State, combine = join): State {
  if (!a || !b) return a ?? b;
  return new Map([...a].map(([variable, ranges]) => [variable, zip(ranges, b.get(variable), combine)]));
}

export function findBigints(kernel: Kernel): Bigints {
  const found: Bigints = { ranges: new Map(), warnings: new Map() };
  const constants = new Map<Variable, Ranges>();
  const watched = new Set<Span>();
  const walker = new Walker({ found, constants, watched, calls: new Map() }, true, kernel.span);
  for (const { variable, value } of kernel.constants) constants.set(variable, walker.of(value, new Map()));
  walker.block(kernel.body, new Map());
  for (const span of watched) found.warnings.delete(span);
  return found;
}

interface Common {
  readonly found: Bigints;
  readonly constants: ReadonlyMap<Variable, Ranges>;
  /** The causes that get no warning. */
  readonly watched: Set<Span>;
  readonly calls: Map<Func, Map<string, Ranges>>;
}

class Walker {
  private readonly jumps = { break: new Map<Label, State>(), continue: new Map<Label, State>() };
  private depth = 0;
  private followed = 1;
  private result: Ranges;
  /** The causes from before the innermost loop. */
  private inherited?: ReadonlySet<Span | undefined>;

  /** Nothing is recorded while a loop's ranges are still sought. */
  constructor(
    private readonly common: Common,
    private isRecording: boolean,
    private span: Span,
  ) {}

  of(expr: Expr, state: NonNullable<State>): Ranges {
    const operands = operandsOf(expr);
    const given = operands.map((operand) => this.of(operand, state));
    if (this.isRecording) for (const k of operandsByValue(expr, given)) this.noteUse(expr, given as Range[], k);
    if (expr.kind === 'call') return this.record(expr, this.call(expr.callee, given));
    return holdsBigints(expr.type) ? this.record(expr, this.combine(expr, given, state)) : undefined;
  }

  private record(expr: Expr, ranges: Ranges): Ranges {
    const all = this.common.found.ranges;
    if (this.isRecording && ranges) all.set(expr, joined(all.get(expr), ranges));
    return ranges;
  }

  private noteUse(use: Expr, operands: readonly Range[], position: number): void {
    const [range, { warnings }, { watched }] = [operands[position], this.common.found, this.common];
    const { cause } = range;
    if (!cause) return;
    // A loop that compares the number that it makes grow, as in `while (power < n)`, is taken to keep it in bounds.
    const growsHere = this.inherited && !this.inherited.has(cause.span) && isUnbounded(range);
    if (growsHere && cause.growth !== 'hash' && isComparison(operationOf(use))) watched.add(cause.span);
    const warning = doubtOf(use, operands, position, use.written?.span ?? this.span);
    if (warning) warnings.set(cause.span, warning);
  }

  private combine(expr: Expr, given: readonly Ranges[], state: NonNullable<State>): Ranges {
    switch (expr.kind) {
      case 'zero':
        return zeros(expr.type);
      case 'load':
        return this.load(expr.place, state);
      case 'construct':
        return expr.type.kind === 'struct' ? given : given.reduce(joined);
      case 'member':
        return expr.of.type.kind === 'struct' ? (given[0] as Ranges[])[expr.index] : given[0];
      case 'select':
        return joined(given[1], given[2]);
      default:
        return exactRange(expr, given as Range[], expr.written?.span ?? this.span);
    }
  }

  private load({ root, path, type }: Place, state: NonNullable<State>): Ranges {
    let ranges = state.get(root) ?? this.common.constants.get(root);
    if (!ranges) return filledWith(type, (leaf) => ofType(scalarOf(leaf)));
    for (const step of path) if (step.kind === 'field') ranges = (ranges as Ranges[])[step.field];
    // Out of range, an element is zero.
    return path.some((step) => step.kind === 'index' && !step.inRange) ? joined(ranges, zeros(type)) : ranges;
  }

  private call(callee: Func, args: readonly Ranges[]): Ranges {
    const known = cached(this.common.calls, callee, () => new Map());
    const key = `${this.isRecording} ${keyOf(args)}`;
    if (!known.has(key)) {
      const inner = new Walker(this.common, this.isRecording, callee.span);
      inner.block(callee.body, new Map(callee.parameters.map((parameter, k) => [parameter, args[k]])));
      known.set(key, inner.result ?? zeros(callee.returns));
    }
    return known.get(key);
  }

  block(block: Block, before: State): State {
    return block.reduce<State>((state, each) => state && this.statement(each, state), before && new Map(before));
  }

  private statement(statement: Statement, state: NonNullable<State>): State {
    this.span = statement.span;
    if (statement.kind === 'loop') return this.loop(statement, state);
    const given = expressionsOf(statement).map((expr) => this.of(expr, state));
    switch (statement.kind) {
      case 'let':
      case 'var':
        return given[0] ? state.set(statement.variable, given[0]) : state;
      case 'store': {
        const { root, path } = statement.place;
        return state.get(root) ? state.set(root, stored(state.get(root), root.type, path, given.at(-1))) : state;
      }
      case 'if':
        return meet(this.block(statement.then, state), this.block(statement.otherwise, state));
      case 'block':
        return meet(this.block(statement.body, state), this.take('break', statement.label));
      case 'break':
      case 'continue': {
        const arrived = this.jumps[statement.kind];
        return void arrived.set(statement.label, meet(arrived.get(statement.label), state));
      }
      case 'return':
        return void (this.result = joined(this.result, given[0]));
      default:
        return state;
    }
  }

  private take(kind: 'break' | 'continue', label: Label): State {
    const state = this.jumps[kind].get(label);
    this.jumps[kind].delete(label);
    return state;
  }

  /** Gives what holds at the start of the next iteration, and after the loop. */
  private iterate(loop: StatementOf<'loop'>, head: NonNullable<State>): [next: State, after: State] {
    const { label, condition, body, continuing, breakIf, span } = loop;
    this.span = span;
    if (condition) this.of(condition, head);
    const end = this.block(continuing, meet(this.block(body, head), this.take('continue', label)));
    if (breakIf && end) this.of(breakIf, end);
    return [end, meet(meet(condition && head, breakIf && end), this.take('break', label))];
  }

  private loop(loop: StatementOf<'loop'>, entry: NonNullable<State>): State {
    const { isRecording, result, followed, inherited } = this;
    const { mostIterations = Infinity } = loop;
    const isFollowed = followed * mostIterations <= MOST_FOLLOWED;
    const outerJumps = [new Map(this.jumps.break), new Map(this.jumps.continue)];
    this.depth++;
    this.inherited = new Set(leavesOf([...entry.values()]).map(({ cause }) => cause?.span));
    this.isRecording = false;
    if (isFollowed) this.followed *= mostIterations;
    const head = entry.size === 0 ? entry : isFollowed ? this.follow(loop, entry) : this.settle(loop, entry);
    // The search overshoots, and only the last iteration counts.
    [this.jumps.break, this.jumps.continue] = outerJumps;
    [this.isRecording, this.result] = [isRecording, result];
    const [end, after] = this.iterate(loop, head);
    this.depth--;
    [this.followed, this.inherited] = [followed, inherited];
    return isFollowed ? meet(after, end) : after;
  }

  /** Gives what holds at the start of each of the loop's few iterations. */
  private follow(loop: StatementOf<'loop'>, entry: NonNullable<State>): NonNullable<State> {
    let head = entry;
    for (let done = 1; done < loop.mostIterations!; done++) {
      const next = meet(head, this.iterate(loop, head)[0])!;
      if (keyOf([...next.values()]) === keyOf([...head.values()])) break;
      head = next;
    }
    return head;
  }

  /** Finds what holds at the start of every iteration. */
  private settle(loop: StatementOf<'loop'>, entry: NonNullable<State>): NonNullable<State> {
    const first = leavesOf([...entry.values()]);
    let head = entry;
    for (let round = this.depth > DEEPEST_LOOP ? ROUNDS.extrapolated : 0; ; round++) {
      const [end] = this.iterate(loop, head);
      const next = meet(head, end)!;
      const [before, after] = [head, next].map((state) => leavesOf([...state.values()]));
      // A total that still grows by no more than it was extrapolated with has all its room.
      const hasSettled = (side: 'low' | 'high', k: number): boolean => {
        const [growth, room] = [after[k][side] - before[k][side], before[k][side] - first[k][side]];
        return growth === 0n || (round > ROUNDS.plain && room / growth >= LONGEST_LOOP / 2n);
      };
      if (after.every((range, k) => hasSettled('low', k) && hasSettled('high', k) && range.cause === before[k].cause))
        return meet(entry, end)!;
      head = round < ROUNDS.plain ? next : meet(head, next, round < ROUNDS.extrapolated ? extrapolated : givenUp)!;
    }
  }
}

const extrapolated = (before: Range, after: Range): Range =>
  join(after, {
    low: before.low + (after.low - before.low) * LONGEST_LOOP,
    high: before.high + (after.high - before.high) * LONGEST_LOOP,
  });

const givenUp = (before: Range, after: Range): Range => ({
  ...after,
  low: after.low < before.low ? UNBOUNDED.low : after.low,
  high: after.high > before.high ? UNBOUNDED.high : after.high,
});

/** What a variable holds after a store to a part of it. The other elements of an array keep what they had. */
function stored(whole: Ranges, type: Type, [step, ...rest]: Place['path'], value: Ranges): Ranges {
  if (!step || !whole) return value;
  if (step.kind === 'index') return joined(whole, stored(whole, memberType(type), rest, value));
  const fields = whole as readonly Ranges[];
  return fields.with(step.field, stored(fields[step.field], memberType(type, step.field), rest, value));
}
