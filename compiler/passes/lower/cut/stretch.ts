import type { Block, Statement, Variable } from '../../../ir/nodes.js';
import { jumpsOutOf } from '../../../ir/walk.js';
import { overlap, variablesRead, variablesSet } from './facts.js';

/**
 * Statements with no cut between them. The threads' statements make one phase. The schedule's move in front of it, or
 * behind it where the order matters.
 */
export class Stretch {
  readonly before: Statement[] = [];
  readonly threads: Statement[] = [];
  readonly after: Statement[] = [];
  private readonly readByThreads = new Set<Variable>();
  private readonly setAfter = new Set<Variable>();
  private jumpsAfter = false;

  /** `opening` runs first, for waiting threads too. */
  constructor(
    readonly mayWait: boolean,
    readonly opening: Block = [],
  ) {}

  addCommon(statement: Statement): void {
    const jumps = jumpsOutOf([statement]).length > 0;
    const set = variablesSet([statement]);
    const staysBehind = jumps ? this.threads.length + this.opening.length > 0 : overlap(set, this.readByThreads);
    if (this.after.length === 0 && !staysBehind) {
      this.before.push(statement);
      return;
    }
    this.after.push(statement);
    this.jumpsAfter ||= jumps;
    for (const variable of set) this.setAfter.add(variable);
  }

  /** Whether the statement may run ahead of all that went behind the phase. */
  admits(statement: Statement): boolean {
    return !this.jumpsAfter && !overlap(variablesRead([statement]), this.setAfter);
  }

  addForThreads(statement: Statement): void {
    this.threads.push(statement);
    variablesRead([statement], this.readByThreads);
  }
}
