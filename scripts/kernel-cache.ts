// The bundler plugins, for the tests. They keep compiled kernel files on the disk, so that Node, the browsers, the gallery
// and the scripts share one compilation of each.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import type { Plugin as EsbuildPlugin } from 'esbuild';
import { join } from 'pathe';
import type { Plugin as VitePlugin } from 'vite';
import { esbuildHooks } from '../compiler/tools/bundlers/esbuild-hooks.js';
import { Modules, type KernelModule } from '../compiler/tools/bundlers/modules.js';
import { viteHooks } from '../compiler/tools/bundlers/vite-hooks.js';
import { packageDirectory } from '../compiler/tools/disk.js';
import type { Loaded } from '../compiler/tools/module-builder.js';
import { hashOf, hashOfFiles, hashOfSources } from './hashes.js';
import { chosenTargets } from './targets.js';

const ROOT = join(packageDirectory, 'out/compiled-kernels');

interface Entry {
  readonly loaded: Loaded;
  /** Of its dependencies. */
  readonly hash: string;
}

/** A change to the compiler empties it. */
function openCache(): string {
  const version = hashOfSources();
  mkdirSync(join(ROOT, version), { recursive: true });
  for (const name of readdirSync(ROOT))
    if (name !== version) rmSync(join(ROOT, name), { recursive: true, force: true });
  return join(ROOT, version);
}

const directory = openCache();

/** Its root is the repository's, whatever a bundler's is, since a module names its source from there. */
const compiler = Object.assign(new Modules({ targets: chosenTargets }), { root: packageDirectory });

export class CachedModules extends Modules {
  constructor() {
    super({ targets: chosenTargets });
  }

  override async compile(path: string, text = readFileSync(path, 'utf8')): Promise<KernelModule> {
    const file = join(directory, hashOf([`${chosenTargets}`, path, text]));
    const entry: Entry | undefined = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
    if (entry && entry.hash === hashOfFiles(entry.loaded.dependencies)) return () => entry.loaded;
    const loaded = (await compiler.compile(path, text))('js');
    if (loaded.errors.length === 0) {
      mkdirSync(directory, { recursive: true });
      writeFileSync(
        `${file}.${process.pid}`,
        JSON.stringify({ loaded, hash: hashOfFiles(loaded.dependencies) } satisfies Entry),
      );
      renameSync(`${file}.${process.pid}`, file);
    }
    return () => loaded;
  }
}

export const cachingVitePlugin = (): VitePlugin => ({ name: 'typekernel', ...viteHooks(new CachedModules()) });

export const cachingEsbuildPlugin = (): EsbuildPlugin => ({ name: 'typekernel', ...esbuildHooks(new CachedModules()) });
