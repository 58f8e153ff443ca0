// A thread may log any number of lines, and a draw captures a fixed number of words. But until a phase's writes are applied,
// it can be run again. So two rehearsals go before a phase that logs, which write nothing else:
// - One counts each thread's lines. The count is a request, whose answer is the number of the thread's first line.
// - One has a vertex for each line of the log, which finds the thread that it belongs to, and runs that as far as the line.
import { MAX_LOG_LINES } from '../../../runtime/core/format.js';
import { logStatements } from '../../analysis/interface.js';
import { int, plus } from '../../ir/arithmetic.js';
import { binary, convert, literal, load, placeOf, read, unary, vectorInput, zero } from '../../ir/build.js';
import { Emitter } from '../../ir/emitter.js';
import type { Block, Expr, Kernel, Label, StatementOf, Variable } from '../../ir/nodes.js';
import { mapBlocks, rewriteStatements } from '../../ir/rewrite.js';
import { scalarCount } from '../../ir/scalars-of.js';
import { assign, declare, elementAt, storeTo, when } from '../../ir/statements.js';
import { arrayType, I32, U32, type Type } from '../../ir/types.js';
import { someStatement } from '../../ir/walk.js';
import { writeDense } from '../../memory/dense.js';
import type { Cut, Phase } from '../../passes/lower/cut/index.js';
import { VERTEX } from './inputs.js';

type Log = StatementOf<'log'>;

/** Fewer lines are kept if they are so long that they would take more. */
const MAX_LOG_WORDS = 1 << 20;

/** A phase that runs for the sake of its `ending`. Its other writes are seen only by the thread itself. */
export interface Rehearsal {
  readonly opening: Block;
  /** Runs after the body, also when that returns. It scatters to `memory`. */
  readonly ending: Block;
  readonly memory: Variable;
  /** Only if the vertices are not the threads. */
  readonly vertices?: {
    readonly count: number;
    /** Stand in the body for what `start` gives. */
    readonly placeholders: readonly Variable[];
    /** Takes the batch's number of threads. Gives the number in the batch of the thread to run, then the placeholders' values. */
    start(threads: Expr, out: Emitter): Expr[];
  };
}

export type RehearsedPhase = Phase & { readonly rehearsal?: Rehearsal };

/** Runs first, while the statements are those that the kernel's interface lists. */
export function numberLogs(kernel: Kernel): Kernel {
  let site = 0;
  const number = (block: Block): Block =>
    block.map((statement) =>
      statement.kind === 'log' ? { ...statement, site: site++ } : mapBlocks(statement, number),
    );
  return { ...kernel, body: number(kernel.body) };
}

const valuesOf = ({ site, parts }: Log): Expr[] => [
  int(site!),
  vectorInput('globalId'),
  ...parts.filter((part) => typeof part !== 'string'),
];

const wordsOf = (log: Log): number => valuesOf(log).reduce((sum, { type }) => sum + scalarCount(type), 0);

const replaceLogs = (body: Block, replace: (log: Log) => Block): Block =>
  rewriteStatements(body, (statement) => (statement.kind === 'log' ? replace(statement) : statement));

export class LogMemory {
  /** These two name one scratch memory, which `Plan.log` describes. */
  readonly count: Variable;
  readonly lines: Variable;
  readonly wordsInLine: number;
  readonly mostLines: number;

  /** The kernel logs. `answers` is as in requests.ts, but the phase that is rehearsed may still need those. */
  constructor(
    kernel: Kernel,
    readonly answers: Variable,
  ) {
    const { span } = kernel;
    this.wordsInLine = Math.max(...logStatements(kernel).map(wordsOf));
    this.mostLines = Math.min(MAX_LOG_LINES, Math.floor(MAX_LOG_WORDS / this.wordsInLine));
    this.count = { name: 'logCount', type: arrayType({ kind: 'atomic', scalar: 'u32' }), space: 'buffer', span };
    this.lines = { name: 'logLines', type: arrayType(arrayType(U32, this.wordsInLine)), space: 'buffer', span };
  }

  /** Afterwards no phase has a log statement. */
  rehearse(cut: Cut): Cut {
    const phases = new Map<Label, RehearsedPhase>();
    const schedule = rewriteStatements(cut.schedule, (statement) => {
      const phase = statement.kind === 'block' && cut.phases.get(statement.label);
      if (!phase) return statement;
      const all = someStatement(phase.body, ({ kind }) => kind === 'log')
        ? [this.counting(phase), this.capturing(phase), { ...phase, body: replaceLogs(phase.body, () => []) }]
        : [phase];
      return all.map((each) => {
        const label = { name: 'phase' };
        phases.set(label, each);
        return { ...statement, label };
      });
    });
    return { ...cut, schedule, phases };
  }

  private counting(phase: Phase): RehearsedPhase {
    const { span } = phase;
    const out = new Emitter(span);
    const logged = out.local('logged', zero(U32));
    const place = elementAt(this.count, 0);
    return {
      ...phase,
      body: replaceLogs(phase.body, () => [assign(logged, binary('+', read(logged), literal('u32', 1)), span)]),
      rehearsal: {
        opening: out.statements,
        ending: [{ kind: 'atomic', operation: 'add', place, args: [read(logged)], answers: this.answers, span }],
        memory: this.count,
      },
    };
  }

  private capturing(phase: Phase): RehearsedPhase {
    const { span } = phase;
    const variable = (name: string, type: Type, space: Variable['space']): Variable => ({ name, type, space, span });
    const [number, skipped] = [variable('lineNumber', I32, 'uniform'), variable('linesBefore', I32, 'uniform')];
    const [line, left] = [variable('line', arrayType(U32, this.wordsInLine), 'local'), variable('left', I32, 'local')];
    const isFound = binary('<', read(left), int(0));

    const body = replaceLogs(phase.body, (log) => {
      const out = new Emitter(log.span);
      let first = 0;
      for (const value of valuesOf(log)) {
        const logged = placeOf(out.bind('logged', value));
        out.emit(...writeDense(logged, int(first), (at, word) => [storeTo(elementAt(line, at), word, span)]));
        first += scalarCount(value.type);
      }
      return [
        assign(left, plus(read(left), -1), span),
        when(isFound, [...out.statements, { kind: 'return', span }], span),
      ];
    });
    const isInPhase = (): Expr => binary('>=', read(skipped), int(0));
    const store = storeTo(elementAt(this.lines, plus(read(number), 1)), read(line), span);
    return {
      ...phase,
      body: [when(unary('!', isInPhase()), [{ kind: 'return', span }], span), ...body],
      rehearsal: {
        opening: [declare(line, zero(line.type)), declare(left, read(skipped))],
        ending: [when(binary('&&', isInPhase(), isFound), [store], span)],
        memory: this.lines,
        vertices: {
          count: this.mostLines,
          placeholders: [number, skipped],
          start: (threads, out) => this.findThread(threads, out),
        },
      },
    };
  }

  /** The last thread whose first line is not after the vertex's, that line's number, and how many of the thread's go before it. */
  private findThread(threads: Expr, out: Emitter): Expr[] {
    const { span } = out;
    const number = read(out.bind('lineNumber', VERTEX));
    const startOf = (thread: Expr): Expr => load(elementAt(this.answers, thread));
    const isReached = (start: Expr): Expr => binary('<=', start, convert(number, 'u32'));
    const [low, high] = [out.local('low', int(0)), out.local('high', threads)];
    const step = new Emitter(span);
    const middle = read(step.bind('middle', binary('>>', plus(read(low), read(high)), literal('u32', 1))));
    step.emit(when(isReached(startOf(middle)), [assign(low, middle, span)], span, [assign(high, middle, span)]));
    const condition = binary('<', plus(read(low), 1), read(high));
    out.emit({ kind: 'loop', label: { name: 'search' }, condition, body: step.statements, continuing: [], span });

    const start = read(out.bind('start', startOf(read(low))));
    const total: Variable = { name: 'total', type: U32, space: 'value', span };
    out.emit({ kind: 'atomic', operation: 'load', place: elementAt(this.count, 0), args: [], result: total, span });
    const skipped = out.local('linesBefore', int(-1));
    const isInPhase = binary('&&', isReached(start), unary('!', isReached(read(total))));
    out.emit(when(isInPhase, [assign(skipped, binary('-', number, convert(start, 'i32')), span)], span));
    return [read(low), number, read(skipped)];
  }
}
