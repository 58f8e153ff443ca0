import { basename, dirname, join, relative } from 'pathe';
import type { CompiledFile } from '../compiler.js';
import { readText, type FileSystem } from '../front/workspace/file-system.js';
import { isDeclaration } from '../front/workspace/resolver.js';
import { transpile, type Relink } from '../front/workspace/transpile.js';
import { cached } from '../ir/collections.js';
import { KERNEL_FILE } from '../kernel-file.js';
import { javaScriptModule } from './module.js';

/** The extension of a source file, with the `m` of .mts or the `c` of .cts captured. */
const SOURCE_EXTENSION = /(?:\.d)?\.(m?|c(?=t))[jt]sx?$/;

export interface LibraryOptions {
  /** The directory of the sources that the output directory mirrors. */
  readonly baseDirectory: string;
  readonly packageDirectory: string;
  readonly fileSystem: FileSystem;
}

/** Where a source file's output goes, before its extension changes. A file outside the base stays inside the output. */
export function outputPath(source: string, baseDirectory: string): string {
  return relative(baseDirectory, source).replace(/(?<=^|\/)\.\.(?=\/)/g, '_.._');
}

export interface Library {
  /** By path within the output directory. */
  readonly files: ReadonlyMap<string, string>;
  /** Other kernel files that these import, and which must be built as well. */
  readonly kernelFiles: readonly string[];
}

/** The output of one source file, and the local modules that this still imports. */
export interface LibraryModule {
  readonly files: readonly (readonly [path: string, text: string])[];
  readonly imports: ReadonlySet<string>;
}

/**
 * A kernel file as a module that needs no plugin, with its types, and the same for the local modules that it still imports.
 * `written` holds those that other kernel files of the build have needed.
 */
export function libraryOf(file: CompiledFile, options: LibraryOptions, written: Map<string, LibraryModule>): Library {
  const files = new Map<string, string>();
  const modules = new Set([file.source.path]);
  const kernelFiles = new Set<string>();
  for (const path of modules) {
    const module = cached(written, path, () => moduleAt(path, file, options));
    for (const [name, text] of module.files) files.set(name, text);
    for (const target of module.imports) (KERNEL_FILE.test(target) ? kernelFiles : modules).add(target);
  }
  return { files, kernelFiles: [...kernelFiles] };
}

function moduleAt(
  path: string,
  file: CompiledFile,
  { baseDirectory, packageDirectory, fileSystem }: LibraryOptions,
): LibraryModule {
  const { sources } = file;
  const imports = new Set<string>();
  const renamed = (source: string, extension: string): string =>
    outputPath(source, baseDirectory).replace(SOURCE_EXTENSION, extension);
  const relink: Relink = (specifier) => {
    const target = sources.localImport(specifier, path);
    if (target === undefined) return specifier;
    if (target.startsWith(join(packageDirectory, 'runtime/lang/'))) return 'typekernel';
    imports.add(target);
    return `./${relative(dirname(join('/', renamed(path, ''))), join('/', renamed(target, '.$1js')))}`.replace(
      /^\.\/(?=\.\.\/)/,
      '',
    );
  };
  const text = readText(fileSystem, path) ?? '';
  if (isDeclaration(path) || !SOURCE_EXTENSION.test(path))
    return { files: [[outputPath(path, baseDirectory), text]], imports };
  const { code, map } =
    path === file.source.path
      ? javaScriptModule(file, relink)
      : sources.withinStack(path, () => transpile(text, path, relink, sources.jsxOptions(path)));
  const script = renamed(path, '.$1js');
  return {
    files: [
      [script, `${code}//# sourceMappingURL=${encodeURIComponent(basename(script))}.map\n`],
      [`${script}.map`, typeof map === 'string' ? map : JSON.stringify(map)],
      [renamed(path, '.d.$1ts'), sources.withinStack(path, () => sources.declarations(path, relink))],
    ],
    imports,
  };
}
