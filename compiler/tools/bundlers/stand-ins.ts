// What takes the place of the runtime's own modules when a bundle leaves something out.
import type { Plan } from './plan/index.js';
import { dirname, extname, relative } from 'pathe';
import type { ErrorCode } from '../../../runtime/core/errors.js';
import type { TargetName } from '../../targets/target.js';
import { disk, packageDirectory } from '../disk.js';
import { BASICS, PARTS, type Part } from './parts.js';

export interface Wanted {
  readonly targets: readonly TargetName[];
  readonly checkable: boolean;
  readonly fragments: boolean;
  readonly omit: readonly Part[];
}

export const BACKEND_TARGETS: Record<string, TargetName> = { webgpu: 'wgsl', webgl2: 'webgl2', cpu: 'cpu' };
export const backendsFor = (targets: readonly TargetName[]): string[] =>
  Object.keys(BACKEND_TARGETS).filter((name) => targets.includes(BACKEND_TARGETS[name]));

const BACKEND_TABLE = 'core/backends';
const CHECKER = 'cpu/check/index';
const FRAGMENTS = 'webgl2/fragments/index';
/** A checked device prints through it, whatever its kernels do. */
const LOG_PRINTER = 'core/log';

/** What the runtime loads on demand, but for the backends. */
const LAZY = [
  CHECKER,
  'graph/index',
  ...['tune', 'profile', 'decode-log'].map((name) => `webgpu/${name}`),
  ...['webgpu/index', 'webgl2/index', 'cpu'].map((name) => `images/${name}`),
];

/** Code for every backend imports these, and calls them only on WebGPU. */
const WEBGPU_ONLY = ['webgpu/timestamps', 'webgpu/gated', 'graph/webgpu', 'primitives/call-cache'];

const REPLACEABLE = [
  BACKEND_TABLE,
  FRAGMENTS,
  ...LAZY,
  ...WEBGPU_ONLY,
  ...[BASICS, ...Object.values(PARTS)].flatMap(({ modules }) => modules),
];

/** Matches every file that may have a stand-in. It is also a valid regular expression for esbuild, in Go. */
export const RUNTIME_MODULE = `runtime/(${REPLACEABLE.join('|')})\\.[jt]s$`.replaceAll('/', '[\\\\/]');

/** A pack has no file, and goes by that of the table which it fills. Its extension is the runtime's. */
export const packSpecifier = (pack: string, extension: string): string => `./packs${extension}?pack=${pack}`;
export const PACK_QUERY = /[\\/]packs\.[jt]s\?pack=(\w+)$/;

export function standInFor(path: string, { targets, checkable, fragments, omit }: Wanted): string | undefined {
  const module = runtimeModuleAt(path);
  if (module === BACKEND_TABLE) return backendTable(targets);
  if (module === FRAGMENTS && !fragments) return 'export const withWebgl2Fragments = (program) => program;';
  if (module === CHECKER && !checkable)
    return refusing(path, module, refusal('unavailable', "remove the plugin's `checkable: false`"));
  if (WEBGPU_ONLY.includes(module) && !targets.includes('wgsl'))
    return refusing(path, module, refusal('unavailable', "add 'wgsl' to the plugin's targets"));
  const part = omit.find((name) => PARTS[name].modules.includes(module));
  return part && omitted(path, PARTS[part].modules, `remove '${part}' from the plugin's omit`);
}

/**
 * A bundler makes a file of each set of modules that the same lazy modules need. If they all import the whole core, that
 * is one file, which compresses better than eight small ones.
 */
export const importCore = (module: string): string =>
  `import { createDevice as core$ } from ${specifier(module, 'core/create-device')};
import { addPrograms as add$ } from ${specifier(module, 'core/packs')}; add$.core = core$;`;

/** The lazy modules share these among themselves, and the core is to have them too. */
const SHARED = `import { programOf } from './programs.js'; import { SCALAR_SIZES } from './scalar-table.js';
addPrograms.shared = [programOf, SCALAR_SIZES];`;

/** What a plan adds to `standInFor`. */
export function plannedStandInFor(
  path: string,
  code: string,
  { targets }: Wanted,
  { unused, packs }: Plan,
): string | undefined {
  const packExtension = packs && extname(path);
  const module = runtimeModuleAt(path);
  if (module === BACKEND_TABLE) return packExtension && backendTable(targets, packExtension);
  if (module === 'core/packs') return `${code}\n${SHARED}`;
  if (LAZY.includes(module)) return packExtension && `${code}\n${importCore(module)}`;
  const part = unused.find((modules) => modules.includes(module));
  if (!part || module === LOG_PRINTER) return undefined;
  if (part === PARTS.arenas.modules)
    return `export { refuseRun as keepApart, refuseCopy as copyWithin } from './aliasing.js';`;
  return omitted(path, part, 'the plugin saw no use of it');
}

function omitted(path: string, part: readonly string[], cure: string): string {
  const module = runtimeModuleAt(path);
  const thrower = refusal('unsupported', cure);
  if (part === PARTS.images.modules) {
    // Each of its functions gives a backend an `images` that throws.
    const loader = `() => (backend) => backend.images = () => ${thrower}`;
    return `${importFail(module)} const leftOut = ${loader}; export { ${aliasesFor(path)} };`;
  }
  // One function serves the whole part.
  const [first] = part;
  if (module !== first) return `export { ${aliasesFor(path)} } from ${specifier(module, first)};`;
  return `${refusing(path, module, thrower)} export { leftOut };`;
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
function backendTable(targets: readonly TargetName[], packExtension?: string): string | undefined {
  const all = Object.keys(BACKEND_TARGETS);
  const kept = backendsFor(targets);
  if (kept.length === all.length && !packExtension) return undefined;
  const connected = kept.filter((name) => name !== 'cpu');
  const pathOf = (name: string): string =>
    `'${packExtension ? packSpecifier(BACKEND_TARGETS[name], packExtension) : `../${name}/index.js`}'`;
  const opener = (name: string): string => {
    if (!kept.includes(name))
      return `() => ${refusal('unavailable', `add '${BACKEND_TARGETS[name]}' to the plugin's targets`)}`;
    const found = connected.includes(name) ? `await ${name}(options)` : 'undefined';
    const create = kept.length === 1 ? 'createBackend' : `(await import(${pathOf(name)})).createBackend`;
    return `async (options) => { const found = ${found}; return ${create}(options, found); }`;
  };
  return [
    importFail(BACKEND_TABLE),
    ...connected.map((name) => `import { connect as ${name} } from '../${name}/connect.js';`),
    kept.length === 1 ? `import { createBackend } from ${pathOf(kept[0])};` : '',
    `export const BACKENDS = { ${all.map((name) => `${name}: ${opener(name)}`).join(', ')} };`,
  ].join('\n');
}
