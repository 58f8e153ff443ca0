// Arguments that share memory. A program that has no subarrays gets these in place of arena.ts.
import { fail } from './errors.js';
import type { CompiledKernel } from './format.js';

export function refuseRun({ name, parameters }: CompiledKernel, a: number, b: number): never {
  fail('aliased', `${name}: ${parameters[a].name} and ${parameters[b].name} share memory, and one is written`);
}

export function refuseCopy(): never {
  fail('aliased', 'copy: from and to share memory');
}
