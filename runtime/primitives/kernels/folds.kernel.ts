import type { f32, u32 } from '../../lang/index.js';
import { byThreads, byTiles, foldsOf, inPlaceFoldsOf } from './folds.js';
import { ANY_INTEGER_OPERATOR, FLOAT_ARITHMETIC, INTEGER_SUM } from './monoid.js';
import { onePassScan } from './one-pass.js';
import { portableTeam } from './team.js';

export const integerSums = {
  workgroups: {
    ...inPlaceFoldsOf<u32>(byTiles<u32>(portableTeam<u32>(INTEGER_SUM, 128), 23)),
    onePass: onePassScan(128, 29, 64),
  },
  threads: foldsOf<u32>(byThreads<u32>(INTEGER_SUM)),
};

export const integerFolds = {
  workgroups: inPlaceFoldsOf<u32>(byTiles<u32>(portableTeam<u32>(ANY_INTEGER_OPERATOR, 128), 23)),
  threads: foldsOf<u32>(byThreads<u32>(ANY_INTEGER_OPERATOR)),
};

export const floatFolds = {
  workgroups: inPlaceFoldsOf<f32>(byTiles<f32>(portableTeam<f32>(FLOAT_ARITHMETIC, 128), 23)),
  threads: foldsOf<f32>(byThreads<f32>(FLOAT_ARITHMETIC)),
};
