import { hasWideNumbers } from '../../analysis/features.js';
import type { Kernel } from '../../ir/nodes.js';
import { promoteGrowingIntegers } from '../../passes/lower/wide/growing-integers.js';
import { noteIterations } from '../../passes/lower/wide/iterations.js';
import { promoteToDoubles } from '../../passes/lower/wide/promote.js';
import { roundHalvesOnce } from '../../passes/lower/wide/to-halves.js';
import { keepIntegersWhole } from '../../passes/lower/wide/whole-integers.js';
import { runPasses } from '../../passes/run.js';
import type { Session } from '../lowering/session.js';

const PASSES = [promoteToDoubles, keepIntegersWhole, promoteGrowingIntegers, roundHalvesOnce, noteIterations];

/** Decides which numbers are f64. That takes the whole kernel, from the attempt that counts. */
export const settleWideNumbers = ({ options }: Session, kernel: Kernel): Kernel =>
  hasWideNumbers(kernel) ? runPasses({ ...kernel, wide: options.wideLibrary() }, PASSES) : kernel;
