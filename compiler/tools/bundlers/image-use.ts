// No bundler can shake out a device's methods, so this reads a program for any sign that it may call those for images.
// Every doubt counts as a use: that costs only a download.
import { isBuiltin } from 'node:module';
import type { PluginBuild } from 'esbuild';
import { normalize, resolve } from 'pathe';
import { disk } from '../disk.js';
import { runtimeModuleAt } from './stand-ins.js';

const MENTION = /(\.\s*|['"`])(image|wrapImage)\b|\b(Image|Texture)([23]D|Cube)/;
/** A device may reach code outside the bundle by a global, or by code that is found at run time. */
const ESCAPE =
  /\b(window|globalThis|self|global)\b(\.[\w.$]+\s*(\?\?|\|\|)?=[^=]|[^.])|\bimport\s*\(\s*[^'"\s]|\b(eval|Function)\s*\(/;

/** Another package can know of images only if it names this one. */
function isStranger(path: string): boolean {
  const [root] = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(normalize(path)) ?? [];
  return root !== undefined && disk.readFile(`${root}/package.json`)?.includes('typekernel') === false;
}

const suggestsImages = (path: string, code: string | null | undefined): boolean =>
  !isStranger(path) && (typeof code !== 'string' || MENTION.test(code) || ESCAPE.test(code));

interface ModuleInfo {
  readonly code: string | null;
  readonly isEntry: boolean;
  readonly exports: readonly string[] | null;
  readonly importedIds: readonly string[];
  readonly dynamicallyImportedIds: readonly string[];
}

/** What Rollup and Vite give a hook. */
interface ModuleGraph {
  getModuleIds(): Iterable<string>;
  load(options: { id: string; resolveDependencies: boolean }): Promise<ModuleInfo>;
}

/** Waits for every module but the runtime's own, one of which is being loaded. */
export async function rollupMayUseImages(graph: ModuleGraph): Promise<boolean> {
  const ids = new Set(graph.getModuleIds());
  for (const id of ids) {
    const isVirtual = id.startsWith('\0');
    if (isBuiltin(id) || (!isVirtual && runtimeModuleAt(id))) continue;
    // What is not a file is external.
    if (!isVirtual && !disk.fileExists(id.replace(/\?.*/, ''))) return true;
    const module = await graph.load({ id, resolveDependencies: true }).catch(() => undefined);
    if (!module || (module.isEntry && module.exports?.length !== 0)) return true;
    if (!/^\0(vite|rolldown|commonjs)/.test(id) && suggestsImages(id.replace('\0', ''), module.code)) return true;
    for (const other of [...module.importedIds, ...module.dynamicallyImportedIds, ...graph.getModuleIds()])
      ids.add(other);
  }
  return false;
}

/** esbuild shows a plugin no graph, so it bundles once more to list the files. Other plugins must not run twice. */
export async function esbuildMayUseImages({ esbuild, initialOptions }: PluginBuild): Promise<boolean> {
  const { plugins = [], stdin, absWorkingDir = process.cwd(), globalName } = initialOptions;
  if (plugins.length > 1 || stdin || globalName) return true;
  const trial = { write: false, metafile: true, logLevel: 'silent', format: 'esm', splitting: false } as const;
  const result = await esbuild
    .build({ ...initialOptions, ...trial, plugins: [], minify: false })
    .catch(() => undefined);
  if (!result || Object.values(result.metafile.outputs).some(({ exports }) => exports.length > 0)) return true;
  return Object.entries(result.metafile.inputs).some(([name, { imports }]) => {
    const path = resolve(absWorkingDir, name);
    if (runtimeModuleAt(path)) return false;
    return imports.some((each) => each.external && !isBuiltin(each.path)) || suggestsImages(path, disk.readFile(path));
  });
}
