import { normalize } from 'pathe';
import { Compiler, pipelineOptions, type BuildOptions, type CompiledFile } from '../compiler.js';
import { memoryFileSystem } from '../front/workspace/file-system.js';
import { RUNTIME_TARGETS, targetNames } from '../targets/index.js';
import { disk, packageDirectory } from './disk.js';

export { CompileError, reportOf, warningOf } from '../diagnostics/report.js';
export { javaScriptModule, typeScriptModule } from '../output/module.js';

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
