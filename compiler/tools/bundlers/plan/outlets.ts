// Whether code outside a bundle can get hold of its devices or kernels. The bundle must then be ready for any use of them.
import type { ModuleGraph } from './graph.js';
import { ALL, usesOf, withoutClauses } from './imports.js';
import { isPrimitive, sitesIn, type Module, type Reach } from './survey.js';

/** A global that is set or handed on, or code that is found at run time; each to the end of its statement. */
const OUTLET =
  /(\b(window|globalThis|self|global)\b(\.[\w.$]+\s*(\?\?|\|\|)?=[^=]|[^.])|\bimport\s*\(\s*[^'"\s]|\b(eval|Function)\s*\()[^;]*/g;
const EXPORT = /\bexport\b(?!\s*(type|interface)\b|\s*\{\s*\})[^;]*|\b(module\.)?exports\b[^;]*/g;
const CALLBACK = /\bcreateDevice\s*\([^()]*\)\s*\.then\(\s*(?:async\s*)?\(?\s*([\w$]+)\s*\)?\s*=>/g;
const OPENING = /([\w$]+)\s*(?::[^=;]*)?=\s*await\s+(?:[\w$]+\.)?createDevice\s*\(/g;

export function outletsOf(reach: Reach, { entries, keepsExports }: ModuleGraph): string[] {
  return [...reach.keys()].flatMap(({ id, runtime, code = '' }) => [
    ...((!runtime && code.match(OUTLET)) || []),
    ...((keepsExports && entries.includes(id) && (runtime ? ['export *'] : code.match(EXPORT))) || []),
  ]);
}

/** Whether each device stays in a variable, to have its methods called or to be given to a primitive. */
function keepsItsDevices({ code = '', clauses }: Module, primitives: ReadonlySet<string>): boolean {
  const mentions = (text: string): number => text.match(/\bcreateDevice\b/g)?.length ?? 0;
  const body = withoutClauses(code).replace(CALLBACK, '$1 = await createDevice(');
  const imported = new Map(clauses.flatMap(({ kind, names = [] }) => (kind === 'import' ? [...names] : [])));
  const devices = [...body.matchAll(OPENING)].map(([, name]) => name);
  if (mentions(body) > devices.length) return false;
  if (mentions(code) - mentions(body) > Number(imported.get('createDevice') === 'createDevice')) return false;
  if (devices.length === 0) return true;

  const rest = body
    .replace(/ \/\/ .*|'[\w :]*'|"[\w :]*"|\{[\w\s,]*\} = [\w$]+;/g, (text) =>
      /\{.*\bdevice\b.*\}/.test(text) ? text : '',
    )
    .replace(/([\w$.]+)\(\s*[\w$]+\s*,/g, (call, callee) => (primitives.has(imported.get(callee) ?? '') ? '(' : call))
    .replace(/(?<!export\s+)\b(let|var)\s+[\w$]+/g, '');
  const runsItsOwn = [...body.matchAll(/\.run\(\s*([\w$]+|[^\s)])/g)].every(([, kernel]) => imported.has(kernel));
  const isKept = (name: string): boolean =>
    usesOf(name, rest).every((after) => /^\s*(!?\??\.\w|(:[^=;,]*)?=\s*await\b)/.test(after)) &&
    !new RegExp(`export\\s+\\w+\\s+${name.replaceAll('$', '\\$')}\\b`).test(body);
  return runsItsOwn && !/\.device\b/.test(body) && devices.every(isKept);
}

const primitivesIn = (reach: Reach): ReadonlySet<string> =>
  [...reach].find(([{ runtime }]) => runtime === 'primitives/index')?.[1] ?? new Set();

export function mayLeakDevice(reach: Reach, outlets: readonly string[]): boolean {
  const isHandedOn = ([{ runtime }, wanted]: [Module, ReadonlySet<string>]): boolean =>
    runtime === 'index' && wanted.has(ALL);
  const primitives = primitivesIn(reach);
  return (
    outlets.length > 0 &&
    [...reach].some((entry) => isHandedOn(entry) || (!entry[0].runtime && !keepsItsDevices(entry[0], primitives)))
  );
}

/** Such a kernel may meet a device of another bundle, which fetches only that bundle's programs. */
export function mayLeakKernel(reach: Reach, outlets: readonly string[]): boolean {
  const kernels = sitesIn(reach).flatMap(([module, { owner }]) => (isPrimitive(module) ? [] : (owner ?? [])));
  const modules = [...reach.keys()].flatMap(({ clauses }) => clauses);
  const namespaces = modules.flatMap(({ specifier, names = [] }) =>
    /\.kernel\b|\/primitives\b/.test(specifier) ? [...names].map(([here]) => here) : [],
  );
  const isHandedOn = (name: string, outlet: string): boolean =>
    usesOf(name, outlet.replace(/\.(run|prepare|supports)\(\s*[\w$.]+/g, '')).some((after) => !/^[.(]/.test(after));
  const names = new Set([...kernels, ...namespaces, ...primitivesIn(reach)].filter((name) => /^[\w$]+$/.test(name)));
  return outlets.some((outlet) => /^export\s*\*/.test(outlet) || [...names].some((name) => isHandedOn(name, outlet)));
}
