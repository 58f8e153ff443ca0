import type { GlslDialect } from '../../builtins/index.js';
import { expandBuiltins } from '../../passes/lower/expand-builtins.js';
import { flattenJumps } from '../../passes/lower/jumps.js';
import { removeDeadCode } from '../../passes/optimise/dead-code.js';
import type { Pass } from '../../passes/run.js';
import { selectIntegersByComponent } from '../../passes/workarounds/boolean-masks.js';
import { clampFoldedIndices } from '../../passes/workarounds/constant-indices.js';
import { clampCounterIndices } from '../../passes/workarounds/counter-indices.js';
import { testHugeLoopsInside } from '../../passes/workarounds/huge-loops.js';
import { interruptLoopRows } from '../../passes/workarounds/loop-rows.js';
import { moveLoopStepsInside } from '../../passes/workarounds/loop-steps.js';
import { addVectorsByComponent } from '../../passes/workarounds/built-vectors.js';
import { protectNegatedExtremes } from '../../passes/workarounds/negated-extremes.js';
import { zeroInLoops } from '../../passes/workarounds/large-zeros.js';
import { clampIntegerTexels } from '../../passes/workarounds/integer-texels.js';
import { widenNarrowTexels } from '../../passes/workarounds/medium-precision.js';
import { branchAroundIndexedStores } from '../../passes/workarounds/indexed-stores.js';
import { boundTanh } from '../../passes/workarounds/tanh-overflow.js';
import { giveLoopsConditions } from '../../passes/workarounds/only-break.js';
import { negateForMinusOne } from '../../passes/workarounds/quotient-sign.js';
import { splitBranches } from '../../passes/workarounds/branch-sides.js';
import { constantsAsLets, deferFixedIndices } from '../../passes/lower/constants.js';
import { giveFunctionsReturns } from './returns.js';

/** These follow every pass that adds builtins. */
export const builtinPasses = (dialect: GlslDialect): Pass[] => [
  clampFoldedIndices,
  expandBuiltins(dialect),
  boundTanh,
  ...(dialect === '310es' ? [widenNarrowTexels] : []),
  clampIntegerTexels,
  negateForMinusOne,
  protectNegatedExtremes,
  addVectorsByComponent(['f32', 'i32', 'u32']),
];

/** The last passes before the printer. */
export const lastPasses = (dialect: GlslDialect): Pass[] => [
  deferFixedIndices,
  flattenJumps,
  removeDeadCode,
  ...(dialect === '300es' ? [splitBranches] : []),
  branchAroundIndexedStores,
  zeroInLoops,
  testHugeLoopsInside,
  selectIntegersByComponent,
  // Conditions come last, since the passes before take some away.
  ...(dialect === '300es'
    ? [moveLoopStepsInside, giveLoopsConditions, interruptLoopRows]
    : [clampCounterIndices, moveLoopStepsInside, giveFunctionsReturns]),
  constantsAsLets,
];
