import { dirname, join, relative, resolve } from 'pathe';
import { ts } from 'ts-morph';
import { ancestorsOf, readText, type FileSystem } from './file-system.js';
import { COMPILER_OPTIONS } from './library.js';
import { ProjectConfigs, type ProjectConfig } from './tsconfig.js';

const OWN_PACKAGE = /^typekernel(\/|$)/;

/** Where the compiler reads the entry points that kernels use, within its own package. */
export const OWN_SOURCES = new Map([
  ['typekernel', 'runtime/lang/index.ts'],
  ['typekernel/inferred', 'runtime/lang/inferred.ts'],
  ['typekernel/primitives', 'runtime/primitives/index.ts'],
]);

/** The options that say where imports lead. `pathsBasePath` is how a parsed config remembers what `paths` start from. */
const RESOLUTION_OPTIONS = ['baseUrl', 'paths', 'pathsBasePath', 'rootDirs', 'moduleSuffixes', 'preserveSymlinks'];

export const isDeclaration = (path: string): boolean => /\.d\.[cm]?ts$/.test(path);
export const isPackageScript = (path: string): boolean => /\/node_modules\/.*\.[cm]?js$/.test(path);
const isTypeScript = (path: string): boolean => /\.[cm]?tsx?$/.test(path) && !isDeclaration(path);

/** Follows imports as the user's project does, but to source wherever there is some. It serves one build only. */
export class Resolver {
  readonly configs: ProjectConfigs;
  /** The entries of those packages, in source. */
  readonly plainSources = new Set<string>();
  private readonly resolved = new Map<string, string | undefined>();

  constructor(
    private readonly fileSystem: FileSystem,
    private readonly packageDirectory: string,
    /** For the packages that have source, but were not written for kernels. */
    private readonly prefersJavaScript = false,
  ) {
    this.configs = new ProjectConfigs(fileSystem);
  }

  /** The file that holds an import's function bodies or, failing that, its types. */
  sourceOf(specifier: string, importer: string): string | undefined {
    if (OWN_PACKAGE.test(specifier)) {
      const own = OWN_SOURCES.get(specifier);
      return own && join(this.packageDirectory, own);
    }
    const key = `${dirname(importer)}\0${specifier}`;
    if (!this.resolved.has(key)) this.resolved.set(key, this.findSource(specifier, importer));
    return this.resolved.get(key);
  }

  /** The file that an import leads to by a relative path or an alias. A package is for its importer's host to find. */
  localImport(specifier: string, importer: string): string | undefined {
    if (OWN_PACKAGE.test(specifier)) return undefined;
    const found = this.resolve(specifier, importer, { noDtsResolution: true }) ?? this.resolve(specifier, importer);
    return found?.isExternalLibraryImport && !specifier.startsWith('.') ? undefined : found?.resolvedFileName;
  }

  /** The JavaScript that an import leads to. An ES module is preferred, as bundlers prefer it. */
  javaScriptOf(specifier: string, importer: string): string | undefined {
    const { fileSystem } = this;
    const readFile = (path: string): string | undefined => {
      if (!path.endsWith('/package.json')) return fileSystem.readFile(path);
      const { module, main, ...others } = this.readJson(path);
      return JSON.stringify({ ...others, main: module ?? main });
    };
    // TypeScript's own search would take a declaration file, or a package of types, before any JavaScript.
    const host = {
      ...fileSystem,
      readFile,
      fileExists: (path: string) => !isDeclaration(path) && fileSystem.fileExists(path),
    };
    const found = this.resolve(specifier, importer, { noDtsResolution: true }, [], host)?.resolvedFileName;
    return found && /\.([cm]?js|json)$/.test(found) ? found : undefined;
  }

  isQuietPackage(specifier: string, importer: string): boolean {
    const path = this.javaScriptOf(specifier, importer);
    const manifests = (path ? ancestorsOf(path) : []).map((directory) =>
      this.readJson(join(directory, 'package.json')),
    );
    const { sideEffects } = manifests.find(({ name }) => name === specifier) ?? {};
    return sideEffects === false || Array.isArray(sideEffects);
  }

  /** How to turn a file's JSX into calls. A project that leaves that to its bundler gets React's automatic runtime. */
  jsxOptions(path: string): ts.CompilerOptions {
    const { jsx, jsxFactory, jsxFragmentFactory, jsxImportSource } = this.configs.of(path)?.options ?? {};
    if (jsx === ts.JsxEmit.React || jsxFactory) return { jsx: ts.JsxEmit.React, jsxFactory, jsxFragmentFactory };
    return { jsx: ts.JsxEmit.ReactJSX, jsxImportSource };
  }

  private findSource(specifier: string, importer: string): string | undefined {
    const direct = this.resolve(specifier, importer, { noDtsResolution: true }, ['source'])?.resolvedFileName;
    if (direct && isTypeScript(direct)) return direct;
    const typed = this.resolve(specifier, importer)?.resolvedFileName;
    if (typed && isPackageScript(typed)) return this.usesTypekernel(typed) ? typed : undefined;
    if (typed && !isDeclaration(typed)) return typed;
    const candidates = [
      typed && this.declarationMapSource(typed),
      this.sourceField(specifier, typed ?? direct),
      ...this.referencedSources(typed ?? direct, this.configs.of(importer)),
    ];
    const source = candidates.find((path) => path && isTypeScript(path) && this.fileSystem.fileExists(path));
    if (!source || !typed || !this.isPlainPackage(typed)) return source ?? typed;
    this.plainSources.add(source);
    return this.prefersJavaScript ? typed : source;
  }

  private resolve(
    specifier: string,
    importer: string,
    extra: ts.CompilerOptions = {},
    conditions: readonly string[] = [],
    host = this.fileSystem,
  ): ts.ResolvedModuleFull | undefined {
    const theirs = this.configs.of(importer)?.options ?? {};
    const forNode = theirs.module && theirs.module >= ts.ModuleKind.Node16 && theirs.module <= ts.ModuleKind.NodeNext;
    const options: ts.CompilerOptions = {
      ...COMPILER_OPTIONS,
      ...Object.fromEntries(RESOLUTION_OPTIONS.map((name) => [name, theirs[name]])),
      customConditions: [...conditions, ...(forNode ? ['node'] : []), ...(theirs.customConditions ?? [])],
      ...extra,
    };
    return ts.resolveModuleName(specifier, importer, options, host).resolvedModule;
  }

  /** Whether it is a declaration file of a package that has nothing to do with kernels. */
  isPlainPackage(path: string): boolean {
    return isDeclaration(path) && path.includes('/node_modules/') && !this.usesTypekernel(path);
  }

  /** The types of such a package tell which of its functions make kernels. */
  private usesTypekernel(path: string): boolean {
    const manifest = ancestorsOf(path).map((directory) => join(directory, 'package.json'));
    return [path, ...manifest.filter((each) => /\/node_modules\/.+\//.test(each))].some((each) =>
      this.fileSystem.readFile(each)?.includes('typekernel'),
    );
  }

  private declarationMapSource(declaration: string): string | undefined {
    const { sources, sourceRoot } = this.readJson(`${declaration}.map`);
    // A bundled declaration file stands for many sources, none of which need have its exports.
    if (!Array.isArray(sources) || sources.length !== 1) return undefined;
    return resolve(dirname(declaration), typeof sourceRoot === 'string' ? sourceRoot : '', String(sources[0]));
  }

  /** The `source` field of a package.json, which describes the package's main entry only. */
  private sourceField(specifier: string, entry: string | undefined): string | undefined {
    for (const directory of entry ? ancestorsOf(entry) : []) {
      const { name, source } = this.readJson(join(directory, 'package.json'));
      if (name === specifier && typeof source === 'string') return resolve(directory, source);
    }
    return undefined;
  }

  /** What a referenced project would have built this output from. */
  private referencedSources(output: string | undefined, config: ProjectConfig | undefined): string[] {
    if (!output || !config) return [];
    return this.configs.withReferences(config).flatMap(({ path, options }) => {
      const outputDirectory = options.declarationDir ?? options.outDir;
      if (!outputDirectory || !output.startsWith(`${outputDirectory}/`)) return [];
      const source = join(options.rootDir ?? dirname(path), relative(outputDirectory, output));
      return [source.replace(/\.(?:d\.([cm]?)ts|([cm]?)js)$/, '.$1$2ts')];
    });
  }

  private readJson(path: string): Record<string, unknown> {
    const text = readText(this.fileSystem, path);
    return (text && (ts.parseConfigFileTextToJson(path, text).config as Record<string, unknown> | undefined)) || {};
  }
}
