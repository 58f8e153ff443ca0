// Follows integers through a kernel in the order that it runs, to find those that may wrap and the uses that would show it.
import { cached } from '../../ir/collections.js';
import type { Span } from '../../ir/span.js';
import type { Block, Func, Kernel, Label, Statement, StatementOf, Variable, Sides } from '../../ir/nodes.js';
import { assignedIn, expressionsOf, fallsThrough, indicesOf } from '../../ir/walk.js';
import { Facts } from '../facts.js';
import { allValuesOf, union, type Interval } from '../intervals.js';
import { distinct, doubtsAboutMemory, doubtsKey, inField, outside, settled } from './doubts.js';
import { Expressions, fieldsOf, type Summary, type Wraps } from './expressions.js';

export type { Wraps } from './expressions.js';

/** Past this many, a function's calls are no longer told apart by the ranges of their arguments. */
const MOST_CONTEXTS = 8;
/** No thread runs a loop long enough to count past this in small steps. */
const LONGEST_COUNT = 2 ** 30;
const SMALL_STEP = 16;

const analysed = new WeakMap<Block, Wraps>();

export function findWraps({ body, parameters, shared, workgroupSize, span }: Kernel): Wraps {
  return cached(analysed, body, () => {
    const found: Wraps = {
      warnings: new Map(),
      overflows: new Set(),
      productSizes: new Map(),
      shorts: new Map(),
      ambiguous: new Set(),
      saturations: new Set(),
    };
    const memories = [...parameters, ...shared];
    const contents = memories.map((memory) => ({
      interval: allValuesOf(memory.type),
      doubts: doubtsAboutMemory(memory),
    }));
    new Walker(span, found, new Map(), workgroupSize).run(body, memories, contents);
    return found;
  });
}

const joined = (a: Summary | undefined, b: Summary): Summary =>
  a ? { interval: union(a.interval, b.interval), doubts: distinct([...a.doubts, ...b.doubts]) } : b;

/** Where one end of an interval goes when an iteration of a loop has moved it, so that the search soon ends. */
function widened(before: number, after: number, limit: number): number {
  if (after === before) return before;
  if (Math.abs(after) > LONGEST_COUNT + SMALL_STEP) return limit;
  // Toward zero it stops there first, as a counter that is taken down does.
  if (Math.sign(after - before) !== Math.sign(after) || limit === 0) return 0;
  return Math.sign(limit) * LONGEST_COUNT;
}

/** The locals that differ between the paths that meet at one point, and what holds of them on all that have come. */
class Meeting {
  summaries?: Summary[];

  constructor(readonly variables: readonly Variable[]) {}
}

class Walker {
  private readonly exprs: Expressions;
  private readonly jumps = { break: new Map<Label, Meeting>(), continue: new Map<Label, Meeting>() };
  /** Kept between visits, so that nested loops do not each start over. */
  private readonly loopHeads = new Map<Label, Meeting>();
  private memories: readonly Variable[] = [];
  private result?: Summary;

  constructor(
    private readonly span: Span,
    private readonly found: Wraps,
    private readonly calls: Map<Func, Map<string, Summary>>,
    private readonly workgroupSize?: Sides,
  ) {
    this.exprs = new Expressions(new Facts(workgroupSize), span, found, (callee, args) => this.call(callee, args));
  }

  /** Gives what holds of the result, if there is one. */
  run(body: Block, variables: readonly Variable[], contents: readonly Summary[]): Summary | undefined {
    variables.forEach((variable, k) => this.exprs.bindSummary(variable, contents[k]));
    this.memories = variables.filter(({ space }) => space === 'buffer' || space === 'shared');
    this.block(body);
    return this.result;
  }

  /** Says whether control can reach the end. */
  private block(block: Block): boolean {
    return block.every((statement) => this.statement(statement));
  }

  private call(callee: Func, given: readonly Summary[]): Summary {
    const contexts = cached(this.calls, callee, () => new Map());
    const keyOf = (args: readonly Summary[]): string =>
      args.map((arg) => `${arg.interval} ${doubtsKey(arg.doubts)}`).join();
    const isPrecise = contexts.size < MOST_CONTEXTS || contexts.has(keyOf(given));
    const args = isPrecise
      ? given
      : given.map((arg, k) => ({ ...arg, interval: allValuesOf(callee.parameters[k].type) }));
    return cached(contexts, keyOf(args), () => {
      const result = new Walker(this.span, this.found, this.calls).run(callee.body, callee.parameters, args);
      return result ?? { interval: allValuesOf(callee.returns), doubts: [] };
    });
  }

  private statement(statement: Statement): boolean {
    const { exprs } = this;
    switch (statement.kind) {
      case 'let':
      case 'var':
        exprs.bind(statement.variable, exprs.of(statement.value));
        return true;
      case 'store':
        this.store(statement);
        return true;
      case 'if':
        return this.branch(statement);
      case 'loop':
        return this.loop(statement);
      case 'block': {
        const end = this.meetingAfter(statement.body);
        this.jumps.break.set(statement.label, end);
        exprs.facts.apart(() => this.block(statement.body) && this.arrive(end));
        return this.resume(end);
      }
      case 'break':
      case 'continue':
        this.arrive(this.jumps[statement.kind].get(statement.label)!);
        return false;
      case 'return':
        if (statement.value) this.result = joined(this.result, exprs.summaryOf(exprs.of(statement.value)));
        return false;
      case 'barrier':
        for (const memory of this.memories) this.forget(memory);
        return true;
      default:
        for (const expr of expressionsOf(statement)) exprs.of(expr);
        return true;
    }
  }

  private store({ place, value }: StatementOf<'store'>): void {
    const { exprs } = this;
    const indices = indicesOf(place).map((index) => exprs.of(index));
    const stored = exprs.of(value);
    const before = exprs.known(place.root)!;
    // Memory wraps what is stored in JavaScript too.
    if (place.root.space !== 'local') return this.forget(place.root);
    if (place.path.length === 0) return exprs.bind(place.root, stored);
    const fields = fieldsOf(place);
    const kept = indices.length > 0 ? before.doubts : outside(before.doubts, fields);
    const doubts = distinct([...kept, ...inField(settled(stored.doubts), fields)]);
    exprs.bind(place.root, { value: exprs.values.unknown(place.root.type), doubts });
  }

  private forget(memory: Variable): void {
    this.exprs.bind(memory, { ...this.exprs.known(memory)!, value: this.exprs.values.unknown(memory.type) });
  }

  private meetingAfter(block: Block): Meeting {
    return new Meeting([...assignedIn(block)].filter((variable) => this.exprs.known(variable)));
  }

  private arrive(meeting: Meeting): void {
    const { exprs } = this;
    meeting.summaries = meeting.variables.map((variable, k) =>
      joined(meeting.summaries?.[k], exprs.summaryOf(exprs.known(variable)!)),
    );
  }

  /** Goes on from where the paths meet, if any path gets there. */
  private resume({ variables, summaries }: Meeting): boolean {
    summaries?.forEach((summary, k) => this.exprs.bindSummary(variables[k], summary));
    return summaries !== undefined;
  }

  private branch(statement: StatementOf<'if'>): boolean {
    const { exprs } = this;
    const { value } = exprs.of(statement.condition);
    const side = (holds: boolean): boolean => {
      exprs.facts.assume(value, holds);
      return this.block(holds ? statement.then : statement.otherwise);
    };
    const leaving = [true, false].find((holds) => !fallsThrough(holds ? statement.then : statement.otherwise));
    if (leaving !== undefined) {
      exprs.facts.apart(() => side(leaving));
      return side(!leaving);
    }
    const end = this.meetingAfter([statement]);
    for (const holds of [true, false]) exprs.facts.apart(() => side(holds) && this.arrive(end));
    return this.resume(end);
  }

  private loop(loop: StatementOf<'loop'>): boolean {
    const { exprs } = this;
    const head = cached(this.loopHeads, loop.label, () => this.meetingAfter([loop]));
    const end = new Meeting(head.variables);
    this.jumps.break.set(loop.label, end);
    this.arrive(head);
    for (let before = head.summaries!; ; before = head.summaries) {
      exprs.facts.apart(() => this.iteration(loop, head, end));
      head.summaries = head.summaries!.map(({ interval, doubts }, k) => {
        const limits = allValuesOf(head.variables[k].type);
        const ends = interval.map((each, side) =>
          Number.isFinite(each) ? widened(before[k].interval[side], each, limits[side]) : each,
        );
        return { interval: ends as unknown as Interval, doubts };
      });
      const isSame = ({ interval, doubts }: Summary, k: number): boolean =>
        `${interval}` === `${before[k].interval}` && doubts.length === before[k].doubts.length;
      if (head.summaries.every(isSame)) return this.resume(end);
    }
  }

  private iteration(loop: StatementOf<'loop'>, head: Meeting, end: Meeting): void {
    const { exprs } = this;
    const { facts } = exprs;
    const bodyEnd = this.meetingAfter(loop.body);
    const counters = loop.continuing.flatMap((step) => {
      if (step.kind !== 'store' || step.value.kind !== 'binary' || bodyEnd.variables.includes(step.place.root))
        return [];
      const { left, operator } = step.value;
      const first = exprs.known(step.place.root)?.value;
      const isStep = first && left.kind === 'load' && left.place.root === step.place.root && step.value.overflow;
      const isUnsigned = step.value.type.kind === 'scalar' && step.value.type.scalar === 'u32';
      return isStep && isUnsigned && operator === '+' ? [{ variable: step.place.root, first }] : [];
    });
    this.resume(head);
    for (const { variable, first } of counters) facts.assumeGap(first, exprs.known(variable)!.value, 0);

    const leaveUnless = (condition: StatementOf<'loop'>['condition'], stays: boolean): void => {
      if (!condition) return;
      const { value } = exprs.of(condition);
      facts.under(value, !stays, () => this.arrive(end));
      facts.assume(value, stays);
    };
    leaveUnless(loop.condition, true);
    this.jumps.continue.set(loop.label, bodyEnd);
    exprs.facts.apart(() => this.block(loop.body) && this.arrive(bodyEnd));
    if (!this.resume(bodyEnd)) return;
    this.block(loop.continuing);
    leaveUnless(loop.breakIf, false);
    this.arrive(head);
  }
}
