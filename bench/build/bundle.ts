import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build, type Metafile } from 'esbuild';
import { basename } from 'pathe';
import typekernel from '../../compiler/tools/bundlers/esbuild.js';
import type { PluginOptions } from '../../compiler/tools/bundlers/modules.js';
import { packageDirectory } from '../../compiler/tools/disk.js';

/** Leaves out all that the app does not use. */
export const LEAN: PluginOptions = {
  checkable: false,
  omit: ['graphs', 'tuning', 'images', 'indirect', 'interop', 'logs', 'f16', 'composites', 'arenas'],
};

type App = 'main' | 'sort' | 'sum';

export interface Bundle {
  /** Minified code by file name. The entry is main.js. */
  readonly files: ReadonlyMap<string, string>;
  readonly metafile: Metafile;
}

/** An app, by default the vector add, bundled from dist/: as one file, or split where the runtime loads something on demand. */
export async function bundleApp(options: PluginOptions, splitting: boolean, app: App = 'main'): Promise<Bundle> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: packageDirectory,
    entryPoints: { main: fileURLToPath(new URL(`app/${app}.ts`, import.meta.url)) },
    alias: {
      typekernel: './dist/runtime/index.js',
      'typekernel/primitives': './dist/runtime/primitives/index.js',
      'typekernel/compiled': './dist/runtime/compiled.js',
    },
    plugins: [typekernel(options)],
    bundle: true,
    minify: true,
    format: 'esm',
    splitting,
    outdir: 'out',
    write: false,
    metafile: true,
  });
  return { files: new Map(outputFiles.map(({ path, text }) => [basename(path), text])), metafile };
}

export const gzippedSize = (texts: Iterable<string>): number =>
  [...texts].reduce((sum, text) => sum + gzipSync(text, { level: 9 }).length, 0);

/** The files of a split bundle that the app fetches if it tries each of its backends. */
export function fetchedFiles({ files, metafile: { outputs } }: Bundle): string[] {
  const isNeeded = (entry = ''): boolean => /app\/\w+\.ts$|runtime\/(webgpu|webgl2|cpu)\/index\.js$/.test(entry);
  const needed = new Set(Object.keys(outputs).filter((path) => isNeeded(outputs[path].entryPoint)));
  for (const path of needed) {
    for (const imported of outputs[path].imports) if (imported.kind === 'import-statement') needed.add(imported.path);
  }
  return [...needed].map((path) => files.get(basename(path)) ?? '');
}
