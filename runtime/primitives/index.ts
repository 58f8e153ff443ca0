export { compact } from './compact.js';
export { reduce, scan, type Operator, type ReduceOptions, type ScanOptions } from './fold.js';
export { histogram, type HistogramOptions } from './histogram.js';
export type { CountOption } from './operands.js';
export { operator, type Combiner, type MapCombiner } from './operator.js';
export { sort, type SortOptions } from './sort.js';
