import { resolve } from 'pathe';
import { Compiler, pipelineOptions, type CompiledFile } from '../../compiler/compiler.js';
import { CompileError, reportOf } from '../../compiler/diagnostics/report.js';
import { kernelOutputs } from '../../compiler/output/kernel-files.js';
import type { EmittedKernel } from '../../compiler/pipeline.js';
import { disk, packageDirectory } from '../../compiler/tools/disk.js';
import type { BuiltKernel } from './host.js';

export function builtKernels(kernels: readonly EmittedKernel[]): BuiltKernel[] {
  return kernelOutputs({ kernels } as CompiledFile).map(({ reflection, files }) => ({
    json: JSON.stringify(reflection),
    files,
  }));
}

/** What `typekernel build` would write for both GLSL targets. Paths are relative to the repository. */
export async function buildShaders(paths: readonly string[]): Promise<BuiltKernel[]> {
  const files = new Compiler({ rootDirectory: packageDirectory, packageDirectory }).compile(
    paths.map((path) => resolve(packageDirectory, path)),
    disk,
    await pipelineOptions({ targets: ['glsl430', 'glsl310es'] }),
  );
  const diagnostics = files.flatMap((file) => file.diagnostics);
  if (diagnostics.length > 0) throw new CompileError(diagnostics.map(reportOf));
  return files.flatMap((file) => builtKernels(file.kernels));
}
