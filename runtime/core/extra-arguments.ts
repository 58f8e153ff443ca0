// For kernels whose parameters go on after those of the source. Only they bring this code.
import { assertArgumentCount, sourceNames } from '../columns/kernel.js';
import type { Heap } from './allocation.js';
import type { ColumnsKernel, Issuer } from './recorder.js';

/** Has each run add arguments to those that it is given, which lack that many of the last parameters. */
export function addArguments(kernel: ColumnsKernel, lacking: number, more: (heap: Heap) => unknown[]): void {
  const names = sourceNames(kernel).slice(0, -lacking);
  const inner = kernel.dispatch?.bind(kernel);
  kernel.dispatch = (on: Issuer, launch, given, issue = (...run) => on.issue(...run)) => {
    assertArgumentCount(kernel.name, names, given);
    const args = [...given, ...more(on.device.heap)];
    if (inner) inner(on, launch, args, issue);
    else issue(kernel, launch, args);
  };
}
