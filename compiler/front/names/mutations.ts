// What the source assigns to.
import { ts } from 'ts-morph';
import { addTo, cached } from '../../ir/collections.js';
import type { Session } from '../lowering/session.js';
import { isHoisted } from './var.js';

export const isAssignmentOperator = (kind: ts.SyntaxKind): boolean =>
  kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;

export const isStep = (node: ts.Node): node is ts.PrefixUnaryExpression | ts.PostfixUnaryExpression =>
  (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) &&
  (node.operator === ts.SyntaxKind.PlusPlusToken || node.operator === ts.SyntaxKind.MinusMinusToken);

/** Looks through parentheses, `!`, `as` and `satisfies`. */
export function bare(node: ts.Expression): ts.Expression {
  let inner = node;
  while (
    ts.isParenthesizedExpression(inner) ||
    ts.isNonNullExpression(inner) ||
    ts.isAssertionExpression(inner) ||
    ts.isSatisfiesExpression(inner)
  ) {
    inner = inner.expression;
  }
  return inner;
}

/** In source order. Not recursive, since the source may be nested deeper than the stack. */
export function descendantsOf(root: ts.Node, enters = (_: ts.Node): boolean => true): ts.Node[] {
  const found = [root];
  for (const node of found) ts.forEachChild(node, (child) => void (enters(child) && found.push(child)));
  return found.sort((a, b) => a.pos - b.pos);
}

/** Whether an expression is assigned to, by itself or as a part of a pattern. */
export function isWritten(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isBinaryExpression(parent)) return parent.left === node && isAssignmentOperator(parent.operatorToken.kind);
  if (ts.isForOfStatement(parent) || ts.isForInStatement(parent)) return parent.initializer === node;
  if (ts.isPropertyAssignment(parent)) return parent.initializer === node && isWritten(parent.parent);
  if (ts.isShorthandPropertyAssignment(parent)) return parent.name === node && isWritten(parent.parent);
  if (ts.isSpreadElement(parent) || ts.isSpreadAssignment(parent)) return isWritten(parent.parent);
  if (ts.isArrayLiteralExpression(parent) || (ts.isExpression(parent) && bare(parent) !== parent))
    return isWritten(parent);
  return isStep(parent) || ts.isDeleteExpression(parent);
}

const indexed = new WeakMap<ts.SourceFile, Map<string, ts.Identifier[]>>();

export function identifiersIn(file: ts.SourceFile, text: string): readonly ts.Identifier[] {
  if (!indexed.has(file)) {
    const index = new Map<string, ts.Identifier[]>();
    for (const name of descendantsOf(file).filter(ts.isIdentifier)) addTo(index, name.text, name);
    indexed.set(file, index);
  }
  return indexed.get(file)?.get(text) ?? [];
}

const assigned = new WeakMap<ts.Identifier, boolean>();

export function isAssigned(session: Session, name: ts.Identifier): boolean {
  const isIt = (use: ts.Identifier): boolean =>
    (isWritten(use) || isHoisted(session, use)) && session.symbolOf(use) === session.symbolOf(name);
  return cached(assigned, name, () => identifiersIn(name.getSourceFile(), name.text).some(isIt));
}
