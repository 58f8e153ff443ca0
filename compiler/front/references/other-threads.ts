// What the other threads of a workgroup, which run the same code, may do to the place that an alias names.
import type { Block, Expr, Place, Statement, Variable } from '../../ir/nodes.js';
import { indicesOf, walkStatements } from '../../ir/walk.js';
import type { Attempt } from '../lowering/context.js';
import { runFlow } from './flow.js';
import { overwrites, surelyHolds, writesInside, type Alias } from './places.js';

export class OtherThreads {
  /** The aliases whose place another thread may overwrite after they are bound. */
  readonly overwritten = new Set<Alias>();
  /** For each barrier, the places that may have been stored to since the one before. */
  private readonly storedBefore = new Map<Statement, Place[]>();
  private readonly definitions = new Map<Variable, Expr>();

  constructor(body: Block, attempt: Attempt) {
    walkStatements(body, (each) => each.kind === 'let' && this.definitions.set(each.variable, each.value));
    runFlow<Alias>(body, {
      read: () => undefined,
      apply: (statement, bound) => {
        const alias = attempt.aliases.get(statement);
        if (alias) bound.add(alias);
        if (statement.kind !== 'store') return;
        const { place } = statement;
        for (const earlier of bound) {
          if (overwrites(place, earlier) && !this.isOwnElement(place, earlier.place)) this.overwritten.add(earlier);
        }
      },
    });
    if (this.overwritten.size === 0) return;
    runFlow<Place>(body, {
      read: () => undefined,
      apply: (statement, stored) => {
        if (statement.kind === 'store' && statement.place.root.space !== 'local') stored.add(statement.place);
        if (statement.kind !== 'barrier' && statement.kind !== 'uniformLoad') return;
        this.storedBefore.set(statement, [...stored]);
        stored.clear();
      },
    });
  }

  /** Whether this barrier may bring another thread's write to a part of the alias. */
  bringsChange(barrier: Statement, alias: Alias): boolean {
    const stored = this.storedBefore.get(barrier) ?? [];
    return stored.some((place) => writesInside(place, alias) && !this.isOwnElement(alias.place, place));
  }

  private isOwnElement(outer: Place, inner: Place): boolean {
    return surelyHolds(outer, inner) && indicesOf(outer).some((index) => this.isOwnId(index));
  }

  private isOwnId(index: Expr | undefined): boolean {
    if (index?.kind === 'load') return this.isOwnId(this.definitions.get(index.place.root));
    if (index?.kind === 'swizzle') return this.isOwnId(index.of);
    return index?.kind === 'input' && ['globalId', 'localId', 'localIndex'].includes(index.name);
  }
}
