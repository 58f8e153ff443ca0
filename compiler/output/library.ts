import { basename, dirname, join, relative } from 'pathe';
import type { CompiledFile } from '../compiler.js';
import { readText, type FileSystem } from '../front/workspace/file-system.js';
import { isDeclaration } from '../front/workspace/resolver.js';
import { transpile, type Relink } from '../front/workspace/transpile.js';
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

/** A kernel file as a module that needs no plugin, with its types, and the same for the local modules that it still imports. */
export function libraryOf(
  file: CompiledFile,
  { baseDirectory, packageDirectory, fileSystem }: LibraryOptions,
): Library {
  const files = new Map<string, string>();
  const modules = new Set([file.source.path]);
  const kernelFiles = new Set<string>();
  const renamed = (source: string, extension: string): string =>
    outputPath(source, baseDirectory).replace(SOURCE_EXTENSION, extension);

  for (const path of modules) {
    const relink: Relink = (specifier) => {
      const target = file.sources.localImport(specifier, path);
      if (target === undefined) return specifier;
      if (target.startsWith(join(packageDirectory, 'runtime/lang/'))) return 'typekernel';
      (KERNEL_FILE.test(target) ? kernelFiles : modules).add(target);
      return `./${relative(dirname(join('/', renamed(path, ''))), join('/', renamed(target, '.$1js')))}`.replace(
        /^\.\/(?=\.\.\/)/,
        '',
      );
    };
    const text = readText(fileSystem, path) ?? '';
    if (isDeclaration(path) || !SOURCE_EXTENSION.test(path)) {
      files.set(outputPath(path, baseDirectory), text);
      continue;
    }
    const { sources } = file;
    const { code, map } =
      path === file.source.path
        ? javaScriptModule(file, relink)
        : sources.withinStack(path, () => transpile(text, path, relink, sources.jsxOptions(path)));
    const script = renamed(path, '.$1js');
    files.set(script, `${code}//# sourceMappingURL=${encodeURIComponent(basename(script))}.map\n`);
    files.set(`${script}.map`, typeof map === 'string' ? map : JSON.stringify(map));
    files.set(
      renamed(path, '.d.$1ts'),
      sources.withinStack(path, () => sources.declarations(path, relink)),
    );
  }
  return { files, kernelFiles: [...kernelFiles] };
}
