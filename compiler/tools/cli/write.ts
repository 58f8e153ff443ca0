import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'pathe';
import { globSync } from 'tinyglobby';
import type { CompileResult } from '../../build.js';
import type { Reflection } from '../../output/reflection.js';
import { disk } from '../disk.js';
import { InputError } from '../inputs.js';

/**
 * Writes what changed. All files are staged before any is put in place, so a full disk leaves the last output whole.
 * `sources` are the files that were read, which must not be replaced.
 */
export function writeOutput({ files }: CompileResult, out: string, sources: readonly string[]): void {
  const wanted = new Map(Object.entries(files).map(([name, text]) => [join(out, name), text]));
  const changed = [...wanted].filter(([path, text]) => disk.readFile(path) !== text);
  for (const [path] of changed) {
    const isSource = disk.fileExists(path) && sources.includes(disk.realpath(path));
    if (isSource || disk.directoryExists(path)) {
      const name = relative(process.cwd(), path);
      throw new InputError(
        `The output would replace the ${isSource ? 'source' : 'folder'} ${name}. Give another --out.`,
      );
    }
  }
  const directories = [...wanted.keys()].flatMap((path) => /^(.*)\.kernel\.m?js$/.exec(path)?.[1] ?? []);
  const stale = directories.flatMap(earlierOutput).filter((path) => !wanted.has(path));

  const staged: [temporary: string, path: string][] = [];
  try {
    for (const [path, text] of changed) {
      mkdirSync(dirname(path), { recursive: true });
      const temporary = join(dirname(path), `.${basename(path)}.${process.pid}`);
      staged.push([temporary, path]);
      writeFileSync(temporary, text);
    }
    for (const path of stale) rmSync(path, { force: true });
    for (const [temporary, path] of staged) renameSync(temporary, path);
  } finally {
    for (const [temporary] of staged) rmSync(temporary, { force: true });
  }
}

/** The files that an earlier build put in a directory, going by its reflection JSON. Nothing else is ever removed. */
function earlierOutput(directory: string): string[] {
  return globSync('*.json', { cwd: directory, absolute: true }).flatMap((path) => {
    try {
      const { version, format, uniformSize, targets }: Reflection = JSON.parse(disk.readFile(path) ?? '');
      if (!version || !format || !uniformSize) return [];
      return [
        path,
        ...Object.values(targets).flatMap(({ files }) => files.map((name) => join(directory, basename(name)))),
      ];
    } catch {
      return [];
    }
  });
}
