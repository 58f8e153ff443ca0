import { ts } from 'ts-morph';
import type { Constant, Variable, WideLibrary } from '../../ir/nodes.js';
import type { SourceText, Span } from '../../ir/span.js';
import type { BuildTimeState } from '../build-time/index.js';
import { Linker } from '../packages/linker.js';
import { isPublished, originOf, type PublishedModule } from '../packages/module.js';
import { guarded } from '../packages/scopes.js';
import type { Scratch } from '../packages/scratch.js';
import { Scope } from './context.js';
import type { Specialisation } from '../calls/pure.js';
import type { FunctionValue, ReferenceValue, Value } from '../values/values.js';

export const ARRAY_METHODS = 'arrays.ts';

export interface FrontOptions {
  /** The folder of runtime/lang's source, as the program spells it. */
  readonly languageDirectory: string;
  /** File names in output are relative to this. */
  readonly rootDirectory: string;
  /** Whether the project declares a global of this name in a file that kernels do not import. */
  isGlobal(name: string): boolean;
  /** The project's files that import one of these packages. They are parsed, but are no part of the program. */
  importersOf(packages: readonly string[]): ts.SourceFile[];
  /** Loads the library, which only kernels with 64-bit numbers pay for. */
  wideLibrary(): WideLibrary;
  /** The file that an import leads to, unless it is a package's. */
  localImport(specifier: string, importer: string): string | undefined;
  /** Whether an import names a whole package, which says that loading it has no effects. */
  isQuietPackage(specifier: string, importer: string): boolean;
  /** The source that an import leads to or, failing that, its JavaScript. */
  moduleAt(specifier: string, importer: string): ts.SourceFile | PublishedModule | undefined;
}

/** What the kernels of one file share while they are lowered. */
export class Session {
  readonly checker: ts.TypeChecker;
  readonly linker = new Linker(this);
  /** The top-level declarations, of any file, that have been evaluated so far. */
  readonly moduleScope = new Scope();
  readonly tables = new Map<Variable, Constant>();
  readonly tableVariables = new WeakMap<Value, Pick<ReferenceValue, 'place' | 'shape'>>();
  /** By signature. `undefined` means that the call must be inlined. */
  specialisations = new WeakMap<FunctionValue, Map<string, Specialisation | undefined>>();
  /** Of the kernel that is being lowered. */
  readonly scratch: Scratch = new Map();
  depth = 0;
  steps = 0;
  /** Of build-time code, since `steps` was last zero. */
  longestArray = 0;
  private readonly sources = new Map<ts.SourceFile, SourceText>();
  private readonly symbols = new Map<ts.Node, ts.Symbol | undefined>();
  private readonly identities = new Map<object, number>();

  constructor(
    readonly program: ts.Program,
    /** The kernel file, then the user's files that it imports, directly or not. */
    readonly files: readonly ts.SourceFile[],
    readonly options: FrontOptions,
    readonly buildTime: BuildTimeState,
  ) {
    this.checker = guarded(program.getTypeChecker());
  }

  sourceOf(file: ts.SourceFile): SourceText {
    let source = this.sources.get(file);
    if (!source) {
      const name = this.isLanguage(file)
        ? `typekernel/${relativePath(this.options.languageDirectory, file.fileName)}`
        : relativePath(this.options.rootDirectory, file.fileName);
      source = { path: file.fileName, name, text: file.text, lineStarts: file.getLineStarts() };
      this.sources.set(file, source);
    }
    return source;
  }

  spanOf(node: ts.Node): Span {
    const file = node.getSourceFile();
    const { module, offset = 0 } = originOf(file) ?? {};
    return { source: this.sourceOf(module?.file ?? file), start: offset + node.getStart(file), end: offset + node.end };
  }

  isLanguage(node: ts.Node): boolean {
    return !relativePath(this.options.languageDirectory, node.getSourceFile().fileName).startsWith('../');
  }

  isArrayMethod(node: ts.Node): boolean {
    return node.getSourceFile()?.fileName === `${this.options.languageDirectory}/${ARRAY_METHODS}`;
  }

  isGlobal({ declarations = [] }: ts.Symbol): boolean {
    return declarations.every((node) => this.program.isSourceFileDefaultLibrary(node.getSourceFile()));
  }

  languageModule(name: string): ts.Symbol {
    const file = this.program.getSourceFile(`${this.options.languageDirectory}/${name}`);
    return this.checker.getSymbolAtLocation(file as ts.SourceFile) as ts.Symbol;
  }

  /** The variable, function or import that an identifier names. */
  symbolOf(name: ts.Identifier): ts.Symbol | undefined {
    if (!this.symbols.has(name)) {
      const found = this.writtenSymbol(name);
      this.symbols.set(name, found && this.resolve(found));
    }
    return this.symbols.get(name);
  }

  /** Like `symbolOf`, but goes on from a package's declaration to its JavaScript. */
  valueSymbolOf(name: ts.Identifier): ts.Symbol | undefined {
    const symbol = this.symbolOf(name);
    return symbol && !isPublished(name) ? this.linker.behind(symbol, () => this.writtenSymbol(name)) : symbol;
  }

  private writtenSymbol(name: ts.Identifier): ts.Symbol | undefined {
    if (ts.isParameterPropertyDeclaration(name.parent, name.parent.parent) && name.parent.name === name)
      return this.checker.getSymbolsOfParameterPropertyDeclaration(name.parent, name.text)[0];
    const isShorthand = ts.isShorthandPropertyAssignment(name.parent) && name.parent.name === name;
    return isShorthand && !isPublished(name)
      ? this.checker.getShorthandAssignmentValueSymbol(name.parent)
      : this.checker.getSymbolAtLocation(name);
  }

  resolve(symbol: ts.Symbol): ts.Symbol {
    const { valueDeclaration: node, flags } = symbol;
    if (isPublished(node)) return (flags & ts.SymbolFlags.Alias && this.linker.imported(node)) || symbol;
    const target = symbol.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
    return this.checker.getExportSymbolOfSymbol(target);
  }

  /** A number that stands for an object in a cache key. */
  identityOf(object: object): number {
    if (!this.identities.has(object)) this.identities.set(object, this.identities.size);
    return this.identities.get(object) as number;
  }
}

// Not node:path, since the compiler also runs in a browser.
function relativePath(directory: string, file: string): string {
  const [from, to] = [directory, file].map((path) => path.split(/[\\/]/).filter(Boolean));
  let common = 0;
  while (common < from.length && from[common] === to[common]) common++;
  return [...from.slice(common).map(() => '..'), ...to.slice(common)].join('/');
}
