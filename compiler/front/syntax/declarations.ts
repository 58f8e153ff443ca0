import { ts } from 'ts-morph';
import { adapt } from '../types/coerce.js';
import { at, fail, type Context } from '../lowering/context.js';
import { wantedBy } from '../types/declared.js';
import { bindAsItIs, bindName } from '../names/locals.js';
import { isHoisted, varsIn } from '../names/var.js';
import { PROBLEMS } from '../problems.js';
import { UNDEFINED } from '../values/values.js';
import { evaluate } from './expressions.js';
import { functionValue } from './literals.js';
import { bindPattern } from './patterns.js';
import { withOptionalFields } from '../unions/fields.js';

export function declareVariable(cx: Context, node: ts.VariableDeclaration): void {
  const { name, type, initializer } = node;
  if (!initializer && ts.isIdentifier(name) && isHoisted(cx.session, name)) return;
  const wanted = wantedBy(cx, type);
  const value = initializer ? adapt(at(cx, initializer), evaluate(cx, initializer), wanted) : UNDEFINED;
  bindPattern(cx, name, withOptionalFields(cx, value, node), wanted);
}

/** Functions can be used anywhere in their block. */
export function hoist(cx: Context, statements: readonly ts.Statement[]): void {
  for (const statement of statements) {
    if (!ts.isFunctionDeclaration(statement) || !statement.body || !statement.name) continue;
    bindAsItIs(cx, statement.name, functionValue(cx, statement));
  }
}

export function hoistVars(cx: Context, body: ts.Node): void {
  for (const name of varsIn(body).filter((each) => isHoisted(cx.session, each))) {
    const here = at(cx, name);
    const isBound = cx.scope.bindings.has(cx.session.symbolOf(name) as ts.Symbol);
    if (!isBound) bindName(here, name, UNDEFINED, wantedBy(here, (name.parent as ts.VariableDeclaration).type));
  }
}

/** Statements that do nothing when control reaches them. */
export const isInert = (node: ts.Statement): boolean =>
  ts.isFunctionDeclaration(node) ||
  ts.isEnumDeclaration(node) ||
  ts.isInterfaceDeclaration(node) ||
  ts.isTypeAliasDeclaration(node) ||
  ts.isEmptyStatement(node) ||
  ts.isDebuggerStatement(node);

export function refuseStatement(cx: Context, node: ts.Statement): never {
  if (ts.isTryStatement(node)) fail(cx, PROBLEMS.exception, 'A kernel cannot catch: a throw ends its thread.');
  if (ts.isForInStatement(node))
    fail(cx, PROBLEMS.unsupported, 'A kernel has no for…in.', {
      fix: 'Use for…of, over an array or over Object.keys(object).',
    });
  return fail(cx, PROBLEMS.unsupported, `A kernel cannot use this kind of statement (${ts.SyntaxKind[node.kind]}).`);
}
