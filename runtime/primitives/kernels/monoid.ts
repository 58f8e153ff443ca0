import { copy, type f32, type i32, type u32 } from '../../lang/index.js';

/** The built-in operators share their kernels, and tell them apart by this argument. */
export const MODES = { add: 0, mul: 1, min: 2, max: 3, signedMin: 4, signedMax: 5, floatMin: 6, floatMax: 7 } as const;

/** An associative operator and its identity, known at build time. */
export interface Monoid<T> {
  readonly identity: (mode: i32) => T;
  readonly combine: (a: T, b: T, mode: i32) => T;
  readonly commutative: boolean;
}

/** The copies let `combine` change or return its arguments. */
export function monoidOf<T>(identity: NoInfer<T>, combine: (a: T, b: T) => T): Monoid<T> {
  const monoid: Monoid<T> = {
    identity: (): T => copy(identity),
    combine: (a, b) => copy(combine(copy(a), copy(b))),
    commutative: false,
  };
  return monoid;
}

const INFINITY = 0x7f800000;
const IDENTITIES: readonly u32[] = [0, 1, 0xffffffff, 0, 0x7fffffff, 0x80000000, INFINITY, 0x80000000 + INFINITY];

/**
 * An i32 travels as the u32 that has its bits. So does an f32, for `min` and `max`: their identities are infinities,
 * which a driver's fast maths may assume away.
 */
export const ANY_INTEGER_OPERATOR: Monoid<u32> = {
  identity: (mode) => IDENTITIES[mode],
  combine: (a, b, mode) => {
    const ifNegative = mode >= MODES.floatMin ? 0x7fffffff : 0;
    const ordered = (word: u32): i32 => (word | 0) ^ (((word | 0) >> 31) & ifNegative);
    // The one further from the identity wins. The distance wraps, so a NaN of either sign is furthest of all.
    const direction = (mode & 1) === 0 ? -1 : 1;
    const start = Math.imul(ordered(IDENTITIES[mode]), -direction);
    const distance = (word: u32): u32 => (Math.imul(ordered(word), direction) + start) >>> 0;
    return mode === MODES.add ? a + b : mode === MODES.mul ? a * b : distance(a) > distance(b) ? a : b;
  },
  commutative: true,
};

/** Takes `add` and `mul`. */
export const FLOAT_ARITHMETIC: Monoid<f32> = {
  identity: (mode) => (mode === MODES.mul ? 1 : 0),
  combine: (a, b, mode) => (mode === MODES.mul ? a * b : a + b),
  commutative: true,
};

/** For doubles, whose infinities are only bits to a GPU. */
export function anyFloatOperator<T extends number>(): Monoid<T> {
  return {
    identity: (mode): T =>
      (mode === MODES.min ? Infinity : mode === MODES.max ? -Infinity : mode === MODES.mul ? 1 : 0) as T,
    combine: (a: T, b: T, mode): T =>
      (mode === MODES.add
        ? a + b
        : mode === MODES.mul
          ? a * b
          : mode === MODES.min
            ? Math.min(a, b)
            : Math.max(a, b)) as T,
    commutative: true,
  };
}

export const INTEGER_SUM: Monoid<u32> = { identity: () => 0, combine: (a, b) => a + b, commutative: true };
