// Node's module hooks for ordinary TypeScript, so that an app needs no other loader. Every .ts file is an ES module.
import type { LoadHook, ResolveHook } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { normalize } from 'pathe';
import { readText } from '../../front/workspace/file-system.js';
import { isDeclaration, Resolver } from '../../front/workspace/resolver.js';
import { transpile } from '../../front/workspace/transpile.js';
import { disk, packageDirectory } from '../disk.js';
import { withInlineMap } from '../inline-map.js';

const resolver = new Resolver(disk, packageDirectory);

const isTypeScript = (url: string): boolean => url.startsWith('file:') && /\.m?ts$/.test(new URL(url).pathname);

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
  const { code, map } = transpile(readText(disk, path) ?? '', path);
  return { format: 'module', source: withInlineMap(code, map), shortCircuit: true };
};
