// From keys in order to the offsets of their groups.
import { globalId, kernel, type i32, type u32 } from '../../lang/index.js';
import { inUse } from './in-use.js';
import { firstWhere } from './search.js';

export const clampKeys = kernel((keys: readonly u32[], clamped: u32[], most: u32, shift: i32) => {
  clamped[globalId.x] = Math.min(keys[globalId.x], most) << shift;
});

/** Where each key from 0 on starts. `sign` is the top bit for signed keys, and else 0. */
export const findKeys = kernel(
  { workgroupSize: 128, boundsChecks: false },
  (keys: readonly u32[], count: readonly u32[], offsets: u32[], sign: u32, shift: i32) => {
    const wanted = ((globalId.x << shift) ^ sign) >>> 0;
    offsets[globalId.x] = firstWhere(0, inUse(keys.length, count), (i) => (keys[i] ^ sign) >>> 0 >= wanted);
  },
);

/** Flags each place at which a run of equal keys starts, and the one at which the last ends. */
export const flagRuns = kernel(
  { workgroupSize: 128, boundsChecks: false },
  (words: readonly u32[], count: readonly u32[], flags: u32[], places: u32[], wordsEach: i32) => {
    const place = globalId.x;
    const end = inUse(flags.length - 1, count);
    let differs = place === 0 || place === end;
    if (place > 0 && place < end) {
      for (let k = place * wordsEach; k < (place + 1) * wordsEach; k++) differs ||= words[k] !== words[k - wordsEach];
    }
    flags[place] = differs ? 1 : 0;
    places[place] = place;
  },
);
