// `var`, which belongs to its whole function.
import { ts } from 'ts-morph';
import type { Session } from '../lowering/session.js';
import { descendantsOf, identifiersIn } from './mutations.js';

export const namesIn = (name: ts.BindingName): ts.Identifier[] =>
  ts.isIdentifier(name)
    ? [name]
    : name.elements.flatMap((element) => (ts.isOmittedExpression(element) ? [] : namesIn(element.name)));

export const isVar = (node: ts.Node): node is ts.VariableDeclaration =>
  ts.isVariableDeclaration(node) &&
  ts.isVariableDeclarationList(node.parent) &&
  !(node.parent.flags & ts.NodeFlags.BlockScoped);

/** The declaration, of a variable or a parameter, that has this name in it. */
export const declarationOf = ({ parent }: ts.BindingName): ts.Node =>
  ts.isBindingElement(parent) ? ts.walkUpBindingElementsAndPatterns(parent) : parent;

const found = new WeakMap<ts.Node, readonly ts.Identifier[]>();

/** The names that `var` declares in a function's body or a file, in order. */
export function varsIn(body: ts.Node): readonly ts.Identifier[] {
  if (!found.has(body)) {
    const enters = (node: ts.Node): boolean =>
      !ts.isFunctionLike(node) && !ts.isClassLike(node) && !ts.isExpression(node);
    const declarations = ts.isExpression(body) ? [] : descendantsOf(body, enters).filter(isVar);
    found.set(
      body,
      declarations.flatMap(({ name }) => namesIn(name)),
    );
  }
  return found.get(body) as readonly ts.Identifier[];
}

/** Where the name could be used if it were declared with `let`. */
function reachOf(name: ts.Identifier): ts.TextRange | undefined {
  const declaration = declarationOf(name) as ts.VariableDeclaration;
  const holder = declaration.parent.parent;
  const block = ts.isVariableStatement(holder) ? holder.parent : holder;
  const isRepeated = ts.findAncestor(block, (node) =>
    ts.isFunctionLike(node) ? 'quit' : ts.isIterationStatement(node, false),
  );
  // Without a value of its own, it keeps that of the last iteration.
  if (isRepeated && !declaration.initializer && !ts.isForOfStatement(holder)) return undefined;
  const hasScope = block === holder || ts.isBlock(block) || ts.isCaseOrDefaultClause(block);
  return hasScope
    ? { pos: ts.isForOfStatement(holder) ? holder.statement.pos : declaration.end, end: block.end }
    : undefined;
}

const hoisted = new WeakMap<ts.Identifier, boolean>();

/** Whether it is a `var` that `let` could not stand in for. Its declaration is then an assignment. */
export function isHoisted(session: Session, name: ts.Identifier): boolean {
  const owner =
    isVar(declarationOf(name)) &&
    (name.parent as ts.NamedDeclaration).name === name &&
    ts.findAncestor(name, ts.isFunctionLike);
  if (!owner) return false;
  if (!hoisted.has(name)) {
    const symbol = session.symbolOf(name);
    const isIt = (each: ts.Identifier): boolean => each.text === name.text && session.symbolOf(each) === symbol;
    const declared = varsIn((owner as ts.FunctionLikeDeclaration).body as ts.Node).filter(isIt);
    const reaches = declared.map(reachOf);
    const isRight = (use: ts.Identifier): boolean =>
      reaches.filter((reach) => reach && use.pos >= reach.pos && use.end <= reach.end).length ===
      (declared.includes(use) ? 0 : 1);
    const actsAsLet =
      reaches.every(Boolean) && identifiersIn(name.getSourceFile(), name.text).filter(isIt).every(isRight);
    for (const each of declared) hoisted.set(each, !actsAsLet);
  }
  return hoisted.get(name) as boolean;
}
