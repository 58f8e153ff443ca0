// A shader has no 64-bit numbers, so a GPU's target gets a kernel in which they are words.
import { memoize } from '../../runtime/core/layout.js';
import type { Kernel } from '../ir/nodes.js';
import { lowerBigints } from '../passes/lower/wide/bigints.js';
import { lowerDoubles } from '../passes/lower/wide/doubles.js';
import { runPasses } from '../passes/run.js';
import type { Target } from './target.js';

export const inWords = memoize((kernel: Kernel) =>
  kernel.wide ? runPasses(kernel, [lowerBigints, lowerDoubles]) : kernel,
);

export function withWideNumbers(target: Target): Target {
  if (target.name === 'cpu') return target;
  return {
    ...target,
    emit: (source, described, options) => target.emit(inWords(source), described, options),
  };
}
