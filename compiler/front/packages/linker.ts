// Follows imports and exports to the JavaScript that the host would run, where TypeScript would stop at a declaration.
import { ts } from 'ts-morph';
import { isAmbient } from '../build-time/index.js';
import type { Session } from '../lowering/session.js';
import { namesIn } from '../names/var.js';
import { isPackageScript } from '../workspace/resolver.js';
import { PublishedModule, originOf } from './module.js';
import { newSymbol, remembered, topLevelSymbol } from './scopes.js';

/** A file of the program is the user's source, or ours. */
type Module = PublishedModule | ts.SourceFile;

/** What a symbol of the linker's own making stands for: all of a module's exports, or one of a CommonJS module's. */
export interface Exported {
  readonly module: PublishedModule;
  readonly name?: string;
}

const exported = new WeakMap<ts.Symbol, Exported>();
export const exportedAs = (symbol: ts.Symbol): Exported | undefined => exported.get(symbol);

function symbolFor(module: PublishedModule, name?: string): ts.Symbol {
  return remembered(module.file, name ?? '*', () => {
    const symbol = newSymbol(name ?? module.path, ts.SymbolFlags.None, [module.file]);
    exported.set(symbol, { module, name });
    return symbol;
  }) as ts.Symbol;
}

const hasModifier = (node: ts.Node, flag: ts.ModifierFlags): boolean =>
  (ts.getCombinedModifierFlags(node as ts.Declaration) & flag) !== 0;

export class Linker {
  /** In the order in which they were reached. */
  readonly reached = new Set<PublishedModule>();
  /** The same, each after those that it imports for their effects. */
  readonly loaded: PublishedModule[] = [];
  /** The declared namespace that one of JavaScript stands in for. Only that has its `const enum`s. */
  private readonly declared = new Map<ts.Symbol, ts.Symbol>();
  private readonly following = new Set<string>();

  constructor(private readonly session: Session) {}

  /** What a symbol's value comes from. `written` is the symbol before the checker has followed its import. */
  behind(symbol: ts.Symbol, written: () => ts.Symbol | undefined): ts.Symbol {
    if (!this.lacksSource(symbol)) return symbol;
    const found = this.imported(written()?.declarations?.[0]) ?? symbol;
    if (symbol.flags & ts.SymbolFlags.ValueModule) this.declared.set(found, symbol);
    return found;
  }

  private lacksSource({ flags, declarations = [] }: ts.Symbol): boolean {
    const isOutside = (node: ts.Declaration): boolean =>
      isAmbient(node) || isPackageScript(node.getSourceFile().fileName);
    return !(flags & ts.SymbolFlags.Enum) && declarations.every(isOutside);
  }

  /** What an import's clause, specifier or namespace stands for. */
  imported(node: ts.Node | undefined): ts.Symbol | undefined {
    const statement = ts.findAncestor(node, ts.isImportDeclaration);
    if (!node || !statement) return undefined;
    const name = ts.isImportSpecifier(node) ? (node.propertyName ?? node.name).text : 'default';
    return this.from(statement.moduleSpecifier, ts.isNamespaceImport(node) ? undefined : name);
  }

  memberOf(namespace: ts.Symbol, name: string): ts.Symbol | undefined {
    const { checker } = this.session;
    const file = exportedAs(namespace)?.module ?? namespace.declarations?.find(ts.isSourceFile);
    const typed = file instanceof PublishedModule ? this.declared.get(namespace) : namespace;
    const member = typed && checker.tryGetMemberInModuleExports(name, typed);
    const known = member && this.session.resolve(member);
    return known && !this.lacksSource(known) ? known : ((file && this.exportOf(file, name)) ?? known);
  }

  /** Without a name, the whole module. */
  from(specifier: ts.Expression, name?: string): ts.Symbol | undefined {
    const importer = specifier.getSourceFile().fileName;
    const module = ts.isStringLiteralLike(specifier) && this.session.options.moduleAt(specifier.text, importer);
    if (!module) return undefined;
    if (module instanceof PublishedModule) {
      this.reach(module);
      return name === undefined ? symbolFor(module) : this.exportOf(module, name);
    }
    const whole = this.session.checker.getSymbolAtLocation(module);
    if (!whole || name === undefined) return whole;
    return this.memberOf(whole, name);
  }

  private reach(module: PublishedModule): void {
    if (this.reached.has(module)) return;
    this.reached.add(module);
    for (const specifier of module.importsForEffect()) this.from(specifier);
    this.loaded.push(module);
  }

  private exportOf(module: Module, name: string): ts.Symbol | undefined {
    const isPublished = module instanceof PublishedModule;
    if (isPublished && module.isCommonJs) return symbolFor(module, name);
    const key = `${isPublished ? module.path : module.fileName}\0${name}`;
    if (this.following.has(key)) return undefined;
    this.following.add(key);
    try {
      const statementsWith = (word: string): ts.Statement[] =>
        (isPublished ? module.piecesWith(word) : [module]).flatMap(({ statements }) => statements);
      for (const statement of statementsWith(name)) {
        const found = this.exportedBy(statement, name);
        if (found) return found;
      }
      for (const statement of name === 'default' ? [] : statementsWith('export')) {
        const all = ts.isExportDeclaration(statement) && !statement.exportClause && statement.moduleSpecifier;
        const found = all && this.from(all, name);
        if (found) return found;
      }
      return undefined;
    } finally {
      this.following.delete(key);
    }
  }

  private exportedBy(statement: ts.Statement, name: string): ts.Symbol | undefined {
    const { session } = this;
    const module = originOf(statement)?.module;
    if (ts.isExportDeclaration(statement)) {
      const { exportClause: clause, moduleSpecifier: from } = statement;
      if (clause && from && ts.isNamespaceExport(clause))
        return clause.name.text === name ? this.from(from) : undefined;
      const element = clause && ts.isNamedExports(clause) && clause.elements.find((each) => each.name.text === name);
      if (!element) return undefined;
      const { text } = element.propertyName ?? element.name;
      if (from) return this.from(from, text);
      const local = module
        ? topLevelSymbol(module, text)
        : session.checker.getExportSpecifierLocalTargetSymbol(element);
      return local && local.flags & ts.SymbolFlags.Alias ? this.imported(local.declarations?.[0]) : local;
    }
    if (!module) return undefined;
    const isDefault = ts.isExportAssignment(statement) || hasModifier(statement, ts.ModifierFlags.Default);
    if (isDefault ? name !== 'default' : !hasModifier(statement, ts.ModifierFlags.Export)) return undefined;
    const names = ts.isVariableStatement(statement)
      ? statement.declarationList.declarations.flatMap((declaration) => namesIn(declaration.name))
      : [(statement as ts.FunctionDeclaration).name];
    const own = names.find((each) => isDefault || each?.text === name);
    if (own) return topLevelSymbol(module, own.text);
    return isDefault ? this.defaultOf(statement) : undefined;
  }

  /** The variable that a default export without a name stands in. */
  defaultOf(statement: ts.Node): ts.Symbol {
    return remembered(statement, '*', () => newSymbol('default', ts.SymbolFlags.None, [statement])) as ts.Symbol;
  }
}
