import { join } from 'pathe';
import { ts } from 'ts-morph';
import { PROBLEMS } from '../../diagnostics/problems.js';
import { lowerFile } from '../index.js';
import { Session, type FrontOptions } from '../lowering/session.js';
import { PublishedModule } from '../packages/module.js';
import { isForCalls, showsInExports } from '../packages/needs-types.js';
import type { LoweredFile } from '../result.js';
import { readText, type FileSystem } from './file-system.js';
import { globalsAround } from './globals.js';
import { COMPILER_OPTIONS, LIBRARY_DIRECTORY, readLibraryFile } from './library.js';
import { isStackOverflow, isTooDeep, parseFile } from './parse.js';
import { Resolver, isDeclaration, isPackageScript } from './resolver.js';
import { fromTypeScript, Sources, sourceTextOf, tooDeepError } from './sources.js';
import { cached } from '../../ir/collections.js';
import type { WideLibrary } from '../../ir/nodes.js';
import { WIDE_LIBRARY, wideLibrary } from '../numbers/wide-library.js';
import { BuildTimeState } from '../build-time/index.js';

export interface WorkspaceOptions {
  /** The names of files in output and messages are relative to this. */
  readonly rootDirectory: string;
  /** The typekernel package, which holds the source of runtime/lang/. */
  readonly packageDirectory: string;
}

export interface WorkspaceFile extends LoweredFile {
  readonly sources: Sources;
  /** The other files that the result depends on: what it imports, directly or not, and their tsconfig files. */
  readonly dependencies: readonly string[];
}

/** How packages are read. The quickest way is tried first. */
interface Reading {
  readonly hasAllTypes?: boolean;
  readonly prefersJavaScript?: boolean;
}

type Tried = WorkspaceFile & { readonly lacksTypes: boolean; readonly hasPlainSource: boolean };

/** The standard library and our own sources, parsed once for all the workspaces of a process. */
const shared = new Map<string, ts.SourceFile>();
/** Likewise, by the package's directory. */
const wideLibraries = new Map<string, WideLibrary>();

/**
 * Turns kernel files into IR, with a program that holds only them and what they import. Each call reads the files and
 * follows their imports afresh, so nothing can go stale; only a file whose text has changed is parsed again.
 */
export class Workspace {
  private readonly parsed = new Map<string, ts.SourceFile>();
  private readonly published = new Map<string, PublishedModule>();
  private readonly languageDirectory: string;

  constructor(private readonly options: WorkspaceOptions) {
    this.languageDirectory = join(options.packageDirectory, 'runtime/lang');
  }

  lower(paths: readonly string[], fileSystem: FileSystem): WorkspaceFile[] {
    let files = this.lowerAs(paths, fileSystem, {});
    const again = (reading: Reading, needsIt: (file: Tried) => boolean, isBetter = (_: Tried, __: Tried) => true) => {
      const chosen = paths.filter((_, index) => needsIt(files[index]));
      const others = chosen.length > 0 ? this.lowerAs(chosen, fileSystem, reading) : [];
      files = files.map((file, index) => {
        const other = others[chosen.indexOf(paths[index])];
        return other && isBetter(other, file) ? other : file;
      });
    };
    again({ hasAllTypes: true }, (file) => file.lacksTypes);
    // Source must keep to the language's rules. The same package's JavaScript need not.
    again(
      { hasAllTypes: true, prefersJavaScript: true },
      (file) => file.hasPlainSource && file.diagnostics.length > 0,
      (other, file) => other.diagnostics.length < file.diagnostics.length,
    );
    return files;
  }

  private lowerAs(paths: readonly string[], fileSystem: FileSystem, reading: Reading): Tried[] {
    const { rootDirectory, packageDirectory } = this.options;
    const resolver = new Resolver(fileSystem, packageDirectory, reading.prefersJavaScript);
    const imports = new Map<string, string[]>();
    const untyped: ts.StringLiteralLike[] = [];
    // The language is there even if a file forgets to import it, so that the error can say so.
    const roots = [...paths, join(this.languageDirectory, 'index.ts')];
    const program = ts.createProgram(
      roots,
      COMPILER_OPTIONS,
      this.host(fileSystem, resolver, imports, reading.hasAllTypes ? undefined : untyped),
    );
    let typed: ts.Program | undefined;
    const sources = new Sources(
      program,
      resolver,
      () =>
        (typed ??= untyped.some(showsInExports)
          ? ts.createProgram(roots, COMPILER_OPTIONS, this.host(fileSystem, resolver, new Map()))
          : program),
    );

    return paths.map((path) => {
      if (!program.getSourceFile(path)) throw new Error(`Cannot read the kernel file ${path}`);
      const reached = new Set([path]);
      for (const importer of reached) {
        for (const imported of imports.get(importer) ?? []) {
          if (!imported.startsWith(`${this.languageDirectory}/`)) reached.add(imported);
        }
      }
      const configs = [...new Set([...reached].flatMap((source) => resolver.configs.of(source) ?? []))];
      const configErrors = configs.flatMap(({ errors, source }) =>
        errors.map((error) => fromTypeScript(PROBLEMS.brokenConfig, error, source, rootDirectory)),
      );
      const files = [...reached].flatMap((name) => program.getSourceFile(name) ?? []);
      const before = reached.size;
      const lowered = this.lowerOne(program, files, resolver, {
        isGlobal: globalsAround(path, fileSystem),
        moduleAt: this.moduleFinder(program, resolver, fileSystem, reached),
        wideLibrary: () => cached(wideLibraries, packageDirectory, () => this.loadWideLibrary(fileSystem, resolver)),
      });
      return {
        ...lowered,
        diagnostics: [...configErrors, ...lowered.diagnostics],
        sources,
        // A package that no kernel calls may be there for its types.
        lacksTypes:
          (lowered.diagnostics.length > 0 || reached.size === before) &&
          untyped.some((specifier) => reached.has(specifier.getSourceFile().fileName)),
        hasPlainSource: [...reached].some((each) => resolver.plainSources.has(each)),
        dependencies: [...new Set([...reached, ...configs.flatMap(({ files }) => files)])].slice(1),
      };
    });
  }

  private loadWideLibrary(fileSystem: FileSystem, resolver: Resolver): WideLibrary {
    const { languageDirectory } = this;
    const roots = [WIDE_LIBRARY, 'index.ts'].map((name) => join(languageDirectory, name));
    const program = ts.createProgram(roots, COMPILER_OPTIONS, this.host(fileSystem, resolver, new Map()));
    const options: FrontOptions = {
      languageDirectory,
      rootDirectory: languageDirectory,
      isGlobal: () => false,
      isQuietPackage: () => false,
      localImport: resolver.localImport.bind(resolver),
      moduleAt: this.moduleFinder(program, resolver, fileSystem, new Set()),
      wideLibrary: () => library,
    };
    const library = wideLibrary(
      new Session(program, [program.getSourceFile(roots[0])!], options, new BuildTimeState(false)),
    );
    return library;
  }

  /** The JavaScript that it reads is added to `reached`. */
  private moduleFinder(
    program: ts.Program,
    resolver: Resolver,
    fileSystem: FileSystem,
    reached: Set<string>,
  ): FrontOptions['moduleAt'] {
    const find: FrontOptions['moduleAt'] = (specifier, importer) => {
      const source = resolver.sourceOf(specifier, importer);
      const isSource = source && !isDeclaration(source) && !isPackageScript(source);
      const own = isSource ? program.getSourceFile(source) : undefined;
      const path = own ? undefined : resolver.javaScriptOf(specifier, importer);
      const text = path && readText(fileSystem, path);
      if (!path || text === undefined) return own;
      reached.add(path);
      if (this.published.get(path)?.text !== text) this.published.set(path, new PublishedModule(path, text));
      return this.published.get(path);
    };
    const found = new Map<string, ReturnType<typeof find>>();
    return (specifier, importer) => {
      const key = `${importer}\0${specifier}`;
      if (!found.has(key)) found.set(key, find(specifier, importer));
      return found.get(key);
    };
  }

  private lowerOne(
    program: ts.Program,
    reached: readonly ts.SourceFile[],
    resolver: Resolver,
    around: Pick<FrontOptions, 'isGlobal' | 'moduleAt' | 'wideLibrary'>,
  ): LoweredFile {
    const { rootDirectory, packageDirectory } = this.options;
    const [file] = reached;
    const tooDeep = reached.find(isTooDeep);
    // A package's declarations may be written for a newer TypeScript.
    const theirs = reached.filter(
      ({ fileName, isDeclarationFile }) =>
        !fileName.startsWith(`${packageDirectory}/runtime/`) &&
        !(isDeclarationFile && fileName.includes('/node_modules/')),
    );
    try {
      const localImport = resolver.localImport.bind(resolver);
      const options = {
        languageDirectory: this.languageDirectory,
        rootDirectory,
        localImport,
        isQuietPackage: resolver.isQuietPackage.bind(resolver),
        ...around,
      };
      if (!tooDeep) return lowerFile(program, file, theirs, options);
    } catch (error) {
      if (!isStackOverflow(error)) throw error;
    }
    const diagnostics = [tooDeepError(tooDeep ?? file, rootDirectory)];
    return { source: sourceTextOf(file, rootDirectory), sites: [], warnings: [], diagnostics };
  }

  /** With `untyped`, it leaves out the declarations of packages that are called, and lists those imports there. */
  private host(
    fileSystem: FileSystem,
    resolver: Resolver,
    imports: Map<string, string[]>,
    untyped?: ts.StringLiteralLike[],
  ): ts.CompilerHost {
    return {
      ...fileSystem,
      getSourceFile: (path, options) => this.parse(path, options, fileSystem),
      resolveModuleNameLiterals(literals, importer) {
        const paths = literals.map((literal) => {
          const path = resolver.sourceOf(literal.text, importer);
          const isPlain = path && !isDeclaration(importer) && resolver.isPlainPackage(path);
          if (!untyped || !isPlain || !isForCalls(literal)) return path;
          untyped.push(literal);
          return undefined;
        });
        imports.set(
          importer,
          paths.filter((path) => path !== undefined),
        );
        return paths.map((path) => ({
          resolvedModule: path
            ? { resolvedFileName: path, extension: /(\.d)?\.\w+$/.exec(path)?.[0] ?? '' }
            : undefined,
        }));
      },
      resolveTypeReferenceDirectiveReferences: (references) =>
        references.map(() => ({ resolvedTypeReferenceDirective: undefined })),
      getDefaultLibLocation: () => LIBRARY_DIRECTORY,
      getDefaultLibFileName: () => join(LIBRARY_DIRECTORY, 'lib.d.ts'),
      getCurrentDirectory: () => this.options.rootDirectory,
      getCanonicalFileName: (path) => path,
      useCaseSensitiveFileNames: () => true,
      getNewLine: () => '\n',
      writeFile: () => undefined,
      jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
    };
  }

  private parse(
    path: string,
    options: ts.ScriptTarget | ts.CreateSourceFileOptions,
    fileSystem: FileSystem,
  ): ts.SourceFile | undefined {
    const isLibrary = path.startsWith(`${LIBRARY_DIRECTORY}/`);
    const parsed = isLibrary || path.startsWith(`${this.options.packageDirectory}/runtime/`) ? shared : this.parsed;
    const text = isLibrary ? readLibraryFile(path) : readText(fileSystem, path);
    if (text === undefined) return undefined;
    const known = parsed.get(path);
    const file = known?.text === text && !isTooDeep(known) ? known : parseFile(path, text, options);
    parsed.set(path, file);
    return file;
  }
}
