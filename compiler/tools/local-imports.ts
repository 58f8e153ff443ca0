import { normalize } from 'pathe';
import { isDeclaration, Resolver } from '../front/workspace/resolver.js';
import { disk, packageDirectory } from './disk.js';

export const resolver = new Resolver(disk, packageDirectory);

export const TYPESCRIPT_FILE = /\.([cm]?ts|[jt]sx)$/;

/** Finds what the compiler finds: `./add.kernel.js` or `./add.kernel` for add.kernel.ts, and tsconfig's `paths`. */
export function localImport(specifier: string, importer: string): string | undefined {
  const from = normalize(importer);
  const isOwnCode = TYPESCRIPT_FILE.test(from) || !from.includes('/node_modules/');
  const local = isOwnCode ? resolver.localImport(specifier, from) : undefined;
  return local && !isDeclaration(local) ? local : undefined;
}
