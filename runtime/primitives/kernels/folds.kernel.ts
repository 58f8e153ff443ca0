import type { f32, u32 } from '../../lang/index.js';
import { gatherFolds, tileFolds } from './folds.js';
import { ANY_INTEGER_OPERATOR, anyFloatOperator, FLOAT_SUM, INTEGER_SUM } from './monoid.js';
import { quadFolds } from './quad-scan.js';
import { portableTeam, subgroupTeam } from './team.js';

// The portable kernels fit the smallest WebGPU device: 128 threads and 16 KiB of shared memory.
export const integerFolds = {
  subgroups: tileFolds<u32>(subgroupTeam<u32>(INTEGER_SUM, 256), 9),
  workgroups: tileFolds<u32>(portableTeam<u32>(ANY_INTEGER_OPERATOR, 128), 23),
  threads: gatherFolds<u32>(ANY_INTEGER_OPERATOR),
};

export const integerQuads = quadFolds(256, 8);

export const floatFolds = {
  subgroups: tileFolds<f32>(subgroupTeam<f32>(FLOAT_SUM, 256), 9),
  workgroups: tileFolds<f32>(portableTeam<f32>(anyFloatOperator<f32>(), 128), 23),
  threads: gatherFolds<f32>(anyFloatOperator<f32>()),
};
