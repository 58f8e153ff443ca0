import { normalize } from 'pathe';
import { Compiler, pipelineOptions, type BuildOptions, type CompiledFile } from '../compiler.js';
import { DiagnosticError, type Diagnostic } from '../diagnostics/diagnostic.js';
import { reportOf, warningOf, type Report } from '../diagnostics/report.js';
import { memoryFileSystem } from '../front/workspace/file-system.js';
import type { MappedCode } from '../output/mapped-text.js';
import { javaScriptModule, typeScriptModule } from '../output/module.js';
import { RUNTIME_TARGETS, targetNames } from '../targets/index.js';
import { disk, packageDirectory } from './disk.js';

/** A kernel file's module, or else its errors. */
export interface Loaded extends Partial<MappedCode> {
  readonly errors: readonly Report[];
  readonly warnings: readonly Report[];
  readonly dependencies: readonly string[];
}

/** `moreErrors` are the caller's own objections to the file. */
export function moduleOf(file: CompiledFile, language: 'ts' | 'js', moreErrors: readonly Diagnostic[] = []): Loaded {
  const errors = [...file.diagnostics, ...moreErrors].map(reportOf);
  const reports = { errors, warnings: file.warnings.map(warningOf), dependencies: file.dependencies };
  if (errors.length > 0) return reports;
  try {
    return { ...(language === 'ts' ? typeScriptModule(file) : javaScriptModule(file)), ...reports };
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    return { ...reports, errors: [reportOf(error.diagnostic)] };
  }
}

/** Compiles kernel files one at a time, as a bundler or Node asks for them, for the targets that the runtime runs. */
export class ModuleBuilder {
  private readonly compiler: Compiler;

  constructor(
    rootDirectory: string,
    private readonly options: BuildOptions,
  ) {
    this.compiler = new Compiler({ rootDirectory: disk.realpath(rootDirectory), packageDirectory });
  }

  /** `text` stands in for what is on the disk. */
  async compile(path: string, text?: string): Promise<CompiledFile> {
    const targets = targetNames(this.options.targets ?? RUNTIME_TARGETS).filter((name) =>
      RUNTIME_TARGETS.includes(name),
    );
    const options = await pipelineOptions({ ...this.options, targets });
    const file = normalize(path);
    const fileSystem = text === undefined ? disk : memoryFileSystem(new Map([[file, text]]), disk);
    return this.compiler.compile([file], fileSystem, options)[0];
  }
}
