// Sorts statements into the schedule's and the threads'. It assumes that the schedule can hold every variable and steer
// every jump, gives up on those for which that proves wrong, and starts again until nothing changes.
import { int } from '../../../ir/arithmetic.js';
import { binary, literal, placeOf, read, unary } from '../../../ir/build.js';
import { cached } from '../../../ir/collections.js';
import type { Block, Expr, Jump, Label, Statement, StatementOf, Variable } from '../../../ir/nodes.js';
import { rewriteStatements } from '../../../ir/rewrite.js';
import type { Span } from '../../../ir/span.js';
import { storeTo, when } from '../../../ir/statements.js';
import { I32 } from '../../../ir/types.js';
import { blocksOf, declaredIn, expressionsOf, isJump, jumpsOutOf, someExpr, someStatement } from '../../../ir/walk.js';
import { holdsCut, variablesSet } from './facts.js';
import { Stretch } from './stretch.js';

export interface DraftPhase {
  /** Lets threads rejoin, and ends the phase for those that still wait. */
  readonly entry: Block;
  readonly body: Block;
  readonly span: Span;
}

export interface Draft {
  readonly schedule: Block;
  /** The phases, which still declare their variables and read each other's. */
  readonly bodies: ReadonlyMap<Label, DraftPhase>;
  readonly common: ReadonlySet<Variable>;
  readonly waiting?: Variable;
  readonly polled: ReadonlySet<Label>;
}

type Scope = StatementOf<'loop' | 'block'>;

/** What `waiting` holds once a thread has returned. Other values are the tickets of the places that it waits for. */
const RETURNED = -1;

export function draftSchedule(body: Block, span: Span, isCommon?: (leaf: Expr) => boolean): Draft {
  const scheduler = new Scheduler(body, span, isCommon);
  for (;;) {
    const progress = scheduler.progress();
    const draft = scheduler.draft();
    if (scheduler.progress() === progress) return draft;
  }
}

class Scheduler {
  private readonly common: Set<Variable>;
  private readonly waiting: Variable;
  private readonly tickets = { break: new Map<Label, number>(), continue: new Map<Label, number>() };
  /** The loops and blocks in which a thread may start to wait. */
  private readonly masked = new Set<Label>();
  private readonly branchesAsBlocks = new Map<Statement, Scope>();

  private bodies = new Map<Label, DraftPhase>();
  private polled = new Set<Label>();
  private readonly scopes: Scope[] = [];
  private someReturned = false;
  private out: Statement[] = [];
  private stretch = new Stretch(false);

  constructor(
    private readonly body: Block,
    span: Span,
    private readonly isCommonLeaf?: (leaf: Expr) => boolean,
  ) {
    const declared = isCommonLeaf ? [...declaredIn(body)] : [];
    this.common = new Set(declared.filter(({ type }) => type.kind === 'scalar' || type.kind === 'vector'));
    this.waiting = { name: 'waiting', type: I32, space: 'local', span };
  }

  /** Grows with every assumption that is given up. */
  progress(): number {
    return this.tickets.break.size + this.tickets.continue.size + this.masked.size - this.common.size;
  }

  draft(): Draft {
    this.bodies = new Map();
    this.polled = new Set();
    this.someReturned = false;
    this.out = [];
    this.stretch = new Stretch(false);
    const tail = this.body.findLastIndex(holdsCut) + 1;
    for (const statement of this.body.slice(0, tail)) this.add(statement);
    // No cut follows these, so a `return` among them is just the end of the phase.
    for (const statement of this.body.slice(tail)) this.addToPhase(statement);
    if (this.stretch.threads.length > 0) this.flush();
    const waiting = this.someReturned || this.masked.size > 0 ? this.waiting : undefined;
    return { schedule: this.out, bodies: this.bodies, common: this.common, waiting, polled: this.polled };
  }

  private add(statement: Statement): void {
    const { span } = statement;
    if (statement.kind === 'barrier') this.addAlone(statement);
    else if (statement.kind === 'subgroup') this.addSubgroup(statement);
    else if (this.isCommonStatement(statement)) this.stretch.addCommon(statement);
    else if (statement.kind === 'if' && this.isCommon(statement.condition) && this.steersSchedule(statement)) {
      this.flush();
      this.addAlone({ ...statement, then: this.nested(statement.then), otherwise: this.nested(statement.otherwise) });
    } else if (!holdsCut(statement)) this.addToPhase(this.withMaskedJumps(statement));
    else if (statement.kind === 'if')
      this.addScope(cached(this.branchesAsBlocks, statement, () => this.branchAsBlock(statement, span)));
    else if (statement.kind === 'loop' || statement.kind === 'block') this.addScope(statement);
  }

  private steersSchedule(statement: Statement): boolean {
    return holdsCut(statement) || jumpsOutOf([statement]).some((jump) => this.canSteer(jump));
  }

  private addAlone(statement: Statement): void {
    this.flush();
    this.out.push(statement);
  }

  private addSubgroup(statement: StatementOf<'subgroup'>): void {
    const { span, result } = statement;
    this.common.delete(result);
    const args = statement.args.map((value) => {
      if (value.kind === 'literal') return value;
      const variable: Variable = { name: 'operand', type: value.type, space: 'local', span };
      this.addToPhase({ kind: 'var', variable, value, span });
      return read(variable);
    });
    this.addAlone({ ...statement, args });
  }

  private addToPhase(statement: Statement): void {
    for (const variable of variablesSet([statement])) this.common.delete(variable);
    if (!this.stretch.admits(statement)) this.flush();
    this.stretch.addForThreads(statement);
  }

  private addScope(scope: Scope): void {
    this.flush();
    this.scopes.push(scope);
    const scheduled = scope.kind === 'loop' ? this.scheduleLoop(scope) : { ...scope, body: this.nested(scope.body) };
    this.scopes.pop();
    this.out.push(scheduled);
    this.stretch = new Stretch(this.mayWait(), this.rejoin(this.tickets.break.get(scope.label), scope.span));
  }

  private scheduleLoop(loop: StatementOf<'loop'>): Statement {
    const { label, span, condition, breakIf } = loop;
    const leaveIf = (test: Expr): Block => [when(test, [{ kind: 'break', label, span }], span)];
    if (this.mayWait()) this.polled.add(label);
    const testsFirst = condition && !this.isCommon(condition);
    const body = this.nested([...(testsFirst ? leaveIf(unary('!', condition)) : []), ...loop.body]);
    const testsLast = breakIf && !this.isCommon(breakIf);
    const continuing = this.nested(
      [...loop.continuing, ...(testsLast ? leaveIf(breakIf) : [])],
      this.rejoin(this.tickets.continue.get(label), span),
    );
    return {
      ...loop,
      condition: testsFirst ? undefined : condition,
      body,
      continuing,
      breakIf: testsLast ? undefined : breakIf,
    };
  }

  /** A branch that the schedule cannot take: it runs both sides, and each thread waits out one. */
  private branchAsBlock(statement: StatementOf<'if'>, span: Span): Scope {
    const [whole, then]: Label[] = [{ name: 'branch' }, { name: 'then' }];
    const body = [when(unary('!', statement.condition), [{ kind: 'break', label: then, span }], span)];
    body.push(...statement.then);
    let scope: Scope = { kind: 'block', label: then, body, span };
    if (statement.otherwise.length > 0) {
      body.push({ kind: 'break', label: whole, span });
      scope = { kind: 'block', label: whole, body: [scope, ...statement.otherwise], span };
    }
    return scope;
  }

  private nested(block: Block, opening?: Block): Block {
    const outer = this.out;
    const inner = (this.out = []);
    this.stretch = new Stretch(this.mayWait(), opening);
    for (const statement of block) this.add(statement);
    this.flush();
    this.out = outer;
    return inner;
  }

  private flush(): void {
    const { before, opening, threads, after, mayWait } = this.stretch;
    this.out.push(...before);
    const first = threads.at(0) ?? opening.at(0);
    if (first) {
      const { span } = first;
      const waits = binary('!=', read(this.waiting), literal('i32', 0));
      const guard = mayWait && threads.length > 0 ? [when(waits, [{ kind: 'return', span }], span)] : [];
      const label = { name: 'phase' };
      this.bodies.set(label, { entry: [...opening, ...guard], body: threads, span });
      this.out.push({ kind: 'block', label, body: [], span });
    }
    this.out.push(...after);
    this.stretch = new Stretch(this.mayWait());
  }

  private mayWait(): boolean {
    return this.someReturned || this.scopes.some(({ label }) => this.masked.has(label));
  }

  private setWaiting(value: number, span: Span): Statement {
    return storeTo(placeOf(this.waiting), int(value), span);
  }

  private rejoin(ticket: number | undefined, span: Span): Block {
    if (ticket === undefined) return [];
    return [when(binary('==', read(this.waiting), literal('i32', ticket)), [this.setWaiting(0, span)], span)];
  }

  /** The enclosing scopes from a jump's target inwards. */
  private scopesLeftBy(jump: Jump): Scope[] {
    return this.scopes.slice(jump.kind === 'return' ? 0 : this.scopes.findIndex(({ label }) => label === jump.label));
  }

  /** The schedule must not jump past a place that threads wait for. */
  private canSteer(jump: Jump): boolean {
    return this.scopesLeftBy(jump).every(({ label }) => {
      if (jump.kind === 'return' || label !== jump.label) {
        return !this.tickets.break.has(label) && !this.tickets.continue.has(label);
      }
      return jump.kind === 'continue' || !this.tickets.continue.has(label);
    });
  }

  private withMaskedJumps(statement: Statement): Statement {
    const escaping = new Set<Statement>(jumpsOutOf([statement]));
    if (escaping.size === 0) return statement;
    const { span } = statement;
    const body = rewriteStatements([statement], (part) =>
      isJump(part) && escaping.has(part)
        ? [this.setWaiting(this.ticketFor(part), part.span), { kind: 'return', span: part.span }]
        : part,
    );
    return body.length === 1 ? body[0] : { kind: 'block', label: { name: 'jump' }, body, span };
  }

  private ticketFor(jump: Jump): number {
    const left = this.scopesLeftBy(jump);
    for (const { label } of left) this.masked.add(label);
    if (jump.kind === 'return') {
      this.someReturned = true;
      return RETURNED;
    }
    const tickets = this.tickets[jump.kind];
    let ticket = tickets.get(jump.label);
    if (ticket === undefined) {
      ticket = this.tickets.break.size + this.tickets.continue.size + 1;
      tickets.set(jump.label, ticket);
      // A thread that waits misses these stores, and sees the variables again when it rejoins.
      const skipped = jump.kind === 'break' ? [left[0]] : left[0].body;
      const inner = declaredIn(skipped);
      for (const variable of variablesSet(skipped)) if (!inner.has(variable)) this.common.delete(variable);
    }
    return ticket;
  }

  private isCommon(expr: Expr): boolean {
    const { isCommonLeaf } = this;
    if (!isCommonLeaf) return false;
    return !someExpr(expr, (part) => {
      if (part.kind !== 'load') return LEAVES.has(part.kind) && !isCommonLeaf(part);
      const { root } = part.place;
      if (root.space === 'value' || root.space === 'local') return !this.common.has(root);
      return root.space === 'shared' || !isCommonLeaf(part);
    });
  }

  private isCommonStatement(statement: Statement): boolean {
    const isSimple = (part: Statement): boolean => {
      if (!expressionsOf(part).every((expr) => this.isCommon(expr))) return false;
      if (part.kind === 'let' || part.kind === 'var') return this.common.has(part.variable);
      if (part.kind === 'store') return this.common.has(part.place.root);
      // If every thread has left, the loop might never end.
      if (part.kind === 'loop') return this.isCommonLeaf !== undefined && !this.mayWait();
      return isJump(part) || blocksOf(part).length > 0;
    };
    return (
      !someStatement([statement], (part) => !isSimple(part)) &&
      jumpsOutOf([statement]).every((jump) => this.canSteer(jump))
    );
  }
}

const LEAVES: ReadonlySet<Expr['kind']> = new Set(['input', 'length', 'imageSize', 'imageLoad']);
