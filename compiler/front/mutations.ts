// Which variables a file assigns to, and whose contents it changes.
import { ts } from 'ts-morph';
import type { Session } from './session.js';

interface Mutations {
  /** The identifiers that are assigned to, by their text. */
  readonly assigned: Map<string, ts.Identifier[]>;
  /** The identifiers whose fields or elements may be written. */
  readonly changed: Map<string, ts.Identifier[]>;
}

const CHANGING_METHODS = new Set([
  'push',
  'pop',
  'shift',
  'unshift',
  'splice',
  'sort',
  'reverse',
  'fill',
  'copyWithin',
  'set',
]);
const scanned = new WeakMap<ts.SourceFile, Mutations>();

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

function scan(file: ts.SourceFile): Mutations {
  const found: Mutations = { assigned: new Map(), changed: new Map() };
  const note = (into: Mutations['assigned'], name: ts.Identifier): void => {
    const names = into.get(name.text) ?? [];
    into.set(name.text, names);
    names.push(name);
  };
  const change = (node: ts.Expression): void => {
    const inner = bare(node);
    if (ts.isIdentifier(inner)) note(found.changed, inner);
    else if (ts.isPropertyAccessExpression(inner) || ts.isElementAccessExpression(inner)) change(inner.expression);
  };
  const assign = (target: ts.Node): void => {
    const node = ts.isExpression(target) ? bare(target) : target;
    if (ts.isIdentifier(node)) note(found.assigned, node);
    else if (ts.isArrayLiteralExpression(node)) node.elements.forEach(assign);
    else if (ts.isObjectLiteralExpression(node)) node.properties.forEach(assign);
    else if (ts.isShorthandPropertyAssignment(node)) assign(node.name);
    else if (ts.isPropertyAssignment(node)) assign(node.initializer);
    else if (ts.isSpreadElement(node) || ts.isSpreadAssignment(node)) assign(node.expression);
    else if (ts.isExpression(node)) change(node);
  };
  const call = ({ expression, arguments: args, parent }: ts.CallExpression): void => {
    const isMethod = ts.isPropertyAccessExpression(expression);
    if (isMethod && CHANGING_METHODS.has(expression.name.text)) change(expression.expression);
    // A top-level call whose result is dropped is there for its effects.
    const isForEffect = ts.isExpressionStatement(parent) && ts.isSourceFile(parent.parent);
    const mayFill = isMethod ? expression.name.text === 'assign' : isForEffect;
    if (mayFill && args.length > 0 && ts.isIdentifier(args[0])) change(args[0]);
  };
  // Not recursive, since the source may be nested deeper than the stack.
  const pending: ts.Node[] = [file];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (ts.isBinaryExpression(node) && isAssignmentOperator(node.operatorToken.kind)) assign(node.left);
    else if (isStep(node)) assign(node.operand);
    else if (ts.isForOfStatement(node) && ts.isExpression(node.initializer)) assign(node.initializer);
    else if (ts.isCallExpression(node)) call(node);
    ts.forEachChild(node, (child) => void pending.push(child));
  }
  return found;
}

function find(
  session: Session,
  kind: keyof Mutations,
  name: ts.Identifier,
  file: ts.SourceFile,
): ts.Identifier | undefined {
  const mutations = scanned.get(file) ?? scan(file);
  scanned.set(file, mutations);
  const symbol = session.symbolOf(name);
  return mutations[kind].get(name.text)?.find((use) => session.symbolOf(use) === symbol);
}

export const isAssigned = (session: Session, name: ts.Identifier): boolean =>
  find(session, 'assigned', name, name.getSourceFile()) !== undefined;

/** A place in the name's own file that may change the contents of what it names. */
export const findChange = (session: Session, name: ts.Identifier): ts.Identifier | undefined =>
  find(session, 'changed', name, name.getSourceFile());
