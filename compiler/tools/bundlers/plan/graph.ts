// A program's modules, as a bundler knows them before it writes anything.
import { normalize } from 'pathe';
import { disk } from '../../disk.js';

export interface Edge {
  /** What is imported. Code outside the bundle has none. */
  readonly id?: string;
  readonly specifier?: string;
  readonly isDynamic?: boolean;
}

export interface Source {
  /** Missing if it cannot be read. */
  readonly code?: string;
  readonly edges: readonly Edge[];
}

export interface ModuleGraph {
  readonly entries: readonly string[];
  /** Whether other code can get at what the entries export. */
  readonly keepsExports: boolean;
  /** False if another plugin may add to the program unseen. */
  readonly isWhole: boolean;
  /** Whether `import()` makes a file of its own. */
  readonly splits: boolean;
  /** Never asked for a module whose code depends on the plan. */
  read(id: string): Promise<Source>;
  resolve(specifier: string, importer: string): Promise<string | undefined>;
}

/** For a bundler that has every module at hand. */
export function lookingUp(sourceOf: (id: string) => Source): Pick<ModuleGraph, 'read' | 'resolve'> {
  return {
    read: async (id) => sourceOf(id),
    resolve: async (specifier, importer) => sourceOf(importer).edges.find((edge) => edge.specifier === specifier)?.id,
  };
}

/** A bundler's own helper, or part of a package that does not name this one. Neither can know what a device does. */
export function isStranger(id: string, code = ''): boolean {
  if (/^\0(vite|rolldown|commonjsHelpers)/.test(id)) return true;
  const [root] = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(normalize(id.replace('\0', ''))) ?? [];
  const manifest = root && disk.readFile(`${root}/package.json`);
  return !!manifest && !manifest.includes('typekernel') && !code.includes('typekernel');
}
