// Where a name is used, and which functions a call may lead to. It reads syntax and symbols, and checks no types.
import { ts } from 'ts-morph';
import type { Session } from '../lowering/session.js';
import { bare, identifiersIn } from '../names/mutations.js';

export const isTopLevel = ({ parent }: ts.Node): boolean =>
  !ts.findAncestor(parent, (node) => ts.isBlock(node) || ts.isFunctionLike(node));

export const isAmbient = (node: ts.Declaration): boolean =>
  node.getSourceFile().isDeclarationFile || (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Ambient) !== 0;

/** The expression that an identifier ends: itself, or `space.name`. */
export const endedBy = (name: ts.Identifier): ts.Expression =>
  ts.isPropertyAccessExpression(name.parent) && name.parent.name === name ? name.parent : name;

export function importedNames(file: ts.SourceFile): ts.Identifier[] {
  return file.statements.filter(ts.isImportDeclaration).flatMap(({ importClause }) => {
    const { name, namedBindings } = importClause ?? {};
    const listed = namedBindings && ts.isNamedImports(namedBindings) ? namedBindings.elements : [namedBindings];
    return [name ?? [], listed.flatMap((element) => element?.name ?? [])].flat();
  });
}

/** The expressions that name a symbol, in the kernel file and all that it imports. */
export function usesOf(session: Session, symbol: ts.Symbol | undefined): ts.Expression[] {
  const declaration = symbol?.valueDeclaration;
  if (!declaration) return [];
  const own = ts.getNameOfDeclaration(declaration);
  const isIt = (name: ts.Identifier): boolean => session.symbolOf(name) === symbol;
  return (isTopLevel(declaration) ? session.files : [declaration.getSourceFile()]).flatMap((file) => {
    const texts = [own && ts.isIdentifier(own) ? [own] : [], importedNames(file).filter(isIt)]
      .flat()
      .map(({ text }) => text);
    return [...new Set(texts)].flatMap((text) =>
      identifiersIn(file, text)
        .filter((name) => name !== own && isIt(name))
        .map(endedBy),
    );
  });
}

/** The identifier that says what an expression such as `f` or `a.f` is. */
export function lastName(node: ts.Node): ts.Identifier | undefined {
  const name = ts.isPropertyAccessExpression(node) ? node.name : node;
  return ts.isIdentifier(name) ? name : undefined;
}

export function symbolAt(session: Session, node: ts.Node | undefined): ts.Symbol | undefined {
  const name = node && lastName(node);
  return name && session.symbolOf(name);
}

/** The functions with source that an expression may stand for. */
export function functionsAt(session: Session, node: ts.Node, seen = new Set<ts.Node>()): ts.FunctionLikeDeclaration[] {
  if (seen.has(node)) return [];
  seen.add(node);
  const follow = (nodes: readonly (ts.Node | undefined)[]): ts.FunctionLikeDeclaration[] =>
    nodes.flatMap((each) => (each ? functionsAt(session, each, seen) : []));
  if (ts.isFunctionLike(node)) return 'body' in node && node.body ? [node as ts.FunctionLikeDeclaration] : [];
  if (ts.isClassLike(node)) return follow(node.members.filter(ts.isConstructorDeclaration));
  if (ts.isShorthandPropertyAssignment(node)) return follow([node.name]);
  if (ts.isConditionalExpression(node)) return follow([node.whenTrue, node.whenFalse]);
  if (ts.isParameter(node)) {
    const { parent } = node;
    const calls = usesOf(session, symbolAt(session, ts.getNameOfDeclaration(parent))).map((use) => use.parent);
    const position = parent.parameters.indexOf(node);
    return follow([node.initializer, ...calls.filter(ts.isCallExpression).map((call) => call.arguments[position])]);
  }
  if (ts.hasOnlyExpressionInitializer(node)) return follow([node.initializer]);
  if (ts.isExpression(node) && bare(node) !== node) return follow([bare(node)]);
  return follow(symbolAt(session, node)?.declarations ?? []);
}
