import type { i32 } from '../../lang/index.js';

/** The first index from `low` up to `high` that passes a test which all later ones pass too, or else `high`. */
export function firstWhere(low: i32, high: i32, passes: (index: i32) => boolean): i32 {
  while (low < high) {
    const middle = low + ((high - low) >> 1);
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
