import { normalize, resolve } from 'pathe';
import type { BuildOptions } from '../../compiler.js';
import { keepTargets } from '../../output/sections.js';
import { RUNTIME_TARGETS, targetNames } from '../../targets/index.js';
import { disk, KERNEL_FILE } from '../disk.js';
import type { Loaded, ModuleBuilder } from '../module-builder.js';
import { assertToolOptions } from '../options.js';
import { omittedNeeds, partNames, type Part } from './parts.js';
import { isImageLoader, loadingNoImages, RUNTIME_MODULE, standInFor, type Wanted } from './stand-ins.js';

/** What a bundler plugin takes. */
export interface PluginOptions extends BuildOptions {
  /** Parts of the runtime that the program does not use, to keep out of the bundle. Using one then throws. */
  readonly omit?: readonly Part[];
}

/** Matches every file that `Modules.load` may replace. It is also a valid regular expression for esbuild, in Go. */
export const CANDIDATES = new RegExp(`\\.kernel\\.(m?ts|js)$|${RUNTIME_MODULE}`);

/** Where the package keeps one of its own kernel modules as it is with `checkable: false`. */
export const uncheckedTwin = (path: string): string => path.replace(/\.js$/, '.unchecked.js');

/** What the plugin puts in place of a file, whichever bundler asks. */
export class Modules {
  root = process.cwd();
  private builder: ModuleBuilder | undefined;
  private readonly wanted: Wanted;

  constructor(private readonly options: PluginOptions) {
    assertToolOptions(options);
    const { targets = RUNTIME_TARGETS, require = [], checkable = true, omit = [] } = options;
    this.wanted = { targets: targetNames([...targets, ...require]), checkable, omit: partNames([omit].flat()) };
  }

  /** A file's path from the name that a report gives it. */
  pathOf({ file }: { readonly file: string }): string {
    return resolve(disk.realpath(this.root), file);
  }

  /** Compiles a kernel file. `text` stands in for what is on the disk. */
  async compile(path: string, language: 'ts' | 'js', text?: string): Promise<Loaded> {
    // The compiler takes a while to load, which a build without kernels need not wait for.
    const { ModuleBuilder, moduleOf } = await import('../module-builder.js');
    this.builder ??= new ModuleBuilder(this.root, this.options);
    const file = await this.builder.compile(path, text);
    return moduleOf(
      file,
      language,
      file.kernels.flatMap((kernel) => omittedNeeds(kernel, this.wanted.omit)),
    );
  }

  /** Compiles a kernel file, or slims one of the runtime's own. Gives nothing for a file that should stay as it is. */
  async load(path: string, language: 'ts' | 'js'): Promise<Loaded | undefined> {
    return KERNEL_FILE.test(path) ? this.compile(path, language) : this.slim(path);
  }

  /** What takes the place of the loader of images, if that is the file and `mayUseImages` finds no use for it. */
  async withoutImages(path: string, mayUseImages: () => Promise<boolean>): Promise<Loaded | undefined> {
    if (!isImageLoader(path) || (await mayUseImages())) return undefined;
    return { code: loadingNoImages(path), errors: [], warnings: [], dependencies: [] };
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
