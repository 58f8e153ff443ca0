import { globalId, kernel, type f32, type i32, type u32 } from '../../lang/index.js';
import { ANY_INTEGER_OPERATOR, FLOAT_ARITHMETIC } from './monoid.js';
import { firstWhere } from './search.js';
import { segmentFolds, segmentTiles } from './segments.js';

export const integerSegments = {
  ...segmentFolds<u32>(ANY_INTEGER_OPERATOR),
  workgroups: segmentTiles<u32>(ANY_INTEGER_OPERATOR, 15),
};
export const floatSegments = {
  ...segmentFolds<f32>(FLOAT_ARITHMETIC),
  workgroups: segmentTiles<f32>(FLOAT_ARITHMETIC, 15),
};

export const spaceEvenly = kernel({ workgroupSize: 128 }, (offsets: u32[], step: i32) => {
  offsets[globalId.x] = globalId.x * step;
});

/** For each part: the first offset past its start, and the stretch of its first segment that lies before it. */
export const findCarries = kernel(
  { workgroupSize: 128, boundsChecks: false },
  (offsets: readonly u32[], firsts: u32[], begins: u32[], ends: u32[], span: i32) => {
    const start = (globalId.x * span) >>> 0;
    const first = firstWhere(0, offsets.length, (k) => offsets[k] > start);
    firsts[globalId.x] = first;
    begins[globalId.x] = first > 0 ? offsets[first - 1] : 0;
    ends[globalId.x] = start;
  },
);
