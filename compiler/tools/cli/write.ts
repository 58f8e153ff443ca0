import { lstatSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'pathe';
import { globSync } from 'tinyglobby';
import type { CompileResult } from '../../build.js';
import { ancestorsOf } from '../../front/workspace/file-system.js';
import { disk } from '../disk.js';
import { InputError } from '../inputs.js';
import { EarlierOutput, kernelFilesIn } from './earlier-output.js';

/**
 * Writes what changed, unless that would replace something that no build wrote. All files are staged before any is put
 * in place, so a full disk leaves the last output whole. `sources` are the files that were read. Gives the paths of the
 * output, which a rebuild passes as `last`.
 */
export function writeOutput(
  { files }: CompileResult,
  out: string,
  sources: readonly string[],
  last: readonly string[],
): string[] {
  const wanted = new Map(Object.entries(files).map(([name, text]) => [join(out, name), text]));
  const paths = [...wanted.keys()];
  const directories = paths.flatMap((path) => /^(.*)\.kernel\.m?js$/.exec(path)?.[1] ?? []);
  const unwanted = directories
    .filter(disk.directoryExists)
    .flatMap((cwd) => [...kernelFilesIn(cwd), ...globSync('*.{wgsl,glsl}', { cwd, absolute: true })])
    .concat(last)
    .filter((path) => !wanted.has(path));
  const earlier = new EarlierOutput(out, [...paths, ...unwanted]);
  const differs = ([path, text]: [string, string]): boolean => disk.readFile(path) !== text;

  const obstacles = new Set([...wanted].filter(differs).flatMap(([path]) => obstacleTo(path, earlier, sources) ?? []));
  if (obstacles.size > 0) {
    throw new InputError(
      `The output would replace ${[...obstacles].join(', and ')}. Nothing was written. Give another --out, or move what is in the way.`,
    );
  }
  const stale = unwanted.filter((path) => earlier.owns(path));
  const changed = [...wanted.set(earlier.recordPath, earlier.recordAfter(wanted, stale))].filter(differs);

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
  for (const directory of stale.flatMap(ancestorsOf)) {
    const isEmpty =
      directory.startsWith(`${out}/`) && disk.directoryExists(directory) && readdirSync(directory).length === 0;
    if (isEmpty) rmdirSync(directory);
  }
  return paths;
}

function obstacleTo(path: string, earlier: EarlierOutput, sources: readonly string[]): string | undefined {
  const shown = (found: string): string => relative(process.cwd(), found);
  const fileAbove = ancestorsOf(path).find(disk.fileExists);
  if (fileAbove) return `the file ${shown(fileAbove)} with a folder`;
  if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
  if (disk.directoryExists(path)) return `the folder ${shown(path)}`;
  if (disk.fileExists(path) && sources.includes(disk.realpath(path))) return `the source ${shown(path)}`;
  return earlier.owns(path) ? undefined : `${shown(path)}, which typekernel did not write or which was edited since`;
}
