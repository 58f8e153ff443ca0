import type { FileSystem } from '../../front/workspace/file-system.js';
import { disk, stat } from '../disk.js';

export interface Change {
  readonly path: string;
  /** Whether it was a file, and still is. */
  readonly isEdit: boolean;
}

interface Observation {
  readonly path: string;
  readonly ask: () => string;
  answer: string;
}

const FILE = 'file ';

function stateOf(path: string): string {
  const found = stat(path);
  if (!found?.isFile()) return found ? 'directory' : 'missing';
  return FILE + [found.ino, found.size, found.mtimeMs, found.ctimeMs].join();
}

/** The disk, with a record of all that was looked for on it, found or not. */
export class ObservedDisk {
  private readonly observations = new Map<string, Observation>();

  readonly fileSystem: FileSystem = {
    readFile: (path) => disk.readFile(this.note(path)),
    fileExists: (path) => disk.fileExists(this.note(path)),
    directoryExists: (path) => disk.directoryExists(this.note(path)),
    realpath: disk.realpath,
    find: (path, pattern) => {
      const ask = (): string => disk.find(path, pattern).sort().join('\0');
      return disk.find(this.note(path, ask, `${path}\0${pattern}`), pattern);
    },
  };

  get paths(): string[] {
    return [...this.observations.values()].map(({ path }) => path.replace(/(?<=.)\/$/, ''));
  }

  /** What has changed since it was first looked for, or since the last call. */
  changes(): Change[] {
    return [...this.observations.values()].flatMap((observation) => {
      const { path, ask, answer: before } = observation;
      const now = (observation.answer = ask());
      return now === before ? [] : { path, isEdit: before.startsWith(FILE) && now.startsWith(FILE) };
    });
  }

  forget(): void {
    this.observations.clear();
  }

  private note(path: string, ask = (): string => stateOf(path), key = path): string {
    if (!this.observations.has(key)) this.observations.set(key, { path, ask, answer: ask() });
    return path;
  }
}
