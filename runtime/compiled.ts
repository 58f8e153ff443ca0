// What generated modules import. Modules that were built by any earlier release rely on it.
import { withColumns } from './columns/kernel.js';
import type { StructCode } from './core/codec.js';
import { FORMAT_VERSION, type CompiledKernel, type Layout } from './core/format.js';
import { structType } from './core/struct-type.js';
import { addArguments } from './core/extra-arguments.js';
import { passTables } from './core/tables.js';
import { assertVersion } from './core/errors.js';
import type { Kernel, shaderFunction, StructType } from './lang/index.js';
import { watchThrows } from './throws/watch.js';
import { takeObjects } from './core/objects.js';
import { addCodecs } from './core/unions.js';
import { routeToSamplers } from './samplers/index.js';
import { generalKernel, routeToSpecialisations, type GeneralKernel } from './constants/kernel.js';
import { addNarrowScalars, allowUnaligned } from './core/narrow.js';
import { addWidePrinters, addWideScalars } from './core/wide.js';

export { withWebgl2Fragments, withWebgl2Logs, withWebgl2Requests } from './compiled-webgl2.js';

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
  addArguments(kernel as unknown as CompiledKernel, 1, (heap) => [watchThrows(heap)]);
  return kernel;
}

/** Completes a kernel that has long tables. It comes after `defineThrows`. */
export function defineTables<Params extends unknown[]>(kernel: Kernel<Params>): Kernel<Params> {
  passTables(kernel as unknown as CompiledKernel);
  return kernel;
}

/** Completes a kernel that has `Const` parameters. It comes after `defineTables`. */
export function defineConstants<Params extends unknown[]>(kernel: Kernel<Params>): Kernel<Params> {
  routeToSpecialisations(kernel as unknown as CompiledKernel);
  return kernel;
}

/** Completes a kernel that takes an object of buffers. */
export function takingObjects<Params extends unknown[]>(kernel: Kernel<Params>): Kernel<Params> {
  takeObjects(kernel as unknown as CompiledKernel);
  return kernel;
}

/** Prepares a kernel or a layout that holds an optional value, a string or a tagged union. For generated code only. */
export function withUnions<T extends CompiledKernel | Layout>(compiled: T): T {
  const given: CompiledKernel | Layout = compiled;
  const parts = 'kind' in given ? [{ layout: given }] : [...given.parameters, ...(given.columns ?? [])];
  for (const part of parts) {
    if ('layout' in part) addCodecs(part.layout);
    else if ('element' in part) addCodecs(part.element);
  }
  return compiled;
}

/** Prepares a kernel or a layout that holds 8- or 16-bit integers. For generated code only. */
export function withNarrow<T extends CompiledKernel | Layout>(compiled: T): T {
  return addNarrowScalars(compiled);
}

/** Prepares a kernel or a layout that has 64-bit numbers. For generated code only. */
export function withWide<T extends CompiledKernel | Layout>(compiled: T): T {
  if ('logSites' in compiled) compiled.logSites.forEach(({ parts }) => parts.forEach(addWidePrinters));
  return addWideScalars(compiled);
}

/** Lets a kernel with `fastMath` use the GPU's samplers. For generated code only. */
export function withSamplers(compiled: CompiledKernel): CompiledKernel {
  const general: GeneralKernel = { ...compiled, complete: routeToSamplers };
  return compiled.constants ? general : routeToSamplers(compiled);
}

/** Prepares a kernel that has `Const` parameters. For generated code only. */
export function withConstants(compiled: CompiledKernel): CompiledKernel {
  return generalKernel(compiled);
}

/** Turns the compiler's output into a struct type. For generated code only. */
export function defineStruct<T>(layout: Extract<Layout, { kind: 'struct' }>, code?: StructCode): StructType<T> {
  return allowUnaligned(structType(layout, code));
}

/** Gives what stands in for one call of `shaderFunction`. For generated code only. */
export function defineShaderFunction({
  name,
  ...code
}: Record<'name' | 'wgsl' | 'glsl', string>): typeof shaderFunction {
  return (fn) => {
    // A function of its own, since one may be exported under several names.
    const bound = Object.defineProperty(fn.bind(undefined) as typeof fn, 'name', { value: name });
    return Object.assign(bound, code as typeof code & { name: string });
  };
}
