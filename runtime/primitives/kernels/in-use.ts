import type { i32, u32 } from '../../lang/index.js';

/** How many elements to work on. An empty `count` stands for all of them. */
export function inUse(length: i32, count: readonly u32[]): i32 {
  if (count.length === 0) return length;
  return Math.min(count[0], length >>> 0) | 0;
}
