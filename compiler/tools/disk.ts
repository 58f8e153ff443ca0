import { readFileSync, realpathSync, statSync, type Stats } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { dirname, join, normalize } from 'pathe';
import { globSync } from 'tinyglobby';
import { ancestorsOf, type FileSystem } from '../front/workspace/file-system.js';

export function stat(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    // Resolving imports tries many paths, some of which go through a file or a closed directory.
    return undefined;
  }
}

export const disk: Required<FileSystem> = {
  readFile: (path) => (disk.fileExists(path) ? readFileSync(path, 'utf8') : undefined),
  fileExists: (path) => stat(path)?.isFile() ?? false,
  directoryExists: (path) => stat(path)?.isDirectory() ?? false,
  realpath: (path) => normalize(realpathSync.native(path)),
  find: (cwd, pattern) =>
    globSync(pattern, { cwd, absolute: true, ignore: pattern.startsWith('node_modules/') ? [] : '**/node_modules' }),
};

const here = normalize(fileURLToPath(import.meta.url));

/** The root of the typekernel package, whether this runs from its source or from dist/. */
export const packageDirectory: string =
  ancestorsOf(here).find((directory) => disk.fileExists(join(directory, 'package.json'))) ?? dirname(here);

export { KERNEL_FILE } from '../kernel-file.js';
