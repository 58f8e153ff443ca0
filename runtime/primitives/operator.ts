import { copy } from '../lang/index.js';
import { gatherFolds, tileFolds } from './kernels/folds.js';
import type { Monoid } from './kernels/monoid.js';
import { portableTeam } from './kernels/team.js';

/** An operator of one's own, for `reduce` and `scan`. */
export interface Combiner<T> {
  readonly __combine: (a: T, b: T) => T;
}

/** Stored modules hold operators, so a change in their kernels' arguments needs a new number. */
export const OPERATOR_FORMAT = 1;

/** An associative operator, which need not be commutative. Export it from a kernel file. */
export function operator<T>(identity: NoInfer<T>, combine: (a: T, b: T) => T): Combiner<T> {
  // The copies let `combine` change or return its arguments.
  const monoid: Monoid<T> = {
    identity: () => copy(identity),
    combine: (a, b) => copy(combine(copy(a), copy(b))),
    commutative: false,
  };
  const compiled = {
    format: OPERATOR_FORMAT,
    workgroups: tileFolds<T>(portableTeam<T>(monoid, 128), 7),
    threads: gatherFolds<T>(monoid),
  };
  return compiled as unknown as Combiner<T>;
}
