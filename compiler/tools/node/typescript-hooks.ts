// Node's module hooks for ordinary TypeScript, so that an app needs no other loader. Every .ts file is an ES module.
import type { LoadHook, ResolveHook } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { normalize } from 'pathe';
import { formatReport, reportOf } from '../../diagnostics/report.js';
import { readText } from '../../front/workspace/file-system.js';
import { isStackOverflow, parseFile } from '../../front/workspace/parse.js';
import { tooDeepError } from '../../front/workspace/sources.js';
import { transpile } from '../../front/workspace/transpile.js';
import { disk } from '../disk.js';
import { withInlineMap } from '../inline-map.js';
import { localImport, resolver, TYPESCRIPT_FILE } from '../local-imports.js';

const isTypeScript = (url: string): boolean => url.startsWith('file:') && TYPESCRIPT_FILE.test(new URL(url).pathname);

/** `registerHooks` also shows what `require` loads, which stays Node's. Some versions give the conditions as a set. */
const isRequired = ({ conditions = [] }: { conditions?: Iterable<string> }): boolean =>
  [...conditions].includes('require');

export const resolve: ResolveHook = (specifier, context, next) => {
  const { parentURL } = context;
  const local =
    parentURL?.startsWith('file:') && !isRequired(context) && localImport(specifier, fileURLToPath(parentURL));
  return next(local ? pathToFileURL(local).href : specifier, context);
};

export const load: LoadHook = (url, context, next) => {
  // Deno strips types itself, by its own config.
  if (!isTypeScript(url) || isRequired(context) || process.versions.deno) return next(url, context);
  const path = normalize(fileURLToPath(url));
  const text = readText(disk, path) ?? '';
  // A .cts file that uses CommonJS's own exports is Node's to load.
  if (path.endsWith('.cts') && !/^\s*export\s+[^=\s]/m.test(text)) return next(url, context);
  try {
    const { code, map } = transpile(text, path.replace(/\.cts$/, '.mts'), undefined, resolver.jsxOptions(path));
    return { format: 'module', source: withInlineMap(code, map), shortCircuit: true };
  } catch (cause) {
    if (!isStackOverflow(cause)) throw cause;
    throw new Error(formatReport(reportOf(tooDeepError(parseFile(path, text), process.cwd()))), { cause });
  }
};
