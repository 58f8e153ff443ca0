import { removeDeadCode } from './dead-code.js';
import { foldConstants } from './fold.js';
import { useRanges } from './ranges.js';
import type { Pass } from '../run.js';
import { unrollLoops } from './unroll.js';
import { threadJumps } from './thread-jumps.js';

/** Unrolls twice, since an inner loop's iterations may be known only once the outer one is written out. */
export const SIMPLIFY: readonly Pass[] = [
  threadJumps,
  foldConstants,
  unrollLoops,
  foldConstants,
  unrollLoops,
  foldConstants,
  removeDeadCode,
];

/** After these, nothing may move an expression out of its branch. */
export const DROP_CHECKS: readonly Pass[] = [useRanges, foldConstants, removeDeadCode];

/** The passes that only make code faster, and that help on every target. They take the front end's kernel. */
export const OPTIMISE: readonly Pass[] = [...SIMPLIFY, ...DROP_CHECKS];
