// A forward analysis over structured control flow, of facts that may hold.
import type { Block, Expr, Label, Place, Statement } from '../../ir/nodes.js';
import { expressionsOf, walkExpr } from '../../ir/walk.js';

export interface Flow<Fact> {
  /** Sees each place that is read, before its statement takes effect. */
  read(place: Place, facts: ReadonlySet<Fact>, statement: Statement): void;
  /** Changes the facts by a statement that holds no blocks. Its last visit sees all that can hold there. */
  apply(statement: Statement, facts: Set<Fact>): void;
  /** Sees what holds wherever the body ends. */
  leave?(facts: ReadonlySet<Fact>): void;
}

export function runFlow<Fact>(body: Block, flow: Flow<Fact>): void {
  type Facts = Set<Fact> | undefined;
  const union = (a: Facts, b: Facts): Facts => (a || b ? new Set([...(a ?? []), ...(b ?? [])]) : undefined);
  const jumps = { break: new Map<Label, Facts>(), continue: new Map<Label, Facts>() };
  // Kept between visits, so that nested loops do not each start over.
  const loopHeads = new Map<Label, Facts>();

  function readAll(expr: Expr | undefined, facts: Facts, statement: Statement): void {
    if (expr && facts) walkExpr(expr, (part) => part.kind === 'load' && flow.read(part.place, facts, statement));
  }

  function run(block: Block, before: Facts): Facts {
    let facts = union(before, undefined);
    for (const statement of block) facts &&= step(statement, facts);
    return facts;
  }

  function step(statement: Statement, facts: Set<Fact>): Facts {
    if (statement.kind === 'loop') {
      const { label, condition, breakIf } = statement;
      let head = union(loopHeads.get(label), facts);
      for (;;) {
        readAll(condition, head, statement);
        const end = run(statement.continuing, union(run(statement.body, head), jumps.continue.get(label)));
        readAll(breakIf, end, statement);
        const next = union(head, end);
        loopHeads.set(label, next);
        if (next?.size === head?.size) return union(jumps.break.get(label), union(condition && head, breakIf && end));
        head = next;
      }
    }
    for (const expr of expressionsOf(statement)) readAll(expr, facts, statement);
    switch (statement.kind) {
      case 'if':
        return union(run(statement.then, facts), run(statement.otherwise, facts));
      case 'block':
        return union(run(statement.body, facts), jumps.break.get(statement.label));
      case 'break':
      case 'continue':
        jumps[statement.kind].set(statement.label, union(jumps[statement.kind].get(statement.label), facts));
        return undefined;
      case 'return':
        flow.leave?.(facts);
        return undefined;
      default:
        flow.apply(statement, facts);
        return facts;
    }
  }

  const end = run(body, new Set());
  if (end) flow.leave?.(end);
}
