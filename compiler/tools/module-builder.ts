import { normalize } from 'pathe';
import { Compiler, withTargets, type BuildOptions, type CompiledFile } from '../compiler.js';
import { DiagnosticError, type Diagnostic } from '../diagnostics/diagnostic.js';
import { reportOf, warningOf, type Report } from '../diagnostics/report.js';
import { memoryFileSystem } from '../front/workspace/file-system.js';
import type { MappedCode } from '../output/mapped-text.js';
import { javaScriptModule, typeScriptModule } from '../output/module.js';
import type { PipelineOptions } from '../pipeline.js';
import { webgl2 } from '../targets/feedback/index.js';
import { glsl310es, glsl430 } from '../targets/glsl/index.js';
import { completed, RUNTIME_TARGETS, targetNames } from '../targets/index.js';
import { cpu } from '../targets/js/index.js';
import { wgsl } from '../targets/wgsl/index.js';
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

/** They are not loaded on demand here, since the hooks of Node, Deno and Jest cannot wait. */
const TARGETS = { wgsl, glsl430, glsl310es, webgl2, cpu };

/** Compiles kernel files one at a time, as a bundler or Node asks for them, for the targets that the runtime runs. */
export class ModuleBuilder {
  private readonly compiler: Compiler;
  private readonly options: PipelineOptions;

  constructor(rootDirectory: string, options: BuildOptions) {
    this.compiler = new Compiler({ rootDirectory: disk.realpath(rootDirectory), packageDirectory });
    const run = targetNames(options.targets ?? RUNTIME_TARGETS).filter((name) => RUNTIME_TARGETS.includes(name));
    const targets = targetNames([...run, ...(options.require ?? [])]).map((name) => completed(TARGETS[name]));
    this.options = withTargets(targets, options);
  }

  /** `text` stands in for what is on the disk. */
  compile(path: string, text?: string): CompiledFile {
    const file = normalize(path);
    const fileSystem = text === undefined ? disk : memoryFileSystem(new Map([[file, text]]), disk);
    return this.compiler.compile([file], fileSystem, this.options)[0];
  }
}
