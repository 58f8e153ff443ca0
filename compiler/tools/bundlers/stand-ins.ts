// What takes the place of the runtime's own modules when a bundle leaves something out.
import { dirname, relative } from 'pathe';
import type { ErrorCode } from '../../../runtime/core/errors.js';
import type { TargetName } from '../../targets/target.js';
import { disk, packageDirectory } from '../disk.js';
import { PARTS, type Part } from './parts.js';

export interface Wanted {
  readonly targets: readonly TargetName[];
  readonly checkable: boolean;
  readonly omit: readonly Part[];
}

const BACKEND_TARGETS: Record<string, TargetName> = { webgpu: 'wgsl', webgl2: 'webgl2', cpu: 'cpu' };
const BACKEND_TABLE = 'core/backends';
const CHECKER = 'cpu/check/index';
const [IMAGE_LOADER] = PARTS.images.modules;
const UNMENTIONED = 'no bundled file mentions `device.image`, so the plugin left images out. Mention it in one';

const REPLACEABLE = [BACKEND_TABLE, CHECKER, ...Object.values(PARTS).flatMap(({ modules }) => modules)];

/** Matches every file that may have a stand-in. It is also a valid regular expression for esbuild, in Go. */
export const RUNTIME_MODULE = `runtime/(${REPLACEABLE.join('|')})\\.[jt]s$`.replaceAll('/', '[\\\\/]');

export function standInFor(path: string, { targets, checkable, omit }: Wanted): string | undefined {
  const module = runtimeModuleAt(path);
  if (module === BACKEND_TABLE) return backendTable(targets);
  if (module === CHECKER && !checkable)
    return refusing(path, module, refusal('unavailable', "remove the plugin's `checkable: false`"));
  const part = omit.find((name) => PARTS[name].modules.includes(module));
  if (!part) return undefined;
  const thrower = refusal('unsupported', `remove '${part}' from the plugin's omit`);
  if (part === 'images') return loadingNoImages(path, thrower);
  // One function serves the whole part.
  const [first] = PARTS[part].modules;
  if (module !== first) return `export { ${aliasesFor(path)} } from ${specifier(module, first)};`;
  return `${refusing(path, module, thrower)} export { leftOut };`;
}

export const isImageLoader = (path: string): boolean => runtimeModuleAt(path) === IMAGE_LOADER;

/** Each of its functions gives a backend an `images` that throws. */
export function loadingNoImages(path: string, thrower = refusal('unsupported', UNMENTIONED)): string {
  const loader = `() => (backend) => backend.images = () => ${thrower}`;
  return `${importFail(IMAGE_LOADER)} const leftOut = ${loader}; export { ${aliasesFor(path)} };`;
}

export function runtimeModuleAt(path: string): string {
  if (!disk.fileExists(path)) return '';
  return /^(?:dist\/)?runtime\/(.*)\.[jt]s$/.exec(relative(packageDirectory, disk.realpath(path)))?.[1] ?? '';
}

const specifier = (from: string, to: string): string => `'./${relative(dirname(`/${from}`), `/${to}.js`)}'`;
const importFail = (module: string): string => `import { fail } from ${specifier(module, 'core/errors')};`;

/** `createDevice` goes on to the next backend only if one is `unavailable`. */
const refusal = (code: ErrorCode, cure: string): string =>
  `fail('${code}', ${JSON.stringify(`It is not in this bundle: ${cure}`)})`;

/** A module with the same exports, each of which throws when it is called. */
function refusing(path: string, module: string, thrower: string): string {
  return `${importFail(module)} function leftOut() { ${thrower}; } export { ${aliasesFor(path)} };`;
}

function aliasesFor(path: string): string {
  const declared = (disk.readFile(path) ?? '').matchAll(
    /^export (?:(?:async )?(?:function|class|const) (\w+)|\{(.*)\})/gm,
  );
  const names = [...declared]
    .flatMap(([, name, list]) => name ?? list.split(','))
    .filter((name) => !name.trim().startsWith('type '));
  return names.map((name) => `leftOut as ${name}`).join(', ');
}

/** A lone backend is not loaded on demand, which would only cost a request and split the bundle. */
function backendTable(targets: readonly TargetName[]): string | undefined {
  const all = Object.keys(BACKEND_TARGETS);
  const kept = all.filter((name) => targets.includes(BACKEND_TARGETS[name]));
  if (kept.length === all.length) return undefined;
  const pathOf = (name: string): string => `'../${name}/index.js'`;
  const opener = (name: string): string => {
    if (!kept.includes(name))
      return `() => ${refusal('unavailable', `add '${BACKEND_TARGETS[name]}' to the plugin's targets`)}`;
    return kept.length === 1
      ? 'createBackend'
      : `async (options) => (await import(${pathOf(name)})).createBackend(options)`;
  };
  return [
    importFail(BACKEND_TABLE),
    kept.length === 1 ? `import { createBackend } from ${pathOf(kept[0])};` : '',
    `export const BACKENDS = { ${all.map((name) => `${name}: ${opener(name)}`).join(', ')} };`,
  ].join('\n');
}
