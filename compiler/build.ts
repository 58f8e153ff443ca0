import { join } from 'pathe';
import { Compiler, distinct, type CompiledFile } from './compiler.js';
import { DiagnosticError, type Diagnostic } from './diagnostics/diagnostic.js';
import { reportOf, warningOf, type Report } from './diagnostics/report.js';
import type { WorkspaceOptions } from './front/workspace/index.js';
import { KERNEL_FILE } from './kernel-file.js';
import { kernelOutputs, type KernelOutput } from './output/kernel-files.js';
import { libraryOf, outputPath, type LibraryModule, type LibraryOptions } from './output/library.js';
import type { PipelineOptions } from './pipeline.js';

/** One compiled kernel. */
export interface BuiltKernel extends KernelOutput {
  /** The directory of its files, within the output. */
  readonly directory: string;
}

/** What a build gives. If there are errors, there are no kernels and no files. */
export interface CompileResult {
  readonly errors: readonly Report[];
  /** What builds, but may not do what was meant. */
  readonly warnings: readonly Report[];
  readonly kernels: readonly BuiltKernel[];
  /** Shaders, reflection JSON, modules, source maps and types, by path within the output directory. */
  readonly files: Readonly<Record<string, string>>;
}

/** All that came of one kernel file. */
interface BuiltFile {
  readonly sources: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
  readonly warnings: readonly Diagnostic[];
  readonly kernels: readonly BuiltKernel[];
  readonly files: ReadonlyMap<string, string>;
  readonly kernelFiles: readonly string[];
}

/** Turns kernel files into output files, in memory. A later run redoes only the files that `invalidate` has touched. */
export class Build {
  private readonly compiler: Compiler;
  private built = new Map<string, BuiltFile>();

  constructor(
    private readonly options: WorkspaceOptions & LibraryOptions,
    private readonly pipeline: PipelineOptions,
  ) {
    this.compiler = new Compiler(options);
  }

  /** Every file that the last run read, but for the language's own. */
  get sources(): string[] {
    return [...new Set([...this.built.values()].flatMap(({ sources }) => sources))];
  }

  /** Forgets what depends on a file; or, without one, everything. */
  invalidate(changed?: string): void {
    for (const [path, { sources, diagnostics }] of this.built) {
      if (changed === undefined || diagnostics.length > 0 || sources.includes(changed)) this.built.delete(path);
    }
  }

  run(paths: readonly string[]): CompileResult {
    const built = new Map<string, BuiltFile>();
    const written = new Map<string, LibraryModule>();
    for (let wanted = paths; wanted.length > 0;) {
      const missing = wanted.filter((path) => !this.built.has(path));
      const compiled = missing.length > 0 ? this.compiler.compile(missing, this.options.fileSystem, this.pipeline) : [];
      for (const file of compiled) this.built.set(file.source.path, this.builtFileOf(file, written));
      for (const path of wanted) built.set(path, this.built.get(path) as BuiltFile);
      const imported = [...built.values()].flatMap(({ kernelFiles }) => kernelFiles);
      wanted = [...new Set(imported)].filter((path) => !built.has(path));
    }
    this.built = built;

    const all = [...built.values()];
    const errors = distinct(all.flatMap(({ diagnostics }) => diagnostics)).map(reportOf);
    const warnings = distinct(all.flatMap((each) => each.warnings)).map(warningOf);
    if (errors.length > 0) return { errors, warnings, kernels: [], files: {} };
    const files = Object.fromEntries(all.flatMap((each) => [...each.files]));
    return { errors, warnings, kernels: all.flatMap(({ kernels }) => kernels), files };
  }

  private builtFileOf(file: CompiledFile, written: Map<string, LibraryModule>): BuiltFile {
    const { path } = file.source;
    const failed = {
      sources: [path, ...file.dependencies],
      warnings: file.warnings,
      kernels: [],
      files: new Map(),
      kernelFiles: [],
    };
    if (file.diagnostics.length > 0) return { ...failed, diagnostics: file.diagnostics };
    try {
      const { files, kernelFiles } = libraryOf(file, this.options, written);
      const directory = outputPath(path, this.options.baseDirectory).replace(KERNEL_FILE, '');
      const kernels = kernelOutputs(file).map((kernel) => ({ ...kernel, directory }));
      const functions = file.shaderFunctions.map(({ name, wgsl, glsl }) => ({
        [`${name}.wgsl`]: wgsl,
        [`${name}.glsl`]: glsl,
      }));
      const shaders = [...kernels.map((kernel) => kernel.files), ...functions]
        .flatMap((texts) => Object.entries(texts))
        .map(([name, text]) => [join(directory, name), text] as const);
      return { ...failed, diagnostics: [], kernels, files: new Map([...shaders, ...files]), kernelFiles };
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      return { ...failed, diagnostics: [error.diagnostic] };
    }
  }
}
