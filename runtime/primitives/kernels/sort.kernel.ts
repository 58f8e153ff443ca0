import { globalId, kernel, type i32, type u32 } from '../../lang/index.js';
import { inUse } from './in-use.js';
import { sortBits, type KeyOrder } from './key-order.js';
import { serialPass } from './radix-serial.js';
import { digitCounter, sweep, tileSort } from './radix-sweep.js';

export const radixPasses = {
  roomy: {
    countDigits: digitCounter(256, 16),
    sweep: sweep(256, 20, 1, 4),
    keysAlone: sweep(256, 24, 2, 4, true),
    whole: tileSort(512, 20),
  },
  workgroups: { countDigits: digitCounter(128, 16), sweep: sweep(128, 32, 2, 4), whole: tileSort(128, 24) },
  serial: serialPass(8192),
};

/** Merges pairs of sorted runs. Each thread searches for the one element that belongs in its place. */
export const mergeRuns = kernel(
  (
    keys: readonly u32[],
    values: readonly u32[],
    count: readonly u32[],
    mergedKeys: u32[],
    mergedValues: u32[],
    order: KeyOrder,
    runLength: i32,
  ) => {
    const place = globalId.x;
    const length = inUse(keys.length, count);
    if (place >= length) return;
    const left = place & -(2 * runLength);
    const right = Math.min(left + runLength, length);
    const end = Math.min(right + runLength, length);
    const comesFirst = (a: i32, b: i32): boolean => sortBits(keys[a], order) <= sortBits(keys[b], order);

    // Once the left run is used up to `a`, the right one is used up to `right + place - a`.
    let low = Math.max(left, right + place - end);
    let high = Math.min(right, place);
    while (low < high) {
      const a = low + ((high - low) >> 1);
      if (comesFirst(a, right + place - a - 1)) low = a + 1;
      else high = a;
    }
    const other = right + place - low;
    const source = other >= end || (low < right && comesFirst(low, other)) ? low : other;
    mergedKeys[place] = keys[source];
    if (values.length > 0) mergedValues[place] = values[source];
  },
);

export const numberPlaces = kernel((places: u32[]) => {
  places[globalId.x] = globalId.x;
});

/** Of the 64-bit key at each place, the low word for 0 and the high one for 1. `ifNegative` is flipped in a negative key's. */
export const gatherHalves = kernel(
  (words: readonly u32[], sources: readonly u32[], halves: u32[], half: i32, ifNegative: i32) => {
    const low = sources[globalId.x] << 1;
    halves[globalId.x] = words[low + half] ^ (((words[low + 1] | 0) >> 31) & ifNegative);
  },
);

/** One thread for each word of `gathered`. */
export const gatherWords = kernel((words: readonly u32[], sources: readonly u32[], gathered: u32[], wordsEach: i32) => {
  const element = Math.trunc(globalId.x / wordsEach);
  gathered[globalId.x] = words[globalId.x + ((sources[element] | 0) - element) * wordsEach];
});
