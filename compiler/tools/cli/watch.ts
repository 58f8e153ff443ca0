import { watch as watchFiles } from 'chokidar';
import { basename, dirname, normalize } from 'pathe';
import type { Build } from '../../build.js';

/** Editors often save in several steps. */
export const SETTLE_MS = 60;

/** Calls `run` now and whenever a source changes. The watcher keeps the process alive after this has returned. */
export async function watch(build: Build, inputs: readonly string[], run: () => void): Promise<void> {
  const ignored = (path: string): boolean => /^(node_modules|\.git)$/.test(basename(path));
  const watched = new Set<string>();
  let timer: NodeJS.Timeout | undefined;

  const follow = (paths: readonly string[], depth?: number): Promise<unknown> => {
    const watcher = watchFiles([...paths], { ignoreInitial: true, ignored, depth });
    watcher.on('all', changed).on('error', console.error);
    return new Promise<void>((resolve) => watcher.on('ready', resolve));
  };

  const rebuild = async (): Promise<void> => {
    try {
      run();
    } catch (error) {
      console.error(`error: ${(error as Error).message}`);
    }
    // Imports may lead anywhere. Their directories are watched, to see a file that is missing or is saved by renaming.
    const unwatched = [...new Set(build.sources.map((path) => dirname(path)))].filter((path) => !watched.has(path));
    for (const directory of unwatched) watched.add(directory);
    if (unwatched.length > 0) await follow(unwatched, 0);
    console.log('Watching for changes.');
  };

  const changed = (event: string, file: string): void => {
    const path = normalize(file);
    // A source that comes or goes can change where any import leads. Our own output is never TypeScript source.
    const mayBeSource = event !== 'change' && /(?<!\.d)\.[cm]?tsx?$|\/tsconfig\.json$/.test(path);
    if (!mayBeSource && !build.sources.includes(path)) return;
    pending.add(mayBeSource ? undefined : path);
    clearTimeout(timer);
    timer = setTimeout(() => {
      for (const path of pending) build.invalidate(path);
      pending.clear();
      void rebuild();
    }, SETTLE_MS);
  };
  const pending = new Set<string | undefined>();

  await follow(inputs);
  await rebuild();
}
