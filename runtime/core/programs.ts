import { fail } from './errors.js';
import type { CompiledKernel, SourceLocation } from './format.js';

type Programs = CompiledKernel['programs'];

export const formatLocation = ({ file, line, column }: SourceLocation): string => `${file}:${line}:${column}`;

export function refuse(kernel: CompiledKernel, target: string, reason: string, at = kernel.source): never {
  fail('unsupported', `${formatLocation(at)}: ${kernel.name} cannot run as ${target}: ${reason}`);
}

/** A kernel's code for a target. Throws the reason, with its source line, where there is none. */
export function programOf<T extends keyof Programs>(kernel: CompiledKernel, target: T): NonNullable<Programs[T]> {
  const refusal = kernel.refusals[target];
  return (
    kernel.programs[target] ?? refuse(kernel, target, refusal?.reason ?? 'the build left that target out', refusal)
  );
}
