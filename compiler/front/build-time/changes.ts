import { ts } from 'ts-morph';
import { fail, type Context } from '../lowering/context.js';
import { findChange } from '../names/mutations.js';
import { PROBLEMS } from '../problems.js';
import { isFields, isList, rawOf, type Datum } from './data.js';

/** The shader has the table's first contents, so later ones would silently differ. */
export function reportChanges(cx: Context, symbol: ts.Symbol, name: string, datum: Datum): void {
  if (!isList(rawOf(datum)) && !isFields(rawOf(datum))) return;
  const key = `${cx.session.identityOf(symbol)} ${cx.node.getSourceFile().fileName}`;
  if (cx.session.unchanged.has(key)) return;
  const declared = symbol.valueDeclaration && ts.getNameOfDeclaration(symbol.valueDeclaration);
  const [change] = [cx.node, declared].flatMap(
    (node) => (node && ts.isIdentifier(node) && findChange(cx.session, node)) || [],
  );
  if (!change) return void cx.session.unchanged.add(key);
  fail(cx, PROBLEMS.moduleState, `The contents of ${name} can change while the program runs.`, {
    fix: 'Fill it inside a function that its const calls, or pass it to the kernel as an argument.',
    notes: [{ message: 'it may be changed here', span: cx.session.spanOf(change) }],
  });
}
