import { join } from 'pathe';
import { ts } from 'ts-morph';
import { PROBLEMS } from '../../diagnostics/problems.js';
import { lowerFile } from '../index.js';
import { Session, type FrontOptions } from '../lowering/session.js';
import { PublishedModule } from '../packages/module.js';
import { isForCalls, showsInExports } from '../packages/needs-types.js';
import type { LoweredFile } from '../result.js';
import { readText, type FileSystem } from './file-system.js';
import { globalsAround, importersAround } from './globals.js';
import { COMPILER_OPTIONS, LIBRARY_DIRECTORY, readLibraryFile } from './library.js';
import { NearDeclarations } from './near-declarations.js';
import { isStackOverflow, isTooDeep, parseFile } from './parse.js';
import { Resolver, isDeclaration, isPackageScript, OWN_SOURCES } from './resolver.js';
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

/** Of packages' declarations: the near ones of those that no kernel calls, the near ones of all, or everything. */
type Types = 'uncalled' | 'near' | 'all';

interface Loaded {
  readonly program: ts.Program;
  /** By the importing file. */
  readonly imports: ReadonlyMap<string, string[]>;
  /** The imports whose declarations were left out. */
  readonly untyped: readonly ts.StringLiteralLike[];
  readonly near?: NearDeclarations;
}

/** Gives the file that an import leads to, unless that is to be left out. */
type Follow = (literal: ts.StringLiteralLike, importer: string) => string | undefined;

const PARSING = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo };

function lazy<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

/** How packages are read. The quickest way is tried first. */
interface Reading {
  readonly types: Types;
  readonly prefersJavaScript?: boolean;
}

type Tried = WorkspaceFile & {
  readonly lacksTypes: boolean;
  readonly lacksFarTypes: boolean;
  readonly hasPlainSource: boolean;
};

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
    let files = this.lowerAs(paths, fileSystem, { types: 'uncalled' });
    const again = (reading: Reading, needsIt: (file: Tried) => boolean, isBetter = (_: Tried, __: Tried) => true) => {
      const chosen = paths.filter((_, index) => needsIt(files[index]));
      const others = chosen.length > 0 ? this.lowerAs(chosen, fileSystem, reading) : [];
      files = files.map((file, index) => {
        const other = others[chosen.indexOf(paths[index])];
        return other && isBetter(other, file) ? other : file;
      });
    };
    again({ types: 'near' }, (file) => file.lacksTypes);
    again({ types: 'all' }, (file) => file.lacksFarTypes);
    // Source must keep to the language's rules. The same package's JavaScript need not.
    again(
      { types: 'all', prefersJavaScript: true },
      (file) => file.hasPlainSource && file.diagnostics.length > 0,
      (other, file) => other.diagnostics.length < file.diagnostics.length,
    );
    return files;
  }

  private lowerAs(paths: readonly string[], fileSystem: FileSystem, reading: Reading): Tried[] {
    const { rootDirectory, packageDirectory } = this.options;
    const resolver = new Resolver(fileSystem, packageDirectory, reading.prefersJavaScript);
    // The language is there even if a file forgets to import it, so that the error can say so.
    const roots = [...paths, join(this.languageDirectory, 'index.ts')];
    const load = (types: Types): Loaded => this.load(roots, fileSystem, resolver, types);
    const loaded = load(reading.types);
    const { program, imports, untyped, near } = loaded;
    const sources = new Sources(program, resolver, {
      near: lazy(() => (untyped.some(showsInExports) ? load('near') : loaded)),
      all: lazy(() => load('all').program),
    });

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
        importersOf: importersAround(path, fileSystem),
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
        lacksFarTypes: lowered.diagnostics.length > 0 && [...reached].some((each) => near?.has(each)),
        hasPlainSource: [...reached].some((each) => resolver.plainSources.has(each)),
        dependencies: [...new Set([...reached, ...configs.flatMap(({ files }) => files)])].slice(1),
      };
    });
  }

  private load(roots: readonly string[], fileSystem: FileSystem, resolver: Resolver, types: Types): Loaded {
    // By these a .d.ts names the language's types.
    const paths = Object.fromEntries(
      [...OWN_SOURCES].map(([name, path]) => [name, [join(this.options.packageDirectory, path)]]),
    );
    const create = (follow?: Follow): Pick<Loaded, 'program' | 'imports'> => {
      const imports = new Map<string, string[]>();
      return {
        program: ts.createProgram(
          roots,
          { ...COMPILER_OPTIONS, paths },
          this.host(fileSystem, resolver, imports, follow),
        ),
        imports,
      };
    };
    if (types === 'all') return { ...create(), untyped: [] };
    const ofPackages = new Set<ts.StringLiteralLike>();
    const withoutPackages = create((literal, importer) => {
      const path = resolver.sourceOf(literal.text, importer);
      return path && resolver.isPlainPackage(path) ? void ofPackages.add(literal) : path;
    });
    const isLeftOut = (literal: ts.StringLiteralLike): boolean =>
      types === 'uncalled' && !literal.getSourceFile().isDeclarationFile && isForCalls(literal);
    const untyped = [...ofPackages].filter(isLeftOut);
    if (untyped.length === ofPackages.size) return { ...withoutPackages, untyped };
    const near = new NearDeclarations(fileSystem, resolver, (path) => this.parse(path, PARSING, fileSystem));
    for (const literal of ofPackages) if (!untyped.includes(literal)) near.add(literal);
    const follow: Follow = (literal, importer) => {
      if (near.has(importer)) return near.follow(literal.text, importer);
      return untyped.includes(literal) ? undefined : resolver.sourceOf(literal.text, importer);
    };
    return { ...create(follow), untyped, near };
  }

  private loadWideLibrary(fileSystem: FileSystem, resolver: Resolver): WideLibrary {
    const { languageDirectory } = this;
    const roots = [WIDE_LIBRARY, 'index.ts'].map((name) => join(languageDirectory, name));
    const program = ts.createProgram(roots, COMPILER_OPTIONS, this.host(fileSystem, resolver, new Map()));
    const options: FrontOptions = {
      languageDirectory,
      rootDirectory: languageDirectory,
      isGlobal: () => false,
      importersOf: () => [],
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
    around: Pick<FrontOptions, 'isGlobal' | 'importersOf' | 'moduleAt' | 'wideLibrary'>,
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

  private host(
    fileSystem: FileSystem,
    resolver: Resolver,
    imports: Map<string, string[]>,
    follow: Follow = ({ text }, importer) => resolver.sourceOf(text, importer),
  ): ts.CompilerHost {
    return {
      ...fileSystem,
      getSourceFile: (path, options) => this.parse(path, options, fileSystem),
      resolveModuleNameLiterals(literals, importer) {
        const paths = literals.map((literal) => follow(literal, importer));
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
      jsDocParsingMode: PARSING.jsDocParsingMode,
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
