// Which variables a file assigns to, and whose contents it changes.
import { ts } from 'ts-morph';
import type { Session } from '../lowering/session.js';

interface Mutations {
  /** The identifiers that are assigned to, by their text. */
  readonly assigned: Map<string, ts.Identifier[]>;
  /** The identifiers whose fields or elements may be written. */
  readonly changed: Map<string, ts.Identifier[]>;
  /** The identifiers whose value, or a part of it, is given to another name or to a function. */
  readonly shared: Map<string, ts.Identifier[]>;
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

const isMemberAccess = (node: ts.Node): node is ts.PropertyAccessExpression | ts.ElementAccessExpression =>
  ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);

function scan(file: ts.SourceFile): Mutations {
  const found: Mutations = { assigned: new Map(), changed: new Map(), shared: new Map() };
  const note = (into: Mutations['assigned'], name: ts.Identifier): void => {
    const names = into.get(name.text) ?? [];
    into.set(name.text, names);
    names.push(name);
  };
  const noteRoot = (into: Mutations['changed'], node: ts.Expression): void => {
    let inner = bare(node);
    while (isMemberAccess(inner)) inner = bare(inner.expression);
    if (ts.isIdentifier(inner)) note(into, inner);
  };
  const change = (node: ts.Expression): void => noteRoot(found.changed, node);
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
    for (const shared of [expression, ...args]) noteRoot(found.shared, shared);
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
    else if (ts.isForOfStatement(node)) noteRoot(found.shared, node.expression);
    else if (ts.isVariableDeclaration(node) && node.initializer) noteRoot(found.shared, node.initializer);
    ts.forEachChild(node, (child) => void pending.push(child));
  }
  return found;
}

/** The uses of that kind, in the name's own file, of what it names. */
function usesOf(session: Session, kind: keyof Mutations, name: ts.Identifier): ts.Identifier[] {
  const file = name.getSourceFile();
  const mutations = scanned.get(file) ?? scan(file);
  scanned.set(file, mutations);
  const symbol = session.symbolOf(name);
  return mutations[kind].get(name.text)?.filter((use) => session.symbolOf(use) === symbol) ?? [];
}

export const isAssigned = (session: Session, name: ts.Identifier): boolean =>
  usesOf(session, 'assigned', name).length > 0;

function parametersOf(session: Session, callee: ts.Expression): readonly ts.ParameterDeclaration[] {
  const declared = ts.isIdentifier(callee) ? session.symbolOf(callee)?.valueDeclaration : callee;
  const node = declared && ts.isVariableDeclaration(declared) ? declared.initializer : declared;
  return node && ts.isFunctionLike(node) ? node.parameters : [];
}

/** The variables and parameters that a use in `shared` goes to. */
function receiversOf(session: Session, use: ts.Identifier): readonly { readonly name: ts.BindingName }[] {
  let value: ts.Node = use;
  const holdsIt = (outer: ts.Node): boolean =>
    isMemberAccess(outer) ? outer.expression === value : ts.isExpression(outer) && bare(outer) !== outer;
  while (holdsIt(value.parent)) value = value.parent;
  const { parent } = value;
  if (ts.isVariableDeclaration(parent)) return [parent];
  if (ts.isForOfStatement(parent)) return (parent.initializer as ts.VariableDeclarationList).declarations;
  if (!ts.isCallExpression(parent)) return [];
  const position = parent.arguments.indexOf(value as ts.Expression);
  if (position >= 0) return parametersOf(session, parent.expression).slice(position, position + 1);
  if (!ts.isPropertyAccessExpression(value) || parent.arguments.length === 0) return [];
  // An array's method gives its callback the elements and the array, but `reduce` gives its own total first.
  return parametersOf(session, parent.arguments[0]).slice(value.name.text === 'reduce' ? 1 : 0);
}

const namesIn = (pattern: ts.BindingName): ts.Identifier[] =>
  ts.isIdentifier(pattern) ? [pattern] : pattern.elements.flatMap((part) => ('name' in part ? namesIn(part.name) : []));

/** A place that may change the contents of what a name names, starting from its own file. */
export function findChange(session: Session, name: ts.Identifier): ts.Identifier | undefined {
  const names = new Set([name]);
  for (const each of names) {
    const [change] = usesOf(session, 'changed', each);
    if (change) return change;
    for (const receiver of usesOf(session, 'shared', each).flatMap((use) => receiversOf(session, use)))
      for (const other of namesIn(receiver.name)) names.add(other);
  }
  return undefined;
}
