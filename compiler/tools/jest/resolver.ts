import { join } from 'pathe';
import { localImport } from '../local-imports.js';

interface Options {
  readonly basedir: string;
  defaultResolver(specifier: string, options: Options): string;
}

/** What Jest cannot find, the compiler may. Jest names only the importer's directory. */
export function sync(specifier: string, options: Options): string {
  try {
    return options.defaultResolver(specifier, options);
  } catch (error) {
    const local = localImport(specifier, join(options.basedir, 'index.js'));
    if (!local) throw error;
    return options.defaultResolver(local, options);
  }
}
