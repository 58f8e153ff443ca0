import type { f64, u64 } from '../../lang/index.js';
import { anyFloatOperator } from './monoid.js';
import { segmentFolds } from './segments.js';
import { ANY_BIGINT_OPERATOR } from './wide-folds.kernel.js';

export const bigintSegments = segmentFolds<u64>(ANY_BIGINT_OPERATOR);
export const doubleSegments = segmentFolds<f64>(anyFloatOperator<f64>());
