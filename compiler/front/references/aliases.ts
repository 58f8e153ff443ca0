// `const p = items[i]` names a place. In JavaScript, overwriting that place leaves `p` with the old object.
// Where a read can follow such an overwrite, the alias keeps a snapshot, up to date until then, and reads from it.
import { diagnostic } from '../../diagnostics/diagnostic.js';
import { load, placeOf } from '../../ir/build.js';
import type { Block, Expr, Place, Statement } from '../../ir/nodes.js';
import { mapBlocks, mapExpressions, rewriteExpr } from '../../ir/rewrite.js';
import type { Attempt } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import { runFlow } from './flow.js';
import { OtherThreads } from './other-threads.js';
import { aliasOf, overwrites, surelyHolds, writesInside, type Alias } from './places.js';

/** `unsure` may or may not be detached; `stale` is unsure, and has missed a write that it may have to see. */
const STATES = ['attached', 'unsure', 'detached', 'stale'] as const;
type State = (typeof STATES)[number];
interface Fact {
  readonly alias: Alias;
  readonly state: State;
}

/** `items[i] = p`, where `p` is `items[i]`. */
function storesBack(statement: Statement, alias: Alias): boolean {
  if (statement.kind !== 'store' || statement.value.kind !== 'load' || aliasOf(statement.value.place) !== alias)
    return false;
  const { path } = alias.place;
  return (
    statement.value.place.path.length === path.length &&
    statement.place.path.length === path.length &&
    surelyHolds(statement.place, alias.place)
  );
}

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
    if (!alias || this.attempt.aliases.has(statement) || this.isAttached(alias, facts)) return;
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
    else if (statement.kind === 'barrier' || statement.kind === 'uniformLoad') this.barrier(statement, facts);
  }

  private bind(alias: Alias, facts: Set<Fact>): void {
    const outer = aliasOf(alias.place);
    if (outer && !this.isAttached(outer, facts)) this.boundWhileDetached.set(alias, outer);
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
    const refreshed: Alias[] = [];
    for (const alias of liveAliases(facts)) {
      const states = this.statesOf(alias, facts);
      if (overwrites(place, alias) && !(storesBack(statement, alias) && this.isAttached(alias, facts))) {
        const after = surelyHolds(place, alias.place) ? 'detached' : 'unsure';
        this.setStates(
          alias,
          facts,
          states.map((state) => (state === 'attached' || state === 'unsure' ? after : state)),
        );
        this.causes.set(alias, statement);
      } else if (writesInside(place, alias)) {
        if (this.isAttached(alias, facts)) refreshed.push(alias);
        else
          this.setStates(
            alias,
            facts,
            states.map((state) => (state === 'detached' ? state : 'stale')),
          );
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
        // The snapshot cannot be brought up to date here: that load would race with the overwrite.
        const after = this.others.bringsChange(statement, alias) ? 'stale' : 'unsure';
        this.setStates(
          alias,
          facts,
          this.statesOf(alias, facts).map((state) => (state === 'attached' ? after : state)),
        );
        if (!this.causes.has(alias)) this.causes.set(alias, statement);
      } else if (this.isAttached(alias, facts)) refreshed.push(alias);
    }
    this.refreshAfter.set(statement, refreshed);
  }

  private statesOf(alias: Alias, facts: ReadonlySet<Fact>): State[] {
    return STATES.filter((state) => facts.has(this.fact(alias, state)));
  }

  private isAttached(alias: Alias, facts: ReadonlySet<Fact>): boolean {
    return this.statesOf(alias, facts).every((state) => state === 'attached');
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
  const flow = new AliasFlow(attempt, new OtherThreads(body, attempt));
  runFlow(body, flow);

  const direct = ({ root, path, type, span }: Place): Place => ({ root, path, type, span });
  const redirect = (expr: Expr): Expr => {
    if (expr.kind !== 'load') return expr;
    const alias = aliasOf(expr.place);
    if (!alias || !flow.needSnapshot.has(alias)) return load(direct(expr.place));
    return load({ ...direct(expr.place), root: alias.snapshot, path: expr.place.path.slice(alias.place.path.length) });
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
      const refreshes = (flow.refreshAfter.get(original) ?? [])
        .filter((alias) => inScope.includes(alias))
        .map(({ snapshot, place }): Statement => ({
          kind: 'store',
          place: placeOf(snapshot),
          value: load(direct(place)),
          span: original.span,
        }));
      return ['place' in statement ? { ...statement, place: direct(statement.place) } : statement, ...refreshes];
    });
  };
  return rewrite(body, []);
}
