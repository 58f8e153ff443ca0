import { once } from 'node:events';
import { watch as watchFiles } from 'chokidar';
import { basename, dirname, normalize } from 'pathe';
import type { Build } from '../../build.js';

/** Editors often save in several steps. */
export const SETTLE_MS = 60;

/** Calls `run` now and whenever a source changes. The watcher keeps the process alive after this has returned. */
export async function watch(build: Build, inputs: readonly string[], run: () => void): Promise<void> {
  const ignored = (path: string): boolean => /^(node_modules|\.git)$/.test(basename(path));
  const inInputs = watchFiles([...inputs], { ignoreInitial: true, ignored });
  // Imports may lead anywhere. Their directories are watched, to see a file that is missing or is saved by renaming.
  const elsewhere = watchFiles([], { ignoreInitial: true, ignored, depth: 0 });
  const watched = new Set<string>();
  let timer: NodeJS.Timeout | undefined;

  const rebuild = (): void => {
    try {
      run();
    } catch (error) {
      console.error(`error: ${(error as Error).message}`);
    }
    for (const directory of build.sources.map((path) => dirname(path))) {
      if (!watched.has(directory)) elsewhere.add(directory);
      watched.add(directory);
    }
    console.log('Watching for changes.');
  };

  const changed = (event: string, file: string): void => {
    const path = normalize(file);
    // A source that comes or goes can change where any import leads. Our own output is never TypeScript source.
    const mayBeSource = event !== 'change' && /(?<!\.d)\.m?tsx?$|\/tsconfig\.json$/.test(path);
    if (!mayBeSource && !build.sources.includes(path)) return;
    pending.add(mayBeSource ? undefined : path);
    clearTimeout(timer);
    timer = setTimeout(() => {
      for (const path of pending) build.invalidate(path);
      pending.clear();
      rebuild();
    }, SETTLE_MS);
  };
  const pending = new Set<string | undefined>();

  for (const watcher of [inInputs, elsewhere]) watcher.on('all', changed).on('error', console.error);
  await once(inInputs, 'ready');
  rebuild();
}
