import { copy, type i32 } from '../lang/index.js';
import { byThreads, byTiles, foldsOf, mappedFoldsOf } from './kernels/folds.js';
import { monoidOf } from './kernels/monoid.js';

/** An operator of one's own, for `reduce` and `scan`. */
export interface Combiner<T> {
  readonly __combine: (a: T, b: T) => T;
}

/** An operator that makes each element from `Inputs`, as it goes. */
export interface MapCombiner<T, Inputs> {
  readonly __combine: { readonly map: (inputs: Inputs, result: T) => T };
}

/** Stored modules hold operators, so a change in their kernels' arguments needs a new number. */
export const OPERATOR_FORMAT = 1;

/** An associative operator, which need not be commutative. Export it from a kernel file. */
export function operator<T>(identity: NoInfer<T>, combine: (a: T, b: T) => T): Combiner<T>;
/** The same, of what `map` gives for each index. Its `inputs` are a buffer, or an object of buffers and uniforms. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- TypeScript infers no type argument once one is written
export function operator<T, Inputs = any>(
  identity: NoInfer<T>,
  combine: (a: T, b: T) => T,
  map: (inputs: Inputs, index: i32) => NoInfer<T>,
): MapCombiner<T, Inputs>;
export function operator<T, Inputs>(
  identity: NoInfer<T>,
  combine: (a: T, b: T) => T,
  map?: (inputs: Inputs, index: i32) => NoInfer<T>,
): unknown {
  const monoid = monoidOf<T>(identity, combine);
  const [tiles, threads] = [byTiles<T>(monoid, { size: 128, chunks: 1, items: 7 }), byThreads<T>(monoid)];
  const compiled = { format: OPERATOR_FORMAT, workgroups: foldsOf<T>(tiles), threads: foldsOf<T>(threads) };
  if (!map) return compiled;
  const element = (inputs: Inputs, index: i32): T => copy(map(inputs, index));
  return {
    ...compiled,
    mapped: {
      workgroups: mappedFoldsOf<T, Inputs>(tiles, element),
      threads: mappedFoldsOf<T, Inputs>(threads, element),
    },
  };
}
