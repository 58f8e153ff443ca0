// A shader has a constant's first contents, so later ones would silently differ.
import type { ts } from 'ts-morph';
import { diagnostic } from '../../diagnostics/diagnostic.js';
import { fail, spanOf, type Context } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import { isFields, isPrimitive, rawOf, reachableFrom, type Datum } from './data.js';
import { findChanges, type Change } from './escapes.js';
import { PROBLEMS as WARNINGS } from './problems.js';
import { readsAt, type Read } from './reads.js';

function affects({ changed, key }: Change, { steps }: Read, whole: ReadonlySet<object>): boolean {
  const isOnTheWay = (part: object): boolean =>
    steps.some(([object, taken]) => object === part && (key === undefined || key === taken || !isFields(part)));
  return changed.some((part) => whole.has(ArrayBuffer.isView(part) ? part.buffer : part) || isOnTheWay(part));
}

/** A plain change in the file that declares the constant, or in this one, is an error. Any other may be harmless. */
export function reportChanges(cx: Context, symbol: ts.Symbol, name: string, datum: Datum): void {
  const { session, node } = cx;
  const { changes, warnings } = session.buildTime;
  const found = changes.get(symbol) ?? (isPrimitive(rawOf(datum)) ? [] : findChanges(session, symbol, datum));
  changes.set(symbol, found);
  if (found.length === 0 || warnings.has(node)) return;

  const notes = (change: Change) => [{ message: 'it may be changed here', span: session.spanOf(change.node) }];
  const files = [node, symbol.valueDeclaration].map((each) => each?.getSourceFile());
  const plain = found.find(({ directFrom }) => directFrom && files.includes(directFrom));
  if (plain)
    fail(cx, PROBLEMS.moduleState, `The contents of ${name} can change while the program runs.`, {
      fix: WARNINGS.changedConstant.fix,
      notes: notes(plain),
    });
  const [change] = readsAt(node, { steps: [], datum }).flatMap((read) => {
    const whole = reachableFrom(read.datum, new Set<object>());
    return found.filter((each) => affects(each, read, whole));
  });
  const message = `The contents of ${name} may change while the program runs, but the kernel keeps the first ones.`;
  warnings.set(node, change && diagnostic(WARNINGS.changedConstant, spanOf(cx), message, { notes: notes(change) }));
}
