import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build, type Metafile } from 'esbuild';
import typekernel from '../../compiler/tools/bundlers/esbuild.js';
import type { PluginOptions } from '../../compiler/tools/bundlers/modules.js';
import { packageDirectory } from '../../compiler/tools/disk.js';
import { ALIASES } from './bundlers.js';

/** Leaves out all that the app does not use. */
export const LEAN: PluginOptions = {
  checkable: false,
  omit: ['graphs', 'tuning', 'images', 'indirect', 'interop', 'logs', 'f16', 'composites'],
};

export const APPS = {
  main: 'Vector add',
  sort: 'Sort of three numbers',
  sum: 'Sum of three numbers',
  real: 'Path tracer, MPM step and sort',
};
export type App = keyof typeof APPS;

export const entryOf = (app: App): string => fileURLToPath(new URL(`app/${app}.ts`, import.meta.url));

/** The vector add as one minified file, bundled from dist/. */
export async function oneFile(options: PluginOptions): Promise<{ code: string; metafile: Metafile }> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: packageDirectory,
    entryPoints: [entryOf('main')],
    alias: ALIASES,
    plugins: [typekernel(options)],
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
    metafile: true,
  });
  return { code: outputFiles[0].text, metafile };
}

export const gzippedSize = (texts: Iterable<string>): number =>
  [...texts].reduce((sum, text) => sum + gzipSync(text, { level: 9 }).length, 0);
