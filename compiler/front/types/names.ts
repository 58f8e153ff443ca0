// TypeScript takes a type whose name it does not know for `any`, which in an annotation would silently ask for nothing.
import { ts } from 'ts-morph';
import { cachedIn } from '../../ir/collections.js';
import { at, fail, type Context } from '../lowering/context.js';
import type { Session } from '../lowering/session.js';
import { PROBLEMS } from '../problems.js';
import { fixForUnknown, HOST_EXPORTS, languageExports } from '../workspace/spelling.js';

const found = new WeakMap<Session, Map<ts.Node, readonly ts.Identifier[]>>();

/** Fails at the first unknown name in a written type, or in the interfaces and aliases that it names. */
export function requireKnownNames(cx: Context, written: ts.TypeNode, needsLayout: boolean): void {
  const { session } = cx;
  const names = cachedIn(found, session, written, () => unknownNamesIn(session, written));
  const name = names.find((unknown) => needsLayout || !mayBeKnownToTheHost(session, unknown));
  if (!name) return;
  const from = moduleOf(name);
  const inScope = session.checker.getSymbolsInScope(name, ts.SymbolFlags.Type).map((symbol) => symbol.name);
  if (from === undefined) {
    const fix = fixForUnknown(session, name.text, ['number', 'boolean', ...inScope]);
    fail(at(cx, name), PROBLEMS.unresolved, `The type ${name.text} is not declared or imported.`, { fix });
  }
  fail(at(cx, name), PROBLEMS.unresolved, `The build finds no type ${name.text} for kernels in '${from}'.`, {
    fix: 'Check the name, and where the import leads.',
  });
}

function unknownNamesIn(session: Session, written: ts.Node): ts.Identifier[] {
  const { checker } = session;
  const unknown: ts.Identifier[] = [];
  const nodes = new Set([written]);
  for (const node of nodes) {
    node.forEachChild((child) => void nodes.add(child));
    const reference = ts.isTypeReferenceNode(node)
      ? node.typeName
      : ts.isExpressionWithTypeArguments(node) && node.expression;
    const name = reference && ts.isQualifiedName(reference) ? reference.right : reference;
    if (!name || !ts.isIdentifier(name) || ts.isConstTypeReference(node)) continue;
    const symbol = checker.getSymbolAtLocation(name);
    const { declarations = [] } =
      symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : (symbol ?? {});
    if (declarations.length === 0) unknown.push(name);
    for (const declaration of declarations) {
      const isWritten = ts.isInterfaceDeclaration(declaration) || ts.isTypeAliasDeclaration(declaration);
      if (isWritten && !declaration.getSourceFile().isDeclarationFile && !session.isLanguage(declaration))
        nodes.add(declaration);
    }
  }
  return unknown;
}

function firstPartOf(name: ts.Identifier): ts.Identifier {
  let first: ts.EntityName = ts.isQualifiedName(name.parent) ? name.parent : name;
  while (ts.isQualifiedName(first)) first = first.left;
  return first;
}

/** Where the name, or the namespace that holds it, is imported from. */
function moduleOf(name: ts.Identifier): string | undefined {
  const { text } = firstPartOf(name);
  const binds = (node: ts.Node): boolean =>
    ('name' in node && (node.name as ts.Identifier | undefined)?.text === text) || !!node.forEachChild(binds);
  const found = name.getSourceFile().statements.filter(ts.isImportDeclaration).find(binds);
  return (found?.moduleSpecifier as ts.StringLiteral | undefined)?.text;
}

/** The user's own tsc sees more than the compiler does: the DOM, global declarations, and modules that only they describe. */
function mayBeKnownToTheHost(session: Session, name: ts.Identifier): boolean {
  const from = moduleOf(name);
  if (from === 'typekernel') return firstPartOf(name) === name || HOST_EXPORTS.includes(name.text);
  if (from !== undefined) return !from.startsWith('.');
  return !languageExports(session).includes(name.text) && session.options.isGlobal(firstPartOf(name).text);
}
