// Keys here are ranks: the bits of a number, changed so that the best is the least.
import { globalId, kernel, type Const, type i32, type u32 } from '../../lang/index.js';
import { inUse } from './in-use.js';
import { sortBits, type KeyOrder } from './key-order.js';

const OPTIONS = { workgroupSize: 128, boundsChecks: false };

/** What is past the end comes last, since it also loses each tie. */
const WORST = 0xffffffff;

/** The best rank in each block. */
export const rankBlocks = kernel(
  OPTIONS,
  (span: Const<i32>, keys: readonly u32[], count: readonly u32[], ranks: u32[], order: KeyOrder) => {
    const first = globalId.x * span;
    const last = inUse(keys.length, count) - 1;
    let best: u32 = WORST;
    if (first <= last)
      for (let k = 0; k < span; k++) best = Math.min(best, sortBits(keys[Math.min(first + k, last)], order));
    ranks[globalId.x] = best;
  },
);

/** The rank and the place of each key in the given blocks, of 2^bits keys. No blocks stand for all. */
export const listCandidates = kernel(
  OPTIONS,
  (
    keys: readonly u32[],
    count: readonly u32[],
    blocks: readonly u32[],
    ranks: u32[],
    places: u32[],
    order: KeyOrder,
    bits: i32,
  ) => {
    const own = globalId.x;
    const place = blocks.length > 0 ? (blocks[own >> bits] << bits) | (own & ((1 << bits) - 1)) : own;
    ranks[own] = place < inUse(keys.length, count) ? sortBits(keys[place], order) : WORST;
    places[own] = place;
  },
);

/** One thread for each word of the output. With no `words`, it gives the places themselves. */
export const takeBest = kernel(
  OPTIONS,
  (words: readonly u32[], count: readonly u32[], places: readonly u32[], output: u32[], wordsEach: i32) => {
    const element = Math.trunc(globalId.x / wordsEach);
    if (element >= inUse(places.length, count)) return;
    const place = places[element] | 0;
    output[globalId.x] = words.length > 0 ? words[globalId.x + (place - element) * wordsEach] : place >>> 0;
  },
);
