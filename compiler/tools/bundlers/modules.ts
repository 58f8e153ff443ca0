import { normalize, resolve } from 'pathe';
import type { BuildOptions } from '../../compiler.js';
import { keepTargets } from '../../output/sections.js';
import { RUNTIME_TARGETS, targetNames } from '../../targets/index.js';
import { disk } from '../disk.js';
import type { Loaded, ModuleBuilder } from '../module-builder.js';
import { assertToolOptions } from '../options.js';
import { omittedNeeds, partNames, type Part } from './parts.js';
import { RUNTIME_MODULE, standInFor, type Wanted } from './stand-ins.js';

/** What a bundler plugin takes. */
export interface PluginOptions extends BuildOptions {
  /** Parts of the runtime that the program does not use, to keep out of the bundle. Using one then throws. */
  readonly omit?: readonly Part[];
  /** Whether WebGL2 runs kernels as fragment shaders where that is faster. Default: true, unless `omit` has images and composites. */
  readonly fragments?: boolean;
}

/** Matches every file that `Bundling` may replace, with or without a pack's query. It is also a valid regular expression for esbuild, in Go. */
export const CANDIDATES = new RegExp(
  `\\.kernel\\.(m?ts|js)$|${RUNTIME_MODULE}|runtime[\\\\/]core[\\\\/]packs\\.[jt]s(\\?pack=\\w+)?$`,
);

/** Where the package keeps one of its own kernel modules as it is with `checkable: false`. */
export const uncheckedTwin = (path: string): string => path.replace(/\.js$/, '.unchecked.js');

/** Prints a kernel file that has been compiled. */
export type KernelModule = (language: 'ts' | 'js') => Loaded;

// It takes a while, which a build without kernels need not wait for.
const loadCompiler = (): Promise<typeof import('../module-builder.js')> => import('../module-builder.js');

/** What the plugin puts in place of a file, whichever bundler asks. */
export class Modules {
  root = process.cwd();
  private builder: ModuleBuilder | undefined;
  readonly wanted: Wanted;

  constructor(private readonly options: PluginOptions) {
    assertToolOptions(options);
    const { targets = RUNTIME_TARGETS, require = [], checkable = true, omit = [] } = options;
    const parts = partNames([omit].flat());
    // A program of plain numbers alone has asked for the smallest bundle, of which these would be a tenth.
    const { fragments = !(parts.includes('images') && parts.includes('composites')) } = options;
    this.wanted = {
      targets: targetNames([...targets, ...require]),
      checkable,
      fragments,
      omit: parts,
    };
  }

  /** A file's path from the name that a report gives it. */
  pathOf({ file }: { readonly file: string }): string {
    return resolve(disk.realpath(this.root), file);
  }

  /** Compiles a kernel file. `text` stands in for what is on the disk. */
  async compile(path: string, text?: string): Promise<KernelModule> {
    const { ModuleBuilder, moduleOf } = await loadCompiler();
    this.builder ??= new ModuleBuilder(this.root, this.options);
    const file = this.builder.compile(path, text);
    const errors = file.kernels.flatMap((kernel) => omittedNeeds(kernel, this.wanted.omit));
    return (language) => moduleOf(file, language, errors);
  }

  /** A module that was built earlier, the runtime's or a library's, without what the options leave out. */
  slim(path: string): Loaded | undefined {
    const code = this.slimCode(normalize(path));
    return code === undefined ? undefined : { code, errors: [], warnings: [], dependencies: [] };
  }

  private slimCode(path: string): string | undefined {
    if (!path.endsWith('.kernel.js')) return standInFor(path, this.wanted);
    const { targets, checkable } = this.wanted;
    const built = disk.readFile(path);
    const slimmed = built && keepTargets((!checkable && disk.readFile(uncheckedTwin(path))) || built, targets);
    return slimmed === built ? undefined : slimmed;
  }
}
