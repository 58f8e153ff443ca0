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

/** Turns elements into what a monoid combines, and back. */
export interface Coding<T> {
  readonly encode: (value: T, mode: i32) => T;
  readonly decode: (value: T, mode: i32) => T;
}

export function noCoding<T>(): Coding<T> {
  return { encode: (value: T): T => copy(value), decode: (value: T): T => copy(value) };
}

/** Its own inverse. A float's bits then compare as an i32. */
const ordered = (word: i32, mode: i32): i32 => word ^ ((word >> 31) & (mode >= MODES.floatMin ? 0x7fffffff : 0));
/** Makes a minimum a maximum. */
const flip = (mode: i32): i32 => (mode >= MODES.min && (mode & 1) === 0 ? -1 : 0);
const lowest = (mode: i32): i32 => (mode >= MODES.floatMin ? ~INFINITY : mode >= MODES.signedMin ? 1 << 31 : 0);

/**
 * For `min` and `max`, a word's distance from the identity: the greatest wins. It wraps, so a NaN of either sign is
 * furthest of all. `add` and `mul` take words as they are.
 */
export const DISTANCES: Coding<u32> = {
  encode: (word, mode) => ((ordered(word | 0, mode) ^ flip(mode)) - lowest(mode)) >>> 0,
  decode: (distance, mode) => ordered(((distance | 0) + lowest(mode)) ^ flip(mode), mode) >>> 0,
};

/** Quicker than `ANY_INTEGER_OPERATOR`, for words that `DISTANCES` has encoded. */
export const ENCODED_INTEGERS: Monoid<u32> = {
  identity: (mode): u32 => (mode === MODES.mul ? 1 : 0),
  combine: (a: u32, b: u32, mode): u32 => (mode === MODES.add ? a + b : mode === MODES.mul ? a * b : Math.max(a, b)),
  commutative: true,
};

/**
 * An i32 travels as the u32 that has its bits. So does an f32, for `min` and `max`: their identities are infinities,
 * which a driver's fast maths may assume away.
 */
export const ANY_INTEGER_OPERATOR: Monoid<u32> = {
  identity: (mode): u32 => DISTANCES.decode(ENCODED_INTEGERS.identity(mode), mode),
  combine: (a, b, mode) => {
    const isFurther = DISTANCES.encode(a, mode) > DISTANCES.encode(b, mode);
    return mode === MODES.add ? a + b : mode === MODES.mul ? a * b : isFurther ? a : b;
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
