import { countOneBits, globalId, kernel, type i32, type u32 } from '../../lang/index.js';
import { inUse } from './in-use.js';
import { onePassCompact } from './one-pass.js';

export const compactions = { workgroups: onePassCompact(128, 16, 64) };

export const FLAGS_A_MASK = 16;

/** Packs flags into bit masks, so that only one count in sixteen needs scanning. */
export const maskFlags = kernel((flags: readonly u32[], count: readonly u32[], masks: u32[], counts: u32[]) => {
  const first = globalId.x * FLAGS_A_MASK;
  const end = inUse(flags.length, count);
  let mask = 0;
  for (let bit = 0; bit < FLAGS_A_MASK; bit++) {
    if (first + bit < end && flags[first + bit] !== 0) mask |= 1 << bit;
  }
  masks[globalId.x] = mask;
  counts[globalId.x] = countOneBits(mask);
});

/** One thread for each word of the input. `ends` is the inclusive scan of the masks' counts. */
export const moveKept = kernel(
  (input: readonly u32[], masks: readonly u32[], ends: readonly u32[], output: u32[], wordsEach: i32) => {
    const element = wordsEach === 1 ? globalId.x : Math.trunc(globalId.x / wordsEach);
    const group = Math.trunc(element / FLAGS_A_MASK);
    const fromHere = masks[group] >>> (element % FLAGS_A_MASK);
    if ((fromHere & 1) === 0) return;
    const place = (ends[group] - countOneBits(fromHere)) | 0;
    const word = globalId.x + (place - element) * wordsEach;
    if (word < output.length) output[word] = input[globalId.x];
  },
);

export const takeLast = kernel((ends: readonly u32[], kept: u32[]) => {
  kept[globalId.x] = ends[ends.length - 1];
});
