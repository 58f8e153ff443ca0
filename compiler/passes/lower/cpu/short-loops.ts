// JavaScript engines do not unroll, so what depends only on the counter of a short loop is worked out on every iteration.
import { sizeOf } from '../../../ir/clone.js';
import type { Kernel } from '../../../ir/nodes.js';
import { someStatement } from '../../../ir/walk.js';
import { unrollWithin } from '../../optimise/unroll.js';
import { scalarOperations } from './calls.js';

const MOST_ITERATIONS = 8;
/** Small, since an engine does not optimise a function past some size at all. */
const LARGEST_GROWTH = 2_000;

export const unrollShortLoops = (kernel: Kernel): Kernel =>
  unrollWithin(kernel, LARGEST_GROWTH, (body, iterations) => {
    const isPlain = !someStatement(body, ({ kind }) => ['loop', 'barrier', 'uniformLoad'].includes(kind));
    return iterations <= MOST_ITERATIONS && isPlain
      ? iterations * Math.max(sizeOf(body), scalarOperations(body))
      : Infinity;
  });
