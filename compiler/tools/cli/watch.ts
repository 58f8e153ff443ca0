// File system events only say when to look. What has changed is found by asking the disk the build's questions again, so
// it does not matter in what order the events come, or that a deleted folder takes its watcher with it.
import { watch as watchDirectory, type FSWatcher } from 'node:fs';
import { dirname, join } from 'pathe';
import { globSync } from 'tinyglobby';
import type { Build } from '../../build.js';
import { ancestorsOf } from '../../front/workspace/file-system.js';
import { disk } from '../disk.js';
import type { ObservedDisk } from './observed-disk.js';

/** Editors often save in several steps. */
export const SETTLE_MS = 60;

const treeOf = (cwd: string): string[] => [
  cwd,
  ...globSync('**', { cwd, absolute: true, onlyDirectories: true, ignore: '**/node_modules' }).map((path) =>
    path.replace(/\/$/, ''),
  ),
];

/** Calls `run` now and whenever something changes that it looked at. The watchers keep the process alive. */
export function watch(build: Build, observed: ObservedDisk, folders: readonly string[], run: () => void): void {
  let watchers: FSWatcher[] = [];
  let timer: NodeJS.Timeout | undefined;

  function rebuild(): void {
    try {
      run();
    } catch (error) {
      console.error(`error: ${(error as Error).message}`);
    }
    listen();
    console.log('Watching for changes.');
    // Something may have changed before its directory had a watcher.
    lookSoon();
  }

  function look(): void {
    listen();
    const changes = observed.changes();
    if (changes.length === 0) return;
    const { sources } = build;
    // Anything but an edit to a source can change where any import leads.
    if (changes.every(({ path, isEdit }) => isEdit && sources.includes(path))) {
      for (const { path } of changes) build.invalidate(path);
    } else {
      build.invalidate();
      observed.forget();
    }
    rebuild();
  }

  function lookSoon(): void {
    clearTimeout(timer);
    timer = setTimeout(look, SETTLE_MS);
  }

  function listen(): void {
    const searched = new Set(folders.flatMap(treeOf));
    const paths = new Set([...observed.paths, ...searched].flatMap((path) => [path, ...ancestorsOf(path)]));
    const directories = new Set([...searched, ...[...paths].map((path) => dirname(path))]);
    const earlier = watchers;
    watchers = [...directories].filter(disk.directoryExists).flatMap((directory) =>
      watcherOf(directory, (event, name) => {
        if (!name || paths.has(join(directory, name)) || (event === 'rename' && searched.has(directory))) lookSoon();
      }),
    );
    for (const watcher of earlier) watcher.close();
  }

  rebuild();
}

function watcherOf(directory: string, listener: (event: string, name: string | null) => void): FSWatcher[] {
  try {
    return [watchDirectory(directory, listener).on('error', () => listener('rename', null))];
  } catch (error) {
    // It has just gone, or is a closed directory above the project.
    if (!/^(ENOENT|EACCES|EPERM)$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
    return [];
  }
}
