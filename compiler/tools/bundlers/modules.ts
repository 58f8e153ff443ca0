import { normalize, relative, resolve } from 'pathe';
import type { BuildOptions } from '../../compiler.js';
import type { Report } from '../../diagnostics/report.js';
import type { MappedCode } from '../../output/mapped-text.js';
import { keepTargets } from '../../output/sections.js';
import { RUNTIME_TARGETS, targetNames } from '../../targets/index.js';
import type { TargetName } from '../../targets/target.js';
import { disk, KERNEL_FILE, packageDirectory } from '../disk.js';
import type { ModuleBuilder } from '../module-builder.js';

const BACKEND_TARGETS: Record<string, TargetName> = { webgpu: 'wgsl', webgl2: 'webgl2', cpu: 'cpu' };
const OWN_BACKEND = /^(?:dist\/)?runtime\/(webgpu|webgl2|cpu)\/index\.[jt]s$/;
const OWN_CHECKER = /^(?:dist\/)?runtime\/cpu\/check\/index\.[jt]s$/;

/** Matches every file that `Modules.load` may replace. It is also a valid regular expression for esbuild, in Go. */
export const CANDIDATES = /\.kernel\.(m?ts|js)$|runtime[\\/](webgpu|webgl2|cpu|cpu[\\/]check)[\\/]index\.[jt]s$/;

/** Where the package keeps one of its own kernel modules as it is with `checkable: false`. */
export const uncheckedTwin = (path: string): string => path.replace(/\.js$/, '.unchecked.js');

export interface Loaded extends Partial<MappedCode> {
  readonly errors: readonly Report[];
  readonly dependencies: readonly string[];
}

/** What the plugin puts in place of a file, whichever bundler asks. */
export class Modules {
  root = process.cwd();
  private builder: ModuleBuilder | undefined;

  constructor(private readonly options: BuildOptions) {
    targetNames([...(options.targets ?? []), ...(options.require ?? [])]);
  }

  /** A file's path from the name that a report gives it. */
  pathOf({ file }: { readonly file: string }): string {
    return resolve(disk.realpath(this.root), file);
  }

  /** Compiles a kernel file. `text` stands in for what is on the disk. */
  async compile(path: string, language: 'ts' | 'js', text?: string): Promise<Loaded> {
    // The compiler takes a while to load, which a build without kernels need not wait for.
    const { ModuleBuilder, javaScriptModule, reportOf, typeScriptModule } = await import('../module-builder.js');
    this.builder ??= new ModuleBuilder(this.root, this.options);
    const file = await this.builder.compile(path, text);
    const { dependencies, diagnostics } = file;
    if (diagnostics.length > 0) return { errors: diagnostics.map(reportOf), dependencies };
    return { ...(language === 'ts' ? typeScriptModule(file) : javaScriptModule(file)), errors: [], dependencies };
  }

  /** Compiles a kernel file, or slims one of the runtime's own. Gives nothing for a file that should stay as it is. */
  async load(path: string, language: 'ts' | 'js'): Promise<Loaded | undefined> {
    return KERNEL_FILE.test(path) ? this.compile(path, language) : this.slim(path);
  }

  /** A module that was built earlier, the runtime's or a library's, without what the options leave out. */
  slim(path: string): Loaded | undefined {
    const code = this.slimCode(normalize(path));
    return code === undefined ? undefined : { code, errors: [], dependencies: [] };
  }

  private slimCode(path: string): string | undefined {
    const { targets, require = [], checkable = true } = this.options;
    const wanted = targets ? [...targets, ...require] : RUNTIME_TARGETS;
    const own = relative(packageDirectory, path);
    const target = BACKEND_TARGETS[OWN_BACKEND.exec(own)?.[1] ?? ''];
    if (target && !wanted.includes(target)) return leftOut('createBackend', `add '${target}' to the plugin's targets`);
    if (!checkable && OWN_CHECKER.test(own)) return leftOut('checkingEngine', "remove the plugin's `checkable: false`");
    if (!path.endsWith('.kernel.js')) return undefined;
    const built = disk.readFile(path);
    const slimmed = built && keepTargets((!checkable && disk.readFile(uncheckedTwin(path))) || built, wanted);
    return slimmed === built ? undefined : slimmed;
  }
}

function leftOut(name: string, cure: string): string {
  return `export function ${name}() { throw new Error(${JSON.stringify(`It is not in this bundle: ${cure}`)}); }`;
}
