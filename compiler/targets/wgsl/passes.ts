// The passes that kernels and shader functions share.
import { deferFixedIndices } from '../../passes/lower/constants.js';
import { expandBuiltins } from '../../passes/lower/expand-builtins.js';
import type { Pass } from '../../passes/run.js';
import { addVectorsByComponent } from '../../passes/workarounds/built-vectors.js';
import { returnAfterLoops } from '../../passes/workarounds/final-return.js';
import { protectNegatedExtremes } from '../../passes/workarounds/negated-extremes.js';
import { boundTanh } from '../../passes/workarounds/tanh-overflow.js';
import { clampIntegerTexels } from '../../passes/workarounds/integer-texels.js';
import { widenUnpackedHalves } from '../../passes/workarounds/medium-precision.js';
import { avoidConstantErrors } from './constant-errors.js';
import { floatConstantsAsBits } from './constants.js';
import { splitDeepExpressions } from './shallow-expressions.js';

/** These follow every pass that adds builtins. `unroll` must see the expansions, and may bring extremes together. */
export const builtinPasses = (unroll: readonly Pass[] = []): Pass[] => [
  expandBuiltins('wgsl'),
  boundTanh,
  widenUnpackedHalves,
  clampIntegerTexels,
  ...unroll,
  protectNegatedExtremes,
  addVectorsByComponent(['i32', 'u32']),
];

/** Any other pass might undo these. */
export const LAST_PASSES: readonly Pass[] = [
  returnAfterLoops,
  splitDeepExpressions,
  deferFixedIndices,
  floatConstantsAsBits,
  avoidConstantErrors,
];
