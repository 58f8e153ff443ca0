import type { AnyKernel } from 'typekernel';
import type { CompiledKernel } from '../../runtime/core/format.js';
import type { Bench, Contender } from '../harness.js';

export const WORKGROUP_SIZES = [64, 128, 256, 512, 1024];

/** The kernel without its coarsened variant. */
export function onePerInvocation<K extends AnyKernel>(kernel: K): K {
  const { programs } = kernel as unknown as CompiledKernel;
  const variants = programs.wgsl!.variants.filter(({ minThreads }) => !minThreads);
  return { ...kernel, programs: { wgsl: { variants } } };
}

/** Times runs that do the same work, and so share one way to reset and to check it. */
export function timeAlike<Name extends string>(
  bench: Bench,
  shared: Omit<Contender, 'run'>,
  runs: Record<Name, Contender['run']>,
): Promise<Record<Name | 'copy', number>> {
  const contenders = Object.entries<Contender['run']>(runs).map(([name, run]) => [name, { ...shared, run }]);
  return bench.time({ ...Object.fromEntries(contenders), copy: bench.copy });
}

/** Hand-written runs, by the name that the table gives them, for the workgroup sizes that the device allows. */
export function atEachSize(bench: Bench, make: (size: number) => Contender['run']): Record<string, Contender['run']> {
  const sizes = WORKGROUP_SIZES.filter((size) => size <= bench.raw.limits.maxComputeWorkgroupSizeX);
  return Object.fromEntries(sizes.map((size) => [`WGSL, workgroup ${size}`, make(size)]));
}

export function fastestWgsl(times: Record<string, number>): [name: string, milliseconds: number] {
  const [[name, milliseconds]] = Object.entries(times)
    .filter(([key]) => key.startsWith('WGSL'))
    .sort(([, a], [, b]) => a - b);
  return [`${name} (its best)`, milliseconds];
}
