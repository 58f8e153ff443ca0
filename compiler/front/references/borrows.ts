// A variable that can name one of several structs (`best = items[j]`, `c ? a : b`) holds a copy. That equals JavaScript
// as long as no write to the copy or to its source would have been seen through the other. This checks that none is.
import { diagnostic } from '../../diagnostics/diagnostic.js';
import { placeOf } from '../../ir/build.js';
import { cached, cachedIn } from '../../ir/collections.js';
import type { Block, Place, Statement } from '../../ir/nodes.js';
import type { Span } from '../../ir/span.js';
import { sameType } from '../../ir/types.js';
import type { Attempt } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import { runFlow } from './flow.js';
import { mayOverlap } from './places.js';

type Fact =
  /** In JavaScript the two places may be one object. Each link has its mirror image. */
  | { readonly kind: 'link'; readonly from: Place; readonly to: Place; readonly span: Span }
  /** This place has missed a write. */
  | { readonly kind: 'stale'; readonly place: Place; readonly span: Span };

export function checkBorrows(body: Block, attempt: Attempt): void {
  if (attempt.borrows.size === 0) return;
  // A fact must be the same object each time that a loop finds it.
  const interned = new Map<object, Map<object, Fact>>();
  const intern = (a: object, b: object, fact: Fact): Fact => cachedIn(interned, a, b, () => fact);
  const wholeVariables = new Map<Statement, Place>();

  function rebind(statement: Statement, target: Place, facts: Set<Fact>): void {
    const source = attempt.borrows.get(statement);
    const sources = source ? [source] : [];
    for (const fact of facts)
      if (source && fact.kind === 'link' && mayOverlap(fact.from, source)) sources.push(fact.to);
    for (const fact of facts) {
      const places = fact.kind === 'link' ? [fact.from, fact.to] : [fact.place];
      if (places.some(({ root }) => root === target.root)) facts.delete(fact);
    }
    const { span } = statement;
    for (const other of sources.filter(({ root }) => root !== target.root)) {
      facts.add(intern(target, other, { kind: 'link', from: target, to: other, span }));
      facts.add(intern(other, target, { kind: 'link', from: other, to: target, span }));
    }
  }

  function write(place: Place, facts: Set<Fact>): void {
    for (const fact of [...facts]) {
      if (fact.kind !== 'link' || place.path.length <= fact.from.path.length || !mayOverlap(place, fact.from)) continue;
      const { from, to } = fact;
      if (to.root.space === 'local') {
        const inside = sameType(from.type, to.type) ? place.path.slice(from.path.length) : [];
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
      for (const fact of facts) {
        if (fact.kind !== 'stale' || !mayOverlap(fact.place, place)) continue;
        const message = `${place.root.name} may be the same object as one that has been written since, and would miss that write.`;
        const notes = [{ message: 'the write is here', span: fact.span }];
        attempt.diagnostics.push(diagnostic(PROBLEMS.staleRead, place.span, message, { notes }));
      }
    },
    apply(statement, facts) {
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
