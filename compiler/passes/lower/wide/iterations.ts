import type { Block, Kernel } from '../../../ir/nodes.js';
import { mapBlocks, rewriteBodies } from '../../../ir/rewrite.js';
import { iterationsOf } from '../../optimise/loops.js';

const counted = (block: Block): Block =>
  block.map((statement, k) => {
    const [inner, mostIterations] = [mapBlocks(statement, counted), iterationsOf(block, k)];
    return mostIterations ? { ...inner, mostIterations } : inner;
  });

/** Notes the length of each short loop while it can still be told, so that all targets find the same ranges of bigints. */
export const noteIterations = (kernel: Kernel): Kernel => rewriteBodies(kernel, counted);
