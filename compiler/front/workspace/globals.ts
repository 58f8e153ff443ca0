import { dirname, join, relative } from 'pathe';
import type { ts } from 'ts-morph';
import { cached } from '../../ir/collections.js';
import { ancestorsOf, readText, type FileSystem } from './file-system.js';
import { readBundledFile } from './library.js';
import { parseFile } from './parse.js';

const OWN_FILES = '**/*.{ts,mts,cts,tsx}';
const TYPE_PACKAGES = 'node_modules/{@types/*,@webgpu/types}/**/*.d.ts';
const SCRIPTS = '**/*.{ts,mts,tsx,js,mjs,jsx}';
/** Bundles take seconds to parse, and only repeat the source. */
const BUILT = /^(dist|out)\//;

const projectOf = (path: string, fileSystem: FileSystem): string | undefined =>
  ancestorsOf(path).find((directory) =>
    ['tsconfig.json', 'package.json'].some((file) => fileSystem.fileExists(join(directory, file))),
  );

/** Finds the files of the project around a file that seem to import some packages. */
export function importersAround(
  path: string,
  fileSystem: FileSystem,
): (packages: readonly string[]) => ts.SourceFile[] {
  return (packages) => {
    const project = projectOf(path, fileSystem) ?? dirname(path);
    return (fileSystem.find?.(project, SCRIPTS) ?? []).flatMap((file) => {
      if (BUILT.test(relative(project, file))) return [];
      const text = readText(fileSystem, file) ?? '';
      const imported = Array.from(text.matchAll(/\bfrom\s*["']([^"']+)/g), ([, specifier]) => specifier);
      return imported.some((specifier) => packages.includes(specifier)) ? [parseFile(file, text)] : [];
    });
  };
}

/**
 * Says whether the project around a file seems to declare a global of some name, which the user's own tsc would know.
 * It searches text, and only when it is asked.
 */
export function globalsAround(path: string, fileSystem: FileSystem): (name: string) => boolean {
  const answers = new Map<string, boolean>();

  function search(name: string): boolean {
    const keyword = '\\b(type|interface|class|enum|namespace|declare function)';
    const declaration = new RegExp(`${keyword}\\s+${name.replaceAll('$', '\\$')}(?![\\w$])`);
    const declaresIt = (text = ''): boolean =>
      declaration.test(text) && (/\bglobal\s*\{/.test(text) || !/^(import|export)\b/m.test(text));
    const isIn = (directory: string, pattern: string): boolean =>
      !!fileSystem.find?.(directory, pattern).some((file) => declaresIt(fileSystem.readFile(file)));
    const project = projectOf(path, fileSystem);
    return (
      declaresIt(readBundledFile('lib.dom.d.ts')) ||
      (project ? isIn(project, OWN_FILES) : isIn(dirname(path), '*.d.ts')) ||
      ancestorsOf(path).some((directory) => isIn(directory, TYPE_PACKAGES))
    );
  }

  return (name) => cached(answers, name, () => search(name));
}
