import type { f32, u32 } from '../../lang/index.js';
import { byThreads, byTiles, foldsOf, inPlaceFoldsOf } from './folds.js';
import { ANY_INTEGER_OPERATOR, FLOAT_ARITHMETIC, INTEGER_SUM } from './monoid.js';
import { onePassScan } from './one-pass.js';
import { oneRunSum } from './one-run-sum.js';

const TILING = { size: 128, chunks: 5, items: 7 };

export const integerSums = {
  workgroups: {
    ...inPlaceFoldsOf<u32>(byTiles<u32>(INTEGER_SUM, TILING)),
    onePass: onePassScan(TILING, 64),
    oneRun: oneRunSum(128, 32),
  },
  threads: foldsOf<u32>(byThreads<u32>(INTEGER_SUM)),
};

export const integerFolds = {
  workgroups: inPlaceFoldsOf<u32>(byTiles<u32>(ANY_INTEGER_OPERATOR, TILING)),
  threads: foldsOf<u32>(byThreads<u32>(ANY_INTEGER_OPERATOR)),
};

export const floatFolds = {
  roomy: inPlaceFoldsOf<f32>(byTiles<f32>(FLOAT_ARITHMETIC, { size: 256, chunks: 3, items: 7 })),
  workgroups: inPlaceFoldsOf<f32>(byTiles<f32>(FLOAT_ARITHMETIC, TILING)),
  threads: foldsOf<f32>(byThreads<f32>(FLOAT_ARITHMETIC)),
};
