import { monoidOf } from './kernels/monoid.js';
import { segmentFolds, segmentTiles } from './kernels/segments.js';
import { operator, type Combiner } from './operator.js';

/** An operator of one's own that also serves segments and keys. */
export interface SegmentedCombiner<T> extends Combiner<T> {
  readonly __segmented: true;
}

/** As `operator`, with the further kernels that `segmentedReduce`, `segmentedScan` and `reduceByKey` need. */
export function segmentedOperator<T>(identity: NoInfer<T>, combine: (a: T, b: T) => T): SegmentedCombiner<T> {
  const monoid = monoidOf<T>(identity, combine);
  const segments = { ...segmentFolds<T>(monoid), workgroups: segmentTiles<T>(monoid, 7) };
  return { ...operator<T>(identity, combine), segments } as unknown as SegmentedCombiner<T>;
}
