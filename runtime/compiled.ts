// What generated modules import. Modules that were built by any earlier release rely on it.
import { withColumns } from './columns/kernel.js';
import type { StructCode } from './core/element-type.js';
import { FORMAT_VERSION, type CompiledKernel, type Layout } from './core/format.js';
import { structType } from './core/struct-type.js';
import { assertVersion } from './core/errors.js';
import type { Kernel, StructType } from './lang/index.js';
import { passFlag } from './throws/kernel.js';

/** Turns the compiler's output into a kernel. For generated code only. */
export function defineKernel<Params extends unknown[]>(compiled: CompiledKernel): Kernel<Params> {
  assertVersion(`The kernel ${compiled.name}`, compiled.format, FORMAT_VERSION);
  return compiled as unknown as Kernel<Params>;
}

/** The same for a kernel with `Columns` parameters. */
export function defineColumnsKernel<Params extends unknown[]>(compiled: CompiledKernel): Kernel<Params> {
  return defineKernel(withColumns(compiled));
}

/** Completes a kernel that can throw. */
export function defineThrows<Params extends unknown[]>(kernel: Kernel<Params>): Kernel<Params> {
  passFlag(kernel as unknown as CompiledKernel);
  return kernel;
}

/** Turns the compiler's output into a struct type. For generated code only. */
export function defineStruct<T>(layout: Extract<Layout, { kind: 'struct' }>, code?: StructCode): StructType<T> {
  return structType(layout, code);
}
