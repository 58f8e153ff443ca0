// Lets Node itself load the compiler and the runtime in the tests. Vite's module runner would transform 800 modules for
// every run, and turn each use of an import into the call of a getter: a quarter of a test's time.
import { mkdirSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { dirname, join, relative } from 'pathe';
import { globSync } from 'tinyglobby';
import type { Plugin } from 'vite';
import { disk, KERNEL_FILE, packageDirectory } from '../compiler/tools/disk.js';
import { CachedModules } from './kernel-cache.js';
import { sourceAliases } from './source-aliases.js';

const TRANSPILED = join(packageDirectory, 'out/transpiled');

/** The primitives stay with Vite, which compiles their kernels only for a test that imports them. */
const sources = globSync(['{compiler,runtime}/**/*.ts'], { cwd: packageDirectory, absolute: true }).filter(
  (path) => !/\/runtime\/primitives\/(?!routes\.ts)|\.d\.ts$/.test(path),
);

const transpiledPath = (source: string): string =>
  join(TRANSPILED, relative(packageDirectory, source)).replace(/\.ts$/, '.js');

/** Another run may be reading the file. */
function writeIfChanged(path: string, text: string): void {
  if (disk.readFile(path) === text) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

async function compiledKernels(path: string): Promise<string> {
  const { code, errors } = (await new CachedModules().compile(path))('js');
  if (code === undefined) throw new Error(`${path}: ${errors[0].message}`);
  return code.replace(/(?<=from )'(typekernel[\w/]*)'/g, (_, name: string) =>
    JSON.stringify(pathToFileURL(transpiledPath(sourceAliases[name]))),
  );
}

export async function transpileSources(): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: sources.filter((path) => !KERNEL_FILE.test(path)),
    outbase: packageDirectory,
    outdir: TRANSPILED,
    format: 'esm',
    target: 'es2022',
    sourcemap: true,
    sourcesContent: false,
    write: false,
  });
  for (const { path, text } of outputFiles) writeIfChanged(path, text);
  for (const path of sources.filter((each) => KERNEL_FILE.test(each)))
    writeIfChanged(transpiledPath(path), await compiledKernels(path));
}

/** Leads an import of one of the sources to its transpiled file. */
export const importTranspiled = (): Plugin => ({
  name: 'import-transpiled',
  enforce: 'pre',
  async resolveId(specifier, importer, options) {
    const found = await this.resolve(specifier, importer, options);
    return found && sources.includes(found.id) ? transpiledPath(found.id) : found;
  },
});
