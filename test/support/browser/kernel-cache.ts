// Keeps compiled kernel files on the disk, so that all browsers share one compilation of the conformance cases.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import type { OnLoadArgs, Plugin, PluginBuild } from 'esbuild';
import { join, resolve } from 'pathe';
import { globSync } from 'tinyglobby';

const ROOT = 'out/compiled-kernels';
const SOURCES = ['{compiler,runtime,samples,test}/**/*.{ts,js,json}', 'package-lock.json'];

const hashOf = (parts: (string | Buffer)[]): string =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha1')).digest('hex');

/** Any change to the repository's sources empties the cache. `key` stands for the plugin's options. */
export function withKernelCache(plugin: Plugin, key: string): Plugin {
  const sources = globSync(SOURCES, { absolute: true, ignore: ['**/node_modules/**'] }).sort();
  const version = hashOf(sources.flatMap((path) => [path, readFileSync(path)]));
  mkdirSync(join(ROOT, version), { recursive: true });
  for (const name of readdirSync(ROOT))
    if (name !== version) rmSync(join(ROOT, name), { recursive: true, force: true });

  const caching =
    (build: PluginBuild): PluginBuild['onLoad'] =>
    (options, load) =>
      build.onLoad(options, async (args: OnLoadArgs) => {
        if (!args.path.endsWith('.kernel.ts') || !sources.includes(resolve(args.path))) return load(args);
        const file = join(ROOT, version, hashOf([key, args.path]));
        if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8'));
        const loaded = await load(args);
        if (loaded && !loaded.errors?.length) {
          mkdirSync(join(ROOT, version), { recursive: true });
          writeFileSync(`${file}.${process.pid}`, JSON.stringify(loaded));
          renameSync(`${file}.${process.pid}`, file);
        }
        return loaded;
      });
  return { ...plugin, setup: (build) => plugin.setup({ ...build, onLoad: caching(build) }) };
}
