import type { Pass } from '../run.js';
import { separateComparisons } from './mixed-comparisons.js';
import { unfuseRangeTests } from './range-tests.js';

/** Every shader needs these, after the guards, which add comparisons. */
export const COMPARISON_WORKAROUNDS: readonly Pass[] = [separateComparisons, unfuseRangeTests];
