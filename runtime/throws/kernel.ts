// A kernel that can throw brings the code that it needs, so that other programs do without it.
import { assertArgumentCount, sourceNames } from '../columns/kernel.js';
import type { ColumnsKernel, Issuer } from '../core/recorder.js';
import { watchThrows } from './watch.js';

/** Has each run pass the flag, which is the last parameter before any that merged columns add. */
export function passFlag(kernel: ColumnsKernel): void {
  const names = sourceNames(kernel).slice(0, -1);
  const withColumns = kernel.dispatch?.bind(kernel);
  kernel.dispatch = (on: Issuer, launch, given, issue = (...run) => on.issue(...run)) => {
    assertArgumentCount(kernel.name, names, given);
    const args = [...given, watchThrows(on.device.heap)];
    if (withColumns) withColumns(on, launch, args, issue);
    else issue(kernel, launch, args);
  };
}
