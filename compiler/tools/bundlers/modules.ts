import { join, normalize, resolve } from 'pathe';
import type { BuildOptions } from '../../compiler.js';
import type { Report } from '../../diagnostics/report.js';
import type { MappedCode } from '../../output/mapped-text.js';
import { targetNames } from '../../targets/index.js';
import type { TargetName } from '../../targets/target.js';
import { disk, KERNEL_FILE, packageDirectory } from '../disk.js';
import type { ModuleBuilder } from '../module-builder.js';

const BACKEND_TARGETS: Record<string, TargetName> = { webgpu: 'wgsl', webgl2: 'webgl2', cpu: 'cpu' };
const OWN_BACKEND = /^(?:dist\/)?runtime\/(webgpu|webgl2|cpu)\/index\.[jt]s$/;
const OWN_PRIMITIVE = /^dist\/(runtime\/primitives\/.*\.kernel)\.js$/;

/** Matches every file that `Modules.load` may replace. It is also a valid regular expression for esbuild, in Go. */
export const CANDIDATES = /\.kernel\.(m?ts|js)$|runtime[\\/](webgpu|webgl2|cpu)[\\/]index\.[jt]s$/;

export interface Loaded extends Partial<MappedCode> {
  readonly errors: readonly Report[];
  readonly dependencies: readonly string[];
}

/** What the plugin puts in place of a file, whichever bundler asks. */
export class Modules {
  private builder: ModuleBuilder | undefined;
  private primitives: Modules | undefined;

  constructor(
    private readonly options: BuildOptions,
    public root = process.cwd(),
  ) {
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

  /** One of the runtime's files without what the options leave out: a backend, or some of a primitive's code. */
  async slim(path: string): Promise<Loaded | undefined> {
    const { targets, require = [], checkable } = this.options;
    const wanted = targets && [...targets, ...require];
    const [outside, own = ''] = normalize(path).split(`${packageDirectory}/`);
    if (outside !== '') return undefined;

    const primitive = OWN_PRIMITIVE.exec(own)?.[1];
    if (primitive && (targets || checkable === false)) {
      this.primitives ??= new Modules({ ...this.options, targets: wanted, require: [] }, packageDirectory);
      return { ...(await this.primitives.compile(join(packageDirectory, `${primitive}.ts`), 'js')), dependencies: [] };
    }

    const target = BACKEND_TARGETS[OWN_BACKEND.exec(own)?.[1] ?? ''];
    if (!target || !wanted || wanted.includes(target)) return undefined;
    const reason = `it is not in this bundle: add '${target}' to the plugin's targets`;
    const code = `export async function createBackend() { throw new Error(${JSON.stringify(reason)}); }`;
    return { code, errors: [], dependencies: [] };
  }
}
