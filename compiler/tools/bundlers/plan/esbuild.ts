import { isBuiltin } from 'node:module';
import type { PluginBuild } from 'esbuild';
import { resolve } from 'pathe';
import { disk } from '../../disk.js';
import { lookingUp, type ModuleGraph, type Source } from './graph.js';

/** esbuild shows a plugin no graph, so it bundles once more to list the files. Other plugins must not run twice. */
export async function esbuildGraph({ esbuild, initialOptions }: PluginBuild): Promise<ModuleGraph | undefined> {
  const { plugins = [], stdin, absWorkingDir = process.cwd(), splitting = false, bundle, inject = [] } = initialOptions;
  // The trial is not worth its time in a build whose size does not matter.
  if (!bundle || !(splitting || initialOptions.minify || initialOptions.minifyWhitespace)) return undefined;
  const trial = { write: false, metafile: true, logLevel: 'silent', format: 'esm', splitting: false } as const;
  const result = await esbuild
    .build({ ...initialOptions, ...trial, plugins: [], minify: false, sourcemap: false })
    .catch(() => undefined);
  if (!result) return undefined;

  const idOf = (name: string): string => resolve(absWorkingDir, name);
  const inputs = new Map(Object.entries(result.metafile.inputs).map(([name, input]) => [idOf(name), input]));
  const sourceOf = (id: string): Source => ({
    code: disk.readFile(id.replace(/\?.*/, '')) ?? (stdin && Buffer.from(stdin.contents).toString()),
    edges: (inputs.get(id)?.imports ?? [])
      // An import that was only of types is listed as external too, but is in no output.
      .filter(({ path, external }) => !external || (externals.has(path) && !isBuiltin(path)))
      .map(({ path, external, original, kind }) => ({
        id: external ? undefined : idOf(path),
        specifier: original ?? path,
        isDynamic: kind === 'dynamic-import',
      })),
  });
  const outputs = Object.values(result.metafile.outputs);
  const externals = new Set(outputs.flatMap(({ imports }) => imports.map(({ path }) => path)));
  return {
    entries: outputs.flatMap(({ entryPoint }) => (entryPoint ? idOf(entryPoint) : [])),
    keepsExports: true,
    isWhole: plugins.length === 1 && inject.length === 0,
    splits: splitting,
    ...lookingUp(sourceOf),
  };
}
