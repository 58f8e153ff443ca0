import type { f32, i32, u32 } from '../../lang/index.js';

/** The built-in operators share their kernels, and tell them apart by this argument. */
export const MODES = { add: 0, mul: 1, min: 2, max: 3, signedMin: 4, signedMax: 5 } as const;

/** An associative operator and its identity, known at build time. */
export interface Monoid<T> {
  readonly identity: (mode: i32) => T;
  readonly combine: (a: T, b: T, mode: i32) => T;
  readonly commutative: boolean;
}

const INTEGER_IDENTITIES: readonly u32[] = [0, 1, 0xffffffff, 0, 0x7fffffff, 0x80000000];

/** An i32 travels as the u32 that has its bits. */
export const ANY_INTEGER_OPERATOR: Monoid<u32> = {
  identity: (mode) => INTEGER_IDENTITIES[mode],
  combine: (a, b, mode) => {
    const signBit = mode >= MODES.signedMin ? 1 << 31 : 0;
    const isLess = (a ^ signBit) >>> 0 < (b ^ signBit) >>> 0;
    const wantsLess = (mode & 1) === 0;
    return mode === MODES.add ? a + b : mode === MODES.mul ? a * b : isLess === wantsLess ? a : b;
  },
  commutative: true,
};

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
export const FLOAT_SUM: Monoid<f32> = { identity: () => 0, combine: (a, b) => a + b, commutative: true };
