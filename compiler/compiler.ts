import type { Diagnostic } from './diagnostics/diagnostic.js';
import type { Built } from './front/result.js';
import type { FileSystem } from './front/workspace/file-system.js';
import { Workspace, type WorkspaceFile, type WorkspaceOptions } from './front/workspace/index.js';
import { firstOfEach } from './ir/collections.js';
import type { Kernel } from './ir/nodes.js';
import {
  emitFunction,
  emitKernel,
  warningsAbout,
  warningsAboutNumbers,
  type EmittedKernel,
  type PipelineOptions,
} from './pipeline.js';
import { loadTargets, TARGET_NAMES, targetNames } from './targets/index.js';
import { OutputMemo } from './targets/memo.js';
import type { ShaderFunctionCode } from './targets/shader-function.js';
import type { Target, TargetName } from './targets/target.js';

/** What to build. Every tool takes these. */
export interface BuildOptions {
  /** The targets to build. */
  readonly targets?: readonly TargetName[];
  /** Targets that every kernel must build for. Any other target may refuse a kernel, which then fails only when run there. */
  readonly require?: readonly TargetName[];
  /** Whether to run the passes that only make code faster. Default: true. */
  readonly optimize?: boolean;
  /** Whether to include the CPU code that `createDevice({ check: true })` needs. Default: true. */
  readonly checkable?: boolean;
  /** Whether every warning is an error, and so fails the build. Default: false. */
  readonly warningsAsErrors?: boolean;
}

export interface CompiledFile extends WorkspaceFile {
  /** In source order. Incomplete if there are diagnostics. */
  readonly kernels: readonly EmittedKernel[];
  readonly shaderFunctions: readonly ShaderFunctionCode[];
  readonly checkable: boolean;
}

type Options = BuildOptions & Pick<PipelineOptions, 'allowRefusals'>;

export async function pipelineOptions(options: Options): Promise<PipelineOptions> {
  const { targets = TARGET_NAMES, require = [] } = options;
  return withTargets(await loadTargets([...targets, ...require]), options);
}

/** `pipelineOptions`, for a caller that has loaded the targets. */
export function withTargets(targets: readonly Target[], options: Options): PipelineOptions {
  const { require = [], optimize = true, checkable = true, warningsAsErrors, allowRefusals } = options;
  return {
    targets,
    require: targetNames(require),
    optimize,
    checkable,
    warningsAsErrors,
    allowRefusals,
  };
}

/** Compiles kernel files. Keep one for many builds: it holds the files that it has parsed, and their last shaders. */
export class Compiler {
  private readonly workspace: Workspace;
  private readonly memos = new Map<string, OutputMemo>();

  constructor(options: WorkspaceOptions) {
    this.workspace = new Workspace(options);
  }

  /** Takes absolute paths with forward slashes. Errors in the files are in the results, not thrown. */
  compile(paths: readonly string[], fileSystem: FileSystem, options: PipelineOptions): CompiledFile[] {
    return this.workspace.lower(paths, fileSystem).map((file) => {
      const errors = [...file.diagnostics];
      const found = new Set(file.sites.flatMap(({ value }) => kernelsOf(value)));
      const memo = new OutputMemo(this.memos.get(file.source.path));
      const kernels = [...found].flatMap(
        (kernel) => emitKernel(kernel, { ...options, targets: memo.targetsFor(kernel, options.targets) }, errors) ?? [],
      );
      if (kernels.length > 0) this.memos.set(file.source.path, memo);
      const callers = file.sites.flatMap(({ value }) => (value.kind === 'shaderFunction' ? [value.caller] : []));
      const shaderFunctions = callers.flatMap((caller) => emitFunction(caller, options, errors) ?? []);
      const warnings = distinct([
        ...file.warnings,
        ...callers.flatMap(warningsAboutNumbers),
        ...kernels.flatMap((kernel) => warningsAbout(kernel, options)),
      ]);
      if (options.warningsAsErrors) errors.push(...warnings.splice(0));
      return {
        ...file,
        kernels,
        shaderFunctions,
        checkable: options.checkable,
        diagnostics: distinct(errors),
        warnings,
      };
    });
  }
}

function kernelsOf(value: Built): Kernel[] {
  if (value.kind === 'kernel') return [value.kernel];
  if (value.kind === 'list') return value.items.flatMap(kernelsOf);
  return value.kind === 'record' ? [...value.fields.values()].flatMap(kernelsOf) : [];
}

/** A mistake in a helper is found once for every kernel that calls it, and reported once. */
export const distinct = (diagnostics: readonly Diagnostic[]): Diagnostic[] =>
  diagnostics.filter(
    firstOfEach(({ code, message, span }) => JSON.stringify([code, message, span.source.path, span.start])),
  );
