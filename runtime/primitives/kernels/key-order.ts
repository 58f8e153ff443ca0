import type { i32, u32 } from '../../lang/index.js';

/** The bits to flip in a key, so that keys of any type and direction compare as rising u32. */
export interface KeyOrder {
  always: u32;
  ifNegative: u32;
}

export const DIGIT_BITS = 8;
export const DIGITS = 1 << DIGIT_BITS;
export const PASSES = 32 / DIGIT_BITS;
/** A one-sweep sort's state has where each digit of each pass starts. */
export const STARTS = PASSES * DIGITS;
/** Then comes a word that is set once a tile has had to be ranked again. */
export const FAULTED = STARTS;
/** Two sets of posts start here, on a new cache line. The passes take them in turn. */
export const POSTS = FAULTED + 32;

export function sortBits(key: u32, order: KeyOrder): u32 {
  return (key ^ order.always ^ (((key | 0) >> 31) & order.ifNegative)) >>> 0;
}

export function keyOf(bits: u32, order: KeyOrder): u32 {
  return sortBits((bits ^ order.always) >>> 0, { always: 0, ifNegative: order.ifNegative });
}

export function digitOf(key: u32, order: KeyOrder, shift: i32): i32 {
  return (sortBits(key, order) >>> shift) & (DIGITS - 1);
}

/** For unsigned, signed or float keys. */
export const keyOrder = (kind: 'u' | 'i' | 'f', descending: boolean): KeyOrder => ({
  always: ((kind === 'u' ? 0 : 1 << 31) ^ (descending ? -1 : 0)) >>> 0,
  ifNegative: kind === 'f' ? 0x7fffffff : 0,
});
