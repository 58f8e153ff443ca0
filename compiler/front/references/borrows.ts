// A variable that can name one of several structs (`best = items[j]`, `c ? a : b`) holds a copy. That equals JavaScript
// as long as no write to the copy or to its source would have been seen through the other. This checks that none is.
import { diagnostic } from '../../diagnostics/diagnostic.js';
import { placeOf } from '../../ir/build.js';
import { cached, cachedIn } from '../../ir/collections.js';
import { samePlace } from '../../ir/equal.js';
import type { Block, Place, Statement, Variable } from '../../ir/nodes.js';
import type { Span } from '../../ir/span.js';
import { sameType } from '../../ir/types.js';
import type { Attempt } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import { runFlow } from './flow.js';
import { aliasOf, mayOverlap, type Alias } from './places.js';
import { isUnion } from '../unions/shapes.js';
import { reassigned } from './identity.js';

type Fact =
  /** In JavaScript the two places may be one object. Each link has its mirror image. */
  | { readonly kind: 'link'; readonly from: Place; readonly to: Place; readonly span: Span }
  /** This place has missed a write. */
  | { readonly kind: 'stale'; readonly place: Place; readonly span: Span }
  /** The alias names the object in this variable: its own, or a stand-in once that has been given another. */
  | { readonly kind: 'names'; readonly alias: Alias; readonly root: Variable };

export function checkBorrows(body: Block, attempt: Attempt): void {
  if (attempt.borrows.size === 0) return;
  // A fact must be the same object each time that a loop finds it.
  const interned = new Map<object, Map<object, Fact>>();
  const intern = (a: object, b: object, fact: Fact): Fact => cachedIn(interned, a, b, () => fact);
  const wholeVariables = new Map<Statement, Place>();
  const standIns = new Map<Statement, Variable[]>();
  const moved = new Map<object, Map<object, Place>>();
  const within = (root: Variable, place: Place): Place =>
    root === place.root ? place : cachedIn(moved, root, place.path, () => ({ ...place, root }));
  const naming = (alias: Alias, root: Variable): Fact => intern(alias, root, { kind: 'names', alias, root });

  /** The places that stand for what is read here. */
  function meaningsOf(place: Place, facts: ReadonlySet<Fact>): Place[] {
    const alias = aliasOf(place);
    const roots = [...(alias ? facts : [])].flatMap((fact) =>
      fact.kind === 'names' && fact.alias === alias ? fact.root : [],
    );
    return roots.length > 0 ? roots.map((root) => within(root, place)) : [place];
  }

  function forget(root: Variable, facts: Set<Fact>): void {
    for (const fact of facts) {
      const places = fact.kind === 'link' ? [fact.from, fact.to] : fact.kind === 'stale' ? [fact.place] : [];
      if (places.some((place) => place.root === root)) facts.delete(fact);
    }
  }

  function link(a: Place, b: Place, span: Span, facts: Set<Fact>): void {
    facts.add(intern(a, b, { kind: 'link', from: a, to: b, span }));
    facts.add(intern(b, a, { kind: 'link', from: b, to: a, span }));
  }

  /** Aliases keep the object that a variable had, as in `[a, b] = [b, a]`. */
  function detach(statement: Statement, { root }: Place, facts: Set<Fact>): void {
    // One stands for what this statement overwrote last, and one for all before that.
    const [old, older] = cached(standIns, statement, () => [{ ...root }, { ...root }]);
    handOver(old, older, facts);
    forget(old, facts);
    handOver(root, old, facts);
  }

  function handOver(root: Variable, heir: Variable, facts: Set<Fact>): void {
    if (![...facts].some((fact) => fact.kind === 'names' && fact.root === root)) return;
    for (const fact of [...facts]) {
      if (fact.kind === 'names' && fact.root === root && facts.delete(fact)) facts.add(naming(fact.alias, heir));
      else if (fact.kind === 'link' && fact.from.root === root && fact.to.root !== heir)
        link(within(heir, fact.from), fact.to, fact.span, facts);
      else if (fact.kind === 'stale' && fact.place.root === root) {
        const place = within(heir, fact.place);
        facts.add(intern(heir, place, { ...fact, place }));
      }
    }
  }

  function bind(alias: Alias, facts: Set<Fact>): void {
    const roots = meaningsOf(alias.place, facts).map(({ root }) => root);
    for (const fact of facts) if (fact.kind === 'names' && fact.alias === alias) facts.delete(fact);
    for (const root of roots) facts.add(naming(alias, root));
  }

  function rebind(statement: Statement, target: Place, facts: Set<Fact>): void {
    const source = attempt.borrows.get(statement);
    // In `a = a.next()` the method may have returned `this`.
    if (source && meaningsOf(source, facts).every((place) => samePlace(place, target))) return;
    if (statement.kind === 'store') detach(statement, target, facts);
    const named = source ? meaningsOf(source, facts) : [];
    const linked = [...facts].flatMap((fact) =>
      fact.kind === 'link' && named.some((place) => mayOverlap(fact.from, place)) ? fact.to : [],
    );
    forget(target.root, facts);
    for (const other of [...named, ...linked])
      if (other.root !== target.root) link(target, other, statement.span, facts);
  }

  function write(place: Place, facts: Set<Fact>): void {
    for (const fact of [...facts]) {
      if (fact.kind !== 'link' || place.path.length <= fact.from.path.length || !mayOverlap(place, fact.from)) continue;
      const { from, to } = fact;
      if (to.root.space === 'local') {
        // An optional value's tag stays as it is.
        const held = isUnion(to.type) ? [{ kind: 'field', field: 1 } as const] : [];
        const inside = sameType(from.type, to.type) ? place.path.slice(from.path.length) : held;
        facts.add(
          intern(fact, place, { kind: 'stale', place: { ...to, path: [...to.path, ...inside] }, span: place.span }),
        );
      } else {
        const message = `${place.root.name} may stand for a part of ${to.root.name} here, which this write would not reach.`;
        const notes = [{ message: 'it is taken from there here', span: fact.span }];
        attempt.diagnostics.push(diagnostic(PROBLEMS.detachedWrite, place.span, message, { notes }));
      }
    }
  }

  runFlow<Fact>(body, {
    read(place, facts, statement) {
      if (attempt.aliases.has(statement)) return;
      const meanings = meaningsOf(place, facts);
      for (const fact of facts) {
        if (fact.kind !== 'stale' || !meanings.some((each) => mayOverlap(fact.place, each))) continue;
        const message = `${place.root.name} may be the same object as one that has been written since, and would miss that write.`;
        const notes = [{ message: 'the write is here', span: fact.span }];
        attempt.diagnostics.push(diagnostic(PROBLEMS.staleRead, place.span, message, { notes }));
      }
    },
    apply(statement, facts) {
      const alias = attempt.aliases.get(statement);
      if (alias && reassigned.has(alias.place.root)) bind(alias, facts);
      if (statement.kind === 'var') {
        const target = cached(wholeVariables, statement, () => placeOf(statement.variable));
        rebind(statement, target, facts);
      } else if (statement.kind === 'store') {
        if (statement.place.path.length === 0) rebind(statement, statement.place, facts);
        else write(statement.place, facts);
      }
    },
  });
}
