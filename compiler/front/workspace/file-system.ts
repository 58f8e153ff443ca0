import { dirname, relative } from 'pathe';
import picomatch from 'picomatch';

/** All that the compiler asks of a disk. Paths are absolute, with forward slashes. */
export interface FileSystem {
  readFile(path: string): string | undefined;
  fileExists(path: string): boolean;
  directoryExists(path: string): boolean;
  realpath(path: string): string;
  /** The files that match a glob pattern. Only a pattern that starts with node_modules looks there. */
  find?(directory: string, pattern: string): string[];
}

const EMPTY: FileSystem = {
  readFile: () => undefined,
  fileExists: () => false,
  directoryExists: () => false,
  realpath: (path) => path,
};

/** Files held in memory, in front of another file system if there is one. */
export function memoryFileSystem(files: ReadonlyMap<string, string>, behind: FileSystem = EMPTY): FileSystem {
  const directories = new Set([...files.keys()].flatMap(ancestorsOf));
  return {
    readFile: (path) => files.get(path) ?? behind.readFile(path),
    fileExists: (path) => files.has(path) || behind.fileExists(path),
    directoryExists: (path) => directories.has(path.replace(/(?<=.)\/$/, '')) || behind.directoryExists(path),
    realpath: (path) => (behind.fileExists(path) || behind.directoryExists(path) ? behind.realpath(path) : path),
    find: (directory, pattern) => [
      ...[...files.keys()].filter((path) => picomatch.isMatch(relative(directory, path), pattern)),
      ...(behind.find?.(directory, pattern) ?? []),
    ],
  };
}

/** A file's text without its byte order mark, which editors do not count as a column. */
export function readText(fileSystem: FileSystem, path: string): string | undefined {
  return fileSystem.readFile(path)?.replace(/^\uFEFF/, '');
}

/** The directories that hold a path, the nearest first. */
export function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}
