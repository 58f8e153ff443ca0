import { array, type i32, type u32 } from '../../lang/index.js';

/** All loads are in flight at once, unless a word is used only in a branch: the driver then moves its load there. */
export function rowLoader(items: number, stride: number): (words: readonly u32[], first: i32, end: i32) => u32[] {
  return (words, first, end) => {
    const rows = array<u32>(items);
    for (let row = 0; row < items; row++) rows[row] = words[Math.min(first + row * stride, end - 1)];
    return rows;
  };
}
