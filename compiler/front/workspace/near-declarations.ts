// A package's declarations may be a thousand files, of which a class such as three.js's Vector3 needs a few: those
// that declare its fields and its methods' results. What only a method's parameters name is left out.
import { dirname, resolve } from 'pathe';
import { ts } from 'ts-morph';
import { cached } from '../../ir/collections.js';
import { descendantsOf, identifiersIn } from '../names/mutations.js';
import { readText, type FileSystem } from './file-system.js';
import { isDeclaration, type Resolver } from './resolver.js';

const ALL = '*';

function isOnlyTaken(use: ts.Node): boolean {
  const holder = ts.findAncestor(use, ts.isParameter)?.parent;
  return !!holder && !ts.findAncestor(holder.parent, ts.isFunctionLike) && !ts.isIndexSignatureDeclaration(holder);
}

const usesOf = (name: ts.Identifier): ts.Identifier[] =>
  identifiersIn(name.getSourceFile(), name.text).filter((use) => use !== name);

function memberAfter({ parent }: ts.Identifier): string {
  if (ts.isQualifiedName(parent)) return parent.right.text;
  return ts.isPropertyAccessExpression(parent) ? parent.name.text : ALL;
}

export class NearDeclarations {
  /** The names of the types that have been left out. */
  readonly omitted = new Set<string>();
  private readonly wanted = new Map<string, Set<string>>();
  private readonly texts = new Map<string, string>();

  constructor(
    private readonly fileSystem: FileSystem,
    private readonly resolver: Resolver,
    private readonly parse: (path: string) => ts.SourceFile | undefined,
  ) {}

  /** Where an import in one of these files leads, if that file is needed too. */
  follow(specifier: string, importer: string): string | undefined {
    const path = this.locate(specifier, importer);
    return path && this.wanted.has(path) ? path : undefined;
  }

  has(path: string): boolean {
    return this.wanted.has(path);
  }

  /** Adds what an import or export needs. `asked` is the name for which its file was opened. */
  add(specifier: ts.StringLiteralLike, asked = ALL): void {
    const names = this.namesTakenBy(specifier.parent, asked);
    const path = names.length > 0 && this.locate(specifier.text, specifier.getSourceFile().fileName);
    const isSearch = asked !== ALL && ts.isExportDeclaration(specifier.parent) && !specifier.parent.exportClause;
    if (path && (!isSearch || this.mayExport(path, asked))) for (const name of names) this.open(path, name);
  }

  private open(path: string, name: string): void {
    const names = cached(this.wanted, path, () => new Set());
    if (names.has(name) || names.has(ALL)) return;
    names.add(name);
    const file = this.parse(path);
    for (const node of file ? descendantsOf(file) : []) {
      const isImportType = ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument);
      const specifier = isImportType
        ? (node.argument as ts.LiteralTypeNode).literal
        : ts.isExternalModuleReference(node)
          ? node.expression
          : (node as ts.ImportDeclaration).moduleSpecifier;
      if (specifier && ts.isStringLiteralLike(specifier)) this.add(specifier, name);
    }
  }

  private namesTakenBy(node: ts.Node, asked: string): string[] {
    if (ts.isExportDeclaration(node)) {
      const { exportClause: clause } = node;
      if (!clause) return [asked];
      const isAsked = ({ name }: ts.ExportSpecifier | ts.NamespaceExport): boolean => [ALL, name.text].includes(asked);
      if (ts.isNamespaceExport(clause)) return isAsked(clause) ? [ALL] : [];
      return clause.elements.filter(isAsked).map(({ name, propertyName = name }) => propertyName.text);
    }
    if (!ts.isImportDeclaration(node) || !node.importClause) return [ALL];
    const { name, namedBindings: bindings } = node.importClause;
    const isNeeded = (local: ts.Identifier): boolean => {
      const needed = !node.getSourceFile().isDeclarationFile || !usesOf(local).every(isOnlyTaken);
      if (!needed) this.omitted.add(local.text);
      return needed;
    };
    const named =
      bindings && ts.isNamespaceImport(bindings)
        ? isNeeded(bindings.name)
          ? usesOf(bindings.name).map(memberAfter)
          : []
        : (bindings?.elements ?? []).flatMap(({ name, propertyName = name }) =>
            isNeeded(name) ? propertyName.text : [],
          );
    return name && isNeeded(name) ? [ALL] : named;
  }

  /** By its text alone, since parsing is the cost to be spared. */
  private mayExport(path: string, name: string, seen = new Set<string>()): boolean {
    if (seen.has(path)) return false;
    seen.add(path);
    const text = cached(this.texts, path, () => readText(this.fileSystem, path) ?? '');
    const word = `${name.replaceAll('$', '\\$')}(?![\\w$])`;
    const declared = `(?:class|interface|type|enum|namespace|module|function|const|let|var|import|as)\\s+${word}`;
    const listed = `(?:export(?:\\s+type)?\\s*\\{[^}]*|\\b(?:const|let|var)\\b[^;]*,\\s*)(?<![\\w$])${word}`;
    if (text.includes(name) && new RegExp(`${declared}|${listed}`).test(text)) return true;
    return [...text.matchAll(/export\s*(?:type\s*)?\*\s*from\s*["']([^"']+)/g)].some(([, specifier]) => {
      const next = this.locate(specifier, path);
      return !!next && this.mayExport(next, name, seen);
    });
  }

  /** Most are a neighbour's path, which needs none of the resolver's searching. */
  private locate(specifier: string, importer: string): string | undefined {
    const guess = resolve(dirname(importer), specifier).replace(/(?:\.([cm]?)js)?$/, '.d.$1ts');
    const isNeighbour = isDeclaration(importer) && specifier.startsWith('.') && this.fileSystem.fileExists(guess);
    return isNeighbour ? guess : this.resolver.sourceOf(specifier, importer);
  }
}
