// `throw`. What is thrown is never evaluated: its description keeps the text that is known at build time.
import { ts } from 'ts-morph';
import { at, requireKernel, type Context } from '../lowering/context.js';
import { emit } from '../lowering/emit.js';
import { bare } from '../names/mutations.js';

const UNKNOWN = '…';

export function lowerThrow(cx: Context, { expression }: ts.ThrowStatement): false {
  emitThrow(cx, describeThrown(cx, bare(expression)));
  return false;
}

export function emitThrow(cx: Context, thrown: string): void {
  requireKernel(cx);
  emit(cx, { kind: 'return', thrown });
}

function describeThrown(cx: Context, node: ts.Expression): string {
  if (!ts.isNewExpression(node) && !ts.isCallExpression(node)) return knownText(at(cx, node), node);
  const [name, message] = [node.expression.getText(), node.arguments?.[0]];
  return message ? `${name}: ${knownText(cx, message)}` : name;
}

function knownText(cx: Context, given: ts.Expression): string {
  const node = bare(given);
  if (ts.isTemplateExpression(node))
    return (
      node.head.text + node.templateSpans.map((span) => knownText(cx, span.expression) + span.literal.text).join('')
    );
  if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken && isText(cx, node))
    return knownText(cx, node.left) + knownText(cx, node.right);
  const symbol = ts.isIdentifier(node) ? cx.session.symbolOf(node) : undefined;
  const value = symbol && cx.scope.lookUp(symbol)?.value;
  if (value?.kind === 'constant') return String(value.value);
  const type = cx.session.checker.getTypeAtLocation(node);
  return type.isStringLiteral() || type.isNumberLiteral() ? String(type.value) : UNKNOWN;
}

const isText = (cx: Context, node: ts.Expression): boolean =>
  (cx.session.checker.getTypeAtLocation(node).flags & ts.TypeFlags.StringLike) !== 0;
