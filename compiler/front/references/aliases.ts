// `const p = items[i]` names a place. In JavaScript, overwriting that place leaves `p` with the old object.
// Where a read can follow such an overwrite, the alias keeps a snapshot, up to date until then, and reads from it.
import { diagnostic } from '../../diagnostics/diagnostic.js';
import { follow, load, placeOf } from '../../ir/build.js';
import type { Block, Expr, Place, Statement } from '../../ir/nodes.js';
import { mapBlocks, mapExpressions, rewriteExpr } from '../../ir/rewrite.js';
import { indicesOf, isBarrier, someExpr } from '../../ir/walk.js';
import type { Attempt } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import { runFlow } from './flow.js';
import { OtherThreads } from './other-threads.js';
import { aliasOf, overwrites, storedBack, surelyHolds, writesInside, type Alias } from './places.js';
import { namesakes } from './namesakes.js';

/**
 * `contested` is attached, but another thread may be overwriting it just now. `unsure` may or may not be
 * detached; `stale` is unsure, and has missed a write that it may have to see.
 */
const STATES = ['attached', 'contested', 'unsure', 'detached', 'stale'] as const;
type State = (typeof STATES)[number];
interface Fact {
  readonly alias: Alias;
  readonly state: State;
}

/** Whether the place is surely a part of the alias, at indices that a store to it cannot change. */
const isPlainlyInside = (place: Place, alias: Alias): boolean =>
  surelyHolds(alias.place, place) &&
  !indicesOf(place).some((index) => someExpr(index, (expr) => expr.kind === 'load' && expr.place.root === place.root));

class AliasFlow {
  readonly needSnapshot = new Set<Alias>();
  /** The aliases that are surely attached at a statement that may change what they name. */
  readonly refreshAfter = new Map<Statement, Alias[]>();
  private readonly facts = new Map<Alias, Record<State, Fact>>();
  private readonly causes = new Map<Alias, Statement>();
  private readonly boundWhileDetached = new Map<Alias, Alias>();

  constructor(
    private readonly attempt: Attempt,
    private readonly others: OtherThreads,
    private readonly mayReach: (written: Place, alias: Alias) => boolean,
  ) {
    for (const alias of attempt.aliases.values()) {
      this.facts.set(
        alias,
        Object.fromEntries(STATES.map((state) => [state, { alias, state }])) as Record<State, Fact>,
      );
    }
  }

  read(place: Place, facts: ReadonlySet<Fact>, statement: Statement): void {
    const alias = aliasOf(place);
    if (!alias || this.attempt.aliases.has(statement) || this.isIn(alias, facts, 'attached')) return;
    if (this.statesOf(alias, facts).includes('stale')) {
      this.report(
        PROBLEMS.staleRead,
        place,
        alias,
        `This read of ${alias.snapshot.name} may or may not see a write made after its place was overwritten.`,
      );
    }
    // What a detached alias is bound from is detached too.
    for (let outer: Alias | undefined = alias; outer; outer = this.boundWhileDetached.get(outer))
      this.needSnapshot.add(outer);
  }

  apply(statement: Statement, facts: Set<Fact>): void {
    const bound = this.attempt.aliases.get(statement);
    if (bound) this.bind(bound, facts);
    else if (statement.kind === 'store') this.store(statement, facts);
    else if (isBarrier(statement)) this.barrier(statement, facts);
  }

  private bind(alias: Alias, facts: Set<Fact>): void {
    const outer = aliasOf(alias.place);
    if (outer && !this.isIn(outer, facts, 'attached')) this.boundWhileDetached.set(alias, outer);
    this.setStates(alias, facts, outer ? this.statesOf(outer, facts) : ['attached']);
  }

  private store(statement: Extract<Statement, { kind: 'store' }>, facts: Set<Fact>): void {
    const { place } = statement;
    const through = aliasOf(place);
    if (through && !this.isAttached(through, facts)) {
      this.report(
        PROBLEMS.detachedWrite,
        place,
        through,
        `This write goes through ${through.snapshot.name}, whose place may have been overwritten since.`,
      );
    }
    const source = storedBack(statement);
    const named = source && aliasOf(source);
    const keepsObject = source && (!named || this.isAttached(named, facts));
    const refreshed: Alias[] = [];
    for (const alias of liveAliases(facts)) {
      if (!this.isAttached(alias, facts) && this.mayReach(place, alias)) this.setStates(alias, facts, ['stale']);
      else if (overwrites(place, alias) && !keepsObject) {
        const after = surelyHolds(place, alias.place) ? 'detached' : 'unsure';
        this.changeStates(alias, facts, (state) => (state === 'stale' || state === 'detached' ? state : after));
        this.causes.set(alias, statement);
      } else if (writesInside(place, alias)) {
        // A load of a contested place is safe only where this thread has just written.
        const mayLoad = isPlainlyInside(place, alias)
          ? this.isAttached(alias, facts)
          : this.isIn(alias, facts, 'attached');
        if (mayLoad) refreshed.push(alias);
        else this.changeStates(alias, facts, (state) => (state === 'detached' ? state : 'stale'));
      }
    }
    this.refreshAfter.set(statement, refreshed);
  }

  /** Past a barrier, the other threads' writes count too. */
  private barrier(statement: Statement, facts: Set<Fact>): void {
    const refreshed: Alias[] = [];
    for (const alias of liveAliases(facts)) {
      if (alias.place.root.space === 'local') continue;
      if (this.others.overwritten.has(alias)) {
        const isChanged = this.others.bringsChange(statement, alias);
        const isIntact = this.isAttached(alias, facts) && !this.others.bringsOverwrite(statement, alias);
        if (isIntact && isChanged) refreshed.push(alias);
        const intact = this.others.overwritesNext(statement, alias) ? 'contested' : 'attached';
        const after = isIntact ? intact : isChanged ? 'stale' : 'unsure';
        this.changeStates(alias, facts, (state) => (state === 'attached' || state === 'contested' ? after : state));
        if (!this.causes.has(alias)) this.causes.set(alias, statement);
      } else if (this.isAttached(alias, facts)) refreshed.push(alias);
    }
    this.refreshAfter.set(statement, refreshed);
  }

  private statesOf(alias: Alias, facts: ReadonlySet<Fact>): State[] {
    return STATES.filter((state) => facts.has(this.fact(alias, state)));
  }

  private isAttached(alias: Alias, facts: ReadonlySet<Fact>): boolean {
    return this.isIn(alias, facts, 'attached', 'contested');
  }

  private isIn(alias: Alias, facts: ReadonlySet<Fact>, ...states: State[]): boolean {
    return this.statesOf(alias, facts).every((state) => states.includes(state));
  }

  private changeStates(alias: Alias, facts: Set<Fact>, next: (state: State) => State): void {
    this.setStates(alias, facts, this.statesOf(alias, facts).map(next));
  }

  private setStates(alias: Alias, facts: Set<Fact>, states: readonly State[]): void {
    for (const state of STATES) facts.delete(this.fact(alias, state));
    for (const state of states) facts.add(this.fact(alias, state));
  }

  private fact(alias: Alias, state: State): Fact {
    return (this.facts.get(alias) as Record<State, Fact>)[state];
  }

  private report(
    problem: (typeof PROBLEMS)['staleRead' | 'detachedWrite'],
    { span }: Place,
    alias: Alias,
    message: string,
  ): void {
    const cause = this.causes.get(alias);
    const why =
      cause?.kind === 'store'
        ? 'its place may be overwritten here'
        : 'another thread may overwrite its place once past this barrier';
    this.attempt.diagnostics.push(
      diagnostic(problem, span, message, { notes: cause ? [{ message: why, span: cause.span }] : [] }),
    );
  }
}

const liveAliases = (facts: ReadonlySet<Fact>): Set<Alias> => new Set([...facts].map(({ alias }) => alias));

export function resolveAliases(body: Block, attempt: Attempt): Block {
  if (attempt.aliases.size === 0) return body;
  const others = new OtherThreads(body, attempt);
  const flow = new AliasFlow(attempt, others, namesakes(body, attempt));
  runFlow(body, flow);

  const direct = ({ root, path, type, span, hasFallback }: Place): Place => ({ root, path, type, span, hasFallback });
  const redirect = (expr: Expr): Expr => {
    if (expr.kind !== 'load') return expr;
    const alias = aliasOf(expr.place);
    if (!alias || !flow.needSnapshot.has(alias)) return { ...expr, place: direct(expr.place) };
    const path = expr.place.path.slice(alias.place.path.length);
    return { ...expr, place: { ...direct(expr.place), root: alias.snapshot, path } };
  };

  const rewrite = (block: Block, outer: readonly Alias[]): Block => {
    const inScope = [...outer];
    return block.flatMap((original): Statement[] => {
      const bound = attempt.aliases.get(original);
      if (bound && !flow.needSnapshot.has(bound)) return [];
      if (bound) inScope.push(bound);
      const statement = mapExpressions(
        mapBlocks(original, (inner) => rewrite(inner, inScope)),
        (expr) => rewriteExpr(expr, redirect),
      );
      const { span } = original;
      const refreshed = (flow.refreshAfter.get(original) ?? []).filter((alias) => inScope.includes(alias));
      const refreshes = refreshed.map((alias): Statement => {
        const isPart = original.kind === 'store' && isPlainlyInside(original.place, alias);
        const from = direct(isPart && 'place' in statement ? statement.place : alias.place);
        const to = follow(placeOf(alias.snapshot), from.path.slice(alias.place.path.length));
        return { kind: 'store', place: to, value: load(from), span };
      });
      // No thread may overwrite a place before all have their snapshots of it.
      const contested = refreshed.filter((alias) => isBarrier(original) && others.overwritten.has(alias));
      const memories = new Set(contested.map(({ place }) => place.root.space as 'shared' | 'buffer'));
      return [
        'place' in statement ? { ...statement, place: direct(statement.place) } : statement,
        ...refreshes,
        ...[...memories].map((memory): Statement => ({ kind: 'barrier', memory, span })),
      ];
    });
  };
  return rewrite(body, []);
}
