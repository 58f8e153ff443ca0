import { ts } from 'ts-morph';
import { adapt } from '../types/coerce.js';
import { at, fail, type Context } from '../lowering/context.js';
import { wantedBy } from '../types/declared.js';
import { bindAsItIs } from '../names/locals.js';
import { PROBLEMS } from '../problems.js';
import { UNDEFINED } from '../values/values.js';
import { evaluate } from './expressions.js';
import { functionValue } from './literals.js';
import { bindPattern } from './patterns.js';
import { withOptionalFields } from '../unions/fields.js';

export function declareVariable(cx: Context, node: ts.VariableDeclaration): void {
  const { name, type, initializer, parent } = node;
  if (!(parent.flags & ts.NodeFlags.BlockScoped))
    fail(cx, PROBLEMS.unsupported, 'A kernel has no var.', { fix: 'Use let or const.' });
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

/** Statements that do nothing when control reaches them. */
export const isInert = (node: ts.Statement): boolean =>
  ts.isFunctionDeclaration(node) ||
  ts.isEnumDeclaration(node) ||
  ts.isInterfaceDeclaration(node) ||
  ts.isTypeAliasDeclaration(node) ||
  ts.isEmptyStatement(node) ||
  ts.isDebuggerStatement(node);

export function refuseStatement(cx: Context, node: ts.Statement): never {
  if (ts.isThrowStatement(node) || ts.isTryStatement(node)) fail(cx, PROBLEMS.exception, 'A kernel has no exceptions.');
  if (ts.isForInStatement(node))
    fail(cx, PROBLEMS.unsupported, 'A kernel has no for…in.', { fix: 'Use for…of, or count an index.' });
  return fail(cx, PROBLEMS.unsupported, `A kernel cannot use this kind of statement (${ts.SyntaxKind[node.kind]}).`);
}
