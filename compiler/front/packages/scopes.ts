// What an identifier of published JavaScript names, by the rules of scope alone.
import { ts } from 'ts-morph';
import { addTo, cachedIn } from '../../ir/collections.js';
import { namesIn, varsIn } from '../names/var.js';
import { originOf, type PublishedModule } from './module.js';

/** Stands in for one of the checker's symbols, with the fields that the front end reads. */
export const newSymbol = (name: string, flags: ts.SymbolFlags, declarations: ts.Node[]): ts.Symbol =>
  ({ name, escapedName: name, flags, declarations, valueDeclaration: declarations[0] }) as ts.Symbol;

function namesOfStatement(node: ts.Node): ts.Identifier[] {
  if (ts.isVariableStatement(node)) return namesOfStatement(node.declarationList);
  if (ts.isVariableDeclarationList(node))
    return node.flags & ts.NodeFlags.BlockScoped ? node.declarations.flatMap(({ name }) => namesIn(name)) : [];
  if (ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node)) return node.name ? [node.name] : [];
  const { name, namedBindings } = (ts.isImportDeclaration(node) && node.importClause) || {};
  const bindings = namedBindings && ts.isNamedImports(namedBindings) ? namedBindings.elements : [namedBindings];
  return [name, ...bindings.map((each) => each?.name)].filter((each) => each !== undefined);
}

function namesDeclaredBy(scope: ts.Node): readonly ts.Identifier[] {
  if (ts.isSourceFile(scope)) return [...scope.statements.flatMap(namesOfStatement), ...varsIn(scope)];
  if (ts.isBlock(scope)) return scope.statements.flatMap(namesOfStatement);
  if (ts.isCaseBlock(scope)) return scope.clauses.flatMap(({ statements }) => statements.flatMap(namesOfStatement));
  if (ts.isForStatement(scope) || ts.isForOfStatement(scope) || ts.isForInStatement(scope))
    return scope.initializer ? namesOfStatement(scope.initializer) : [];
  if (ts.isCatchClause(scope)) return scope.variableDeclaration ? namesIn(scope.variableDeclaration.name) : [];
  if (ts.isClassExpression(scope)) return scope.name ? [scope.name] : [];
  if (ts.isClassStaticBlockDeclaration(scope)) return varsIn(scope.body);
  if (!ts.isFunctionLike(scope) || !('body' in scope) || !scope.body) return [];
  const inner = [...scope.parameters.flatMap(({ name }) => namesIn(name)), ...varsIn(scope.body)];
  const own = ts.isFunctionExpression(scope) && scope.name;
  return own && !inner.some(({ text }) => text === own.text) ? [...inner, own] : inner;
}

const declared = new WeakMap<ts.Node, Map<string, ts.Node[]>>();

function declarationsIn(scope: ts.Node, name: string): ts.Node[] {
  if (!declared.has(scope)) {
    const byName = new Map<string, ts.Node[]>();
    for (const { text, parent } of namesDeclaredBy(scope)) addTo(byName, text, parent);
    declared.set(scope, byName);
  }
  return declared.get(scope)?.get(name) ?? [];
}

const symbols = new WeakMap<object, Map<string, ts.Symbol | undefined>>();

export const remembered = (owner: object, name: string, make: () => ts.Symbol | undefined): ts.Symbol | undefined =>
  cachedIn(symbols, owner, name, make);

function symbolFor(name: string, declarations: ts.Node[]): ts.Symbol | undefined {
  const isImport = ts.findAncestor(declarations[0], ts.isImportDeclaration);
  const flags = isImport ? ts.SymbolFlags.Alias : ts.SymbolFlags.BlockScopedVariable;
  return declarations.length > 0 ? newSymbol(name, flags, declarations) : undefined;
}

export const COMMON_JS_NAMES = ['module', 'exports'];
export const GLOBAL_OBJECT = 'globalThis';

export function topLevelSymbol(module: PublishedModule, name: string): ts.Symbol | undefined {
  return remembered(module, name, () => {
    const declarations = module.piecesWith(name).flatMap((file) => declarationsIn(file, name));
    const isGiven =
      declarations.length === 0 && (name === GLOBAL_OBJECT || (module.isCommonJs && COMMON_JS_NAMES.includes(name)));
    return symbolFor(name, isGiven ? [module.file] : declarations);
  });
}

/** Whether it names a member, a label or an export, and no variable. */
function isKey(name: ts.Identifier): boolean {
  const { parent } = name;
  if (ts.isBindingElement(parent) || ts.isImportSpecifier(parent)) return parent.propertyName === name;
  if (ts.isLabeledStatement(parent) || ts.isBreakOrContinueStatement(parent)) return true;
  const isMember =
    ts.isPropertyAccessExpression(parent) || ts.isPropertyAssignment(parent) || ts.isClassElement(parent);
  return isMember && parent.name === name;
}

/** Undefined for a global. An import is not followed. */
export function lexicalSymbol(name: ts.Identifier): ts.Symbol | undefined {
  if (isKey(name)) return undefined;
  const { text, parent } = name;
  // A declaration's own name belongs to the scope around it.
  let scope = ts.isFunctionDeclaration(parent) ? parent.parent : parent;
  for (; !ts.isSourceFile(scope); scope = scope.parent) {
    const declarations = declarationsIn(scope, text);
    if (declarations.length > 0) return remembered(scope, text, () => symbolFor(text, declarations));
  }
  return topLevelSymbol(originOf(scope)?.module as PublishedModule, text);
}

/** A checker that knows nothing of published JavaScript's nodes, and says so. */
export function guarded(checker: ts.TypeChecker): ts.TypeChecker {
  const unless =
    <Node extends ts.Node, T>(ask: (node: Node) => T, otherwise: (node: Node) => T) =>
    (node: Node): T =>
      originOf(node) ? otherwise(node) : ask(node);
  const nothing = (): undefined => undefined;
  return {
    ...checker,
    getTypeAtLocation: unless(checker.getTypeAtLocation, checker.getAnyType),
    getContextualType: unless(checker.getContextualType, nothing),
    getResolvedSignature: unless(checker.getResolvedSignature, nothing),
    getSignatureFromDeclaration: unless(checker.getSignatureFromDeclaration, nothing),
    getSymbolAtLocation: unless(checker.getSymbolAtLocation, (node) =>
      ts.isIdentifier(node) ? lexicalSymbol(node) : undefined,
    ),
  };
}
