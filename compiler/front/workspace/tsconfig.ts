import { dirname, isAbsolute, join, relative } from 'pathe';
import { ts } from 'ts-morph';
import { cached } from '../../ir/collections.js';
import { ancestorsOf, readText, type FileSystem } from './file-system.js';
import picomatch from 'picomatch';

/** Broken JSON, and an `extends` that cannot be followed. Other complaints may only mean a newer TypeScript. */
const isFatal = ({ code }: ts.Diagnostic): boolean => code < 2000 || [5083, 6053, 18000].includes(code);

export interface ProjectConfig {
  readonly path: string;
  readonly source: ts.SourceFile;
  readonly options: ts.CompilerOptions;
  /** This file and those that it extends. */
  readonly files: readonly string[];
  readonly references: readonly string[];
  readonly errors: readonly ts.Diagnostic[];
  includes(file: string): boolean;
}

/** Finds the tsconfig.json of each file. It reads each one once, so it serves one build only. */
export class ProjectConfigs {
  private readonly parsed = new Map<string, ProjectConfig | undefined>();

  constructor(private readonly fileSystem: FileSystem) {}

  /** The nearest one; or, if that leaves the file to a project that it references, that project's. */
  of(file: string): ProjectConfig | undefined {
    if (file.includes('/node_modules/')) return undefined;
    for (const directory of ancestorsOf(file)) {
      const nearest = this.read(join(directory, 'tsconfig.json'));
      if (nearest) return this.withReferences(nearest).find((config) => config.includes(file)) ?? nearest;
    }
    return undefined;
  }

  /** A project and all that it references, directly or not. */
  withReferences(config: ProjectConfig): ProjectConfig[] {
    const found = new Set([config]);
    for (const { references } of found) {
      for (const referenced of references.map((path) => this.read(path))) if (referenced) found.add(referenced);
    }
    return [...found];
  }

  private read(path: string): ProjectConfig | undefined {
    return cached(this.parsed, path, () => parseConfig(path, this.fileSystem));
  }
}

function parseConfig(path: string, fileSystem: FileSystem): ProjectConfig | undefined {
  const text = readText(fileSystem, path);
  if (text === undefined) return undefined;
  const directory = dirname(path);
  const source = ts.parseJsonText(path, text) as ts.TsConfigSourceFile;
  // Only the patterns are kept: listing a whole project would cost more than compiling its kernels.
  let matches: (file: string) => boolean = () => false;
  const host: ts.ParseConfigHost = {
    ...fileSystem,
    useCaseSensitiveFileNames: true,
    readDirectory(_root, _extensions, excludes = [], includes) {
      const globs = (patterns: readonly string[]): string[] =>
        patterns
          .map((pattern) => (isAbsolute(pattern) ? relative(directory, pattern) : pattern))
          .flatMap((pattern) => [join(pattern), join(pattern, '**')]);
      matches = (file) => picomatch(globs(includes), { ignore: globs(excludes) })(relative(directory, file));
      return [];
    },
  };
  const parsed = ts.parseJsonSourceFileConfigFileContent(source, host, directory, undefined, path);
  return {
    path,
    source,
    options: parsed.options,
    files: [path, ...(source.extendedSourceFiles ?? [])],
    references: (parsed.projectReferences ?? []).map(ts.resolveProjectReferencePath),
    errors: ts.getConfigFileParsingDiagnostics(parsed).filter(isFatal),
    includes: (file) => parsed.fileNames.includes(file) || matches(file),
  };
}
