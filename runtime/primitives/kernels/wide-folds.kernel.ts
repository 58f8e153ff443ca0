// One route serves every device, so a sum of doubles is grouped alike, and has the same bits, on all of them.
import type { f64, u64 } from '../../lang/index.js';
import { byThreads, foldsOf } from './folds.js';
import { anyFloatOperator, MODES, type Monoid } from './monoid.js';

const SIGN_BIT = 1n << 63n;
const IDENTITIES: readonly u64[] = [0n, 1n, 2n ** 64n - 1n, 0n, SIGN_BIT - 1n, SIGN_BIT];

/** An i64 travels as the u64 that has its bits. */
export const ANY_BIGINT_OPERATOR: Monoid<u64> = {
  identity: (mode) => IDENTITIES[mode],
  combine: (a, b, mode) => {
    if (mode === MODES.add) return BigInt.asUintN(64, a + b);
    if (mode === MODES.mul) return BigInt.asUintN(64, a * b);
    const signBit = mode >= MODES.signedMin ? SIGN_BIT : 0n;
    const wantsLess = (mode & 1) === 0;
    return (a ^ signBit) < (b ^ signBit) === wantsLess ? a : b;
  },
  commutative: true,
};

export const bigintFolds = { threads: foldsOf<u64>(byThreads<u64>(ANY_BIGINT_OPERATOR)) };
export const doubleFolds = { threads: foldsOf<f64>(byThreads<f64>(anyFloatOperator<f64>())) };
