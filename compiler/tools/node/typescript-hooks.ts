// Node's module hooks for ordinary TypeScript, so that an app needs no other loader. Every .ts file is an ES module.
import type { LoadHook, ResolveHook } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { normalize } from 'pathe';
import { formatReport, reportOf } from '../../diagnostics/report.js';
import { readText } from '../../front/workspace/file-system.js';
import { isStackOverflow, parseFile } from '../../front/workspace/parse.js';
import { isDeclaration, Resolver } from '../../front/workspace/resolver.js';
import { tooDeepError } from '../../front/workspace/sources.js';
import { transpile } from '../../front/workspace/transpile.js';
import { disk, packageDirectory } from '../disk.js';
import { withInlineMap } from '../inline-map.js';

const resolver = new Resolver(disk, packageDirectory);

const isTypeScript = (url: string): boolean =>
  url.startsWith('file:') && /\.([cm]?ts|[jt]sx)$/.test(new URL(url).pathname);

/** Finds what the compiler finds: `./add.kernel.js` or `./add.kernel` for add.kernel.ts, and tsconfig's `paths`. */
export const resolve: ResolveHook = async (specifier, context, next) => {
  const { parentURL } = context;
  const isOwnCode =
    parentURL?.startsWith('file:') && (isTypeScript(parentURL) || !parentURL.includes('/node_modules/'));
  const local = parentURL && isOwnCode && resolver.localImport(specifier, normalize(fileURLToPath(parentURL)));
  return next(local && !isDeclaration(local) ? pathToFileURL(local).href : specifier, context);
};

export const load: LoadHook = async (url, context, next) => {
  if (!isTypeScript(url)) return next(url, context);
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
