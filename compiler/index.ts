import type { CompileResult } from './build.js';
import { compileOn, type CompileOptions } from './compile.js';
import { disk, packageDirectory } from './tools/disk.js';

export type { BuiltKernel, CompileResult } from './build.js';
export type { CompileOptions } from './compile.js';
export type { BuildOptions } from './compiler.js';
export { formatReport, type Report } from './diagnostics/report.js';
export type { Reflection } from './output/reflection.js';
export type { TargetName } from './targets/target.js';

/**
 * Does what `typekernel build` does, but returns the files instead of writing them. Mistakes in kernels are in the
 * result's `errors` and `warnings`; it rejects only if the options are wrong or an input is missing.
 */
export function compile(options: CompileOptions = {}): Promise<CompileResult> {
  return compileOn(disk, packageDirectory, options);
}
