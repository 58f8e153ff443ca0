import type { FileSystem } from './file-system.js';
import { readBundledFile } from './library.js';

/** Where a project's global types may be, in the order in which they are searched. */
const PLACES = ['**/*.{ts,mts,cts,tsx}', 'node_modules/{@types/*,@webgpu/types}/**/*.d.ts'];

/** Says whether a project seems to have a global type of some name. It searches text, and only when it is asked. */
export function globalTypesOf(fileSystem: FileSystem, directories: readonly string[]): (name: string) => boolean {
  const answers = new Map<string, boolean>();

  function search(name: string): boolean {
    const declaration = new RegExp(
      `\\b(type|interface|class|enum|namespace)\\s+${name.replaceAll('$', '\\$')}(?![\\w$])`,
    );
    const declaresIt = (text = ''): boolean =>
      declaration.test(text) && (/\bglobal\s*\{/.test(text) || !/^(import|export)\b/m.test(text));
    return (
      declaresIt(readBundledFile('lib.dom.d.ts')) ||
      PLACES.some((pattern) =>
        directories.some((directory) =>
          fileSystem.find?.(directory, pattern).some((path) => declaresIt(fileSystem.readFile(path))),
        ),
      )
    );
  }

  return (name) => {
    if (!answers.has(name)) answers.set(name, search(name));
    return answers.get(name) as boolean;
  };
}
