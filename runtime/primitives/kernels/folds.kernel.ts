import type { f32, u32 } from '../../lang/index.js';
import { byThreads, foldsOf, wordFolds } from './folds.js';
import {
  ANY_INTEGER_OPERATOR,
  DISTANCES,
  ENCODED_INTEGERS,
  FLOAT_ARITHMETIC,
  INTEGER_SUM,
  noCoding,
} from './monoid.js';
import { onePassScan } from './one-pass.js';
import { FLOAT_BITS, WORD_BITS } from './one-run.js';

const TILING = { size: 128, chunks: 5, items: 7 };
const ROOMY_TILING = { size: 256, chunks: 3, items: 7 };

export const integerFolds = {
  roomy: wordFolds<u32>(ENCODED_INTEGERS, DISTANCES, WORD_BITS, ROOMY_TILING, 21),
  workgroups: wordFolds<u32>(ENCODED_INTEGERS, DISTANCES, WORD_BITS, TILING, 16),
  threads: foldsOf<u32>(byThreads<u32>(ANY_INTEGER_OPERATOR)),
};

/** What `add` has of its own, since it is quicker. */
export const integerSums = {
  workgroups: onePassScan(TILING, 64),
  threads: foldsOf<u32>(byThreads<u32>(INTEGER_SUM)),
};

export const floatFolds = {
  roomy: wordFolds<f32>(FLOAT_ARITHMETIC, noCoding<f32>(), FLOAT_BITS, ROOMY_TILING, 21),
  workgroups: wordFolds<f32>(FLOAT_ARITHMETIC, noCoding<f32>(), FLOAT_BITS, TILING, 16),
  threads: foldsOf<f32>(byThreads<f32>(FLOAT_ARITHMETIC)),
};
