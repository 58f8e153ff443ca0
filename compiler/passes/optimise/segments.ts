// Gathers the code of several threads that run in step. What they share is done once. The rest goes into segments, each
// of which is run for every thread before the next.
import { accessesOf } from '../../analysis/access.js';
import { Emitter } from '../../ir/emitter.js';
import type { Block, Label, Statement, Variable } from '../../ir/nodes.js';
import type { Span } from '../../ir/span.js';
import { assignedIn, declaredBy, someStatement } from '../../ir/walk.js';
import { hasLoads, hidesBranch, writesMemory } from './thread-dependence.js';

/** Marks the `block` statements that stand for segments. */
export const SEGMENT: Label = { name: 'segment' };

/** A driver keeps loads behind the stores and branches before them, so all threads' loads get a segment ahead of those. */
export class Segments {
  /** Whatever is emitted here goes ahead of the segments that have not ended. */
  readonly done: Emitter;
  private early: Statement[] = [];
  /** From the first store, or hidden branch, on. */
  private late: Statement[] = [];

  /** `written`: the memory that the kernel changes anywhere. */
  constructor(
    private readonly written: ReadonlySet<Variable>,
    span: Span,
  ) {
    this.done = new Emitter(span);
  }

  /** For each thread. */
  each(...statements: Statement[]): void {
    for (const statement of statements) {
      if (someStatement([statement], writesMemory) || (hidesBranch(statement) && !hasLoads([statement])))
        this.late.push(statement);
      else if (this.late.length === 0) this.early.push(statement);
      else if (statement.kind === 'let' && this.mayOvertake(statement, this.late)) this.early.push(statement);
      else if (!hasLoads([statement])) this.late.push(statement);
      else {
        this.end();
        this.early.push(statement);
      }
    }
  }

  /** Once for all threads. */
  shared(statement: Statement, mayGoAhead = false): void {
    if (!mayGoAhead || !this.mayOvertake(statement, [...this.early, ...this.late])) this.end();
    this.done.emit(statement);
  }

  end(): void {
    const { early, late, done } = this;
    for (const body of hasLoads(early) ? [early, late] : [[...early, ...late]]) {
      if (body.length > 0) done.emit({ kind: 'block', label: SEGMENT, body, span: done.span });
    }
    [this.early, this.late] = [[], []];
  }

  private mayOvertake(declaration: Statement, others: Block): boolean {
    const changed = new Set([
      ...others.map(declaredBy),
      ...assignedIn(others),
      ...(someStatement(others, writesMemory) ? this.written : []),
    ]);
    return ![...accessesOf([declaration]).keys()].some((variable) => changed.has(variable));
  }
}
