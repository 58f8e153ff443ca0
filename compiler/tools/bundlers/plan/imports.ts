// The names that a module takes from others. The text may be TypeScript or minified, and what is unclear takes all.

/** Stands for every export. */
export const ALL = '*';

export interface Clause {
  readonly specifier: string;
  readonly kind: 'import' | 'export';
  /** By its name here, each name in the other module. `export *` has none. */
  readonly names?: ReadonlyMap<string, string>;
}

const CLAUSE =
  /\b(import|export)\b\s*([\w$]+\s*,?\s*)??(\{[^{}]*\}|\*(?:\s*as\s+[\w$]+)?)?\s*from\s*['"]([^'"\n]+)['"]/g;
const REQUIRE = /\b(?:const|let|var) (?:([\w$]+)|\{([\w$,\s]*)\})\s*=\s*require\((['"][^'"\n]+['"])\)(?=;|$)/gm;
const WITHOUT_CLAUSE = /\b(import|require)\s*(\(\s*)?['"`]([^'"`\n]+)['"`]/g;

export const withoutComments = (code: string): string => code.replace(/^[ \t]*(\/\/.*|\/\*[^]*?\*\/)/gm, '');

/** CommonJS as TypeScript writes it, in the form of a module. */
export const requiresAsImports = (code: string): string =>
  code
    .replace(REQUIRE, (_, name, list, from) => `import ${name ? `* as ${name}` : `{ ${list} }`} from ${from}`)
    .replace(/\(0, ([\w$.]+)\)\(/g, '$1(');

export const withoutClauses = (code: string): string => code.replace(CLAUSE, '');

/** What follows each use of a variable, up to the end of its line. */
export function usesOf(name: string, code: string): string[] {
  const use = new RegExp(`(?<![\\w$]|[^.]\\.)${name.replaceAll('$', '\\$')}(?![\\w$])(?=(.{0,80}))`, 'g');
  return [...code.matchAll(use)].map(([, rest]) => rest);
}

function namesIn(list: string): [string, string][] {
  const items = list.replace(/\/\/.*|\/\*[^]*?\*\/|[{}]/g, '').split(',');
  return items.flatMap((item): [string, string][] => {
    const [there, , here = there] = item.trim().split(/\s+/);
    return there && !/^\s*type\s+(?!as\b)\S/.test(item) ? [[here, there]] : [];
  });
}

/** A namespace stands for the members that are read from it. */
function membersOf(namespace: string, code: string): [string, string][] {
  const members = usesOf(namespace, withoutClauses(code)).map((rest) => /^\.([\w$]+)/.exec(rest)?.[1] ?? ALL);
  return [[namespace, ''], ...members.map((member): [string, string] => [`${namespace}.${member}`, member])];
}

export function clausesIn(code: string): Clause[] {
  return [...code.matchAll(CLAUSE)].flatMap(([, keyword, first = '', rest = '', specifier]): Clause[] => {
    const kind = keyword as Clause['kind'];
    const byDefault = first.replace(/[\s,]/g, '');
    if (byDefault === 'type' && rest) return [];
    if (rest === '*') return [{ specifier, kind }];
    const namespace = /^\*\s*as\s+(.*)/.exec(rest)?.[1];
    const names = new Map(
      !namespace ? namesIn(rest) : kind === 'import' ? membersOf(namespace, code) : [[namespace, ALL]],
    );
    return [{ specifier, kind, names: byDefault ? names.set(byDefault, 'default') : names }];
  });
}

/** The imports that have no clause. */
export const otherImportsIn = (code: string): { specifier: string; isDynamic: boolean }[] =>
  [...code.matchAll(WITHOUT_CLAUSE)].map(([, keyword, call, specifier]) => ({
    specifier,
    isDynamic: keyword === 'import' && !!call,
  }));
