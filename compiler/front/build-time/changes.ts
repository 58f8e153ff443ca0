// A shader has a constant's first contents, so later ones would silently differ.
import type { ts } from 'ts-morph';
import { diagnostic } from '../../diagnostics/diagnostic.js';
import { fail, requireKernel, spanOf, type Context } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import { isFields, isPrimitive, rawOf, reachableFrom, type Datum, type Fields } from './data.js';
import { findChanges, type Change } from './escapes.js';
import { prototypeOf } from './objects.js';
import { PROBLEMS as WARNINGS } from './problems.js';
import { readsAt, type Read } from './reads.js';
import { isTopLevel } from './uses.js';
import { isPublished } from '../packages/module.js';

export function affects({ changed, key }: Change, { steps }: Read, whole: ReadonlySet<object>): boolean {
  const isOnTheWay = (part: object): boolean =>
    steps.some(([object, taken]) => object === part && (key === undefined || key === taken || !isFields(part)));
  return changed.some((part) => whole.has(ArrayBuffer.isView(part) ? part.buffer : part) || isOnTheWay(part));
}

/** A plain change in the file that declares the constant, or in this one, is an error. Any other may be harmless. */
export function reportChanges(cx: Context, symbol: ts.Symbol, name: string, datum: Datum): void {
  const { session, node } = cx;
  const { changes, doubts } = session.buildTime;
  const found = changes.get(symbol) ?? (isPrimitive(rawOf(datum)) ? [] : findChanges(session, symbol, datum));
  changes.set(symbol, found);
  if (found.length === 0) return;
  const raw = rawOf(datum);
  const scratch = session.scratch.get(raw as object);
  // Whatever the host leaves in a scratch object, the kernel must overwrite before it reads.
  if (scratch) {
    scratch.changedAt = session.spanOf(found[0].node);
    for (const { node: place, key, changed } of found) {
      const isOwn = key !== undefined && changed.includes(raw as object) && !isPublished(place);
      if (!isOwn || typeof rawOf((raw as Fields)[key]) === 'number' || scratch.changing.has(key)) continue;
      requireKernel(cx);
      scratch.changing.set(key, session.spanOf(place));
      cx.attempt.retry = true;
    }
    return void doubts.delete(node);
  }
  if (doubts.has(node)) return;

  const notes = (change: Change) => [{ message: 'it may be changed here', span: session.spanOf(change.node) }];
  const files = [node, symbol.valueDeclaration].map((each) => each?.getSourceFile());
  const mayBeScratch = (change: Change): boolean => isFields(raw) && !!prototypeOf(raw) && !isTopLevel(change.node);
  const plain = found.find((each) => each.directFrom && files.includes(each.directFrom) && !mayBeScratch(each));
  if (plain)
    fail(cx, PROBLEMS.moduleState, `The contents of ${name} can change while the program runs.`, {
      fix: WARNINGS.changedConstant.fix,
      notes: notes(plain),
    });
  const relevant = readsAt(node, { steps: [], datum }).flatMap((read) => {
    const whole = reachableFrom(read.datum, new Set<object>());
    return found.filter((each) => affects(each, read, whole));
  });
  const message = `The contents of ${name} may change while the program runs, but the kernel keeps the first ones.`;
  const span = spanOf(cx);
  doubts.set(node, () => {
    // A call that the build has gone through has shown that it changes nothing.
    const change = relevant.find((each) => !session.buildTime.followedCalls.has(each.node));
    return change && diagnostic(WARNINGS.changedConstant, span, message, { notes: notes(change) });
  });
}
