// One pass of a radix sort with a thread for each tile: count its digits, sum the counts, and move its keys.
import { array, globalId, kernel, threadCount, type i32, type Kernel, type u32 } from '../../lang/index.js';
import { inUse } from './in-use.js';
import { digitOf, DIGITS, type KeyOrder } from './key-order.js';

/** `counts` holds all the tiles for digit 0, then all for digit 1, and so on. */
export interface SerialPass {
  readonly countDigits: Kernel<
    [keys: readonly u32[], count: readonly u32[], counts: u32[], order: KeyOrder, shift: i32]
  >;
  /** A thread for each digit turns its counts into their running sums. */
  readonly sumCounts: Kernel<[counts: u32[], tiles: i32]>;
  /** The values are empty if there are none. */
  readonly moveKeys: Kernel<
    [
      keys: readonly u32[],
      values: readonly u32[],
      count: readonly u32[],
      ends: readonly u32[],
      movedKeys: u32[],
      movedValues: u32[],
      order: KeyOrder,
      shift: i32,
    ]
  >;
  readonly tile: number;
}

export function serialPass(tile: number): SerialPass {
  return {
    countDigits: kernel((keys: readonly u32[], count: readonly u32[], counts: u32[], order: KeyOrder, shift: i32) => {
      const seen = array<u32>(DIGITS);
      const end = Math.min((globalId.x + 1) * tile, inUse(keys.length, count));
      for (let i = globalId.x * tile; i < end; i++) seen[digitOf(keys[i], order, shift)]++;
      for (let digit = 0; digit < DIGITS; digit++) counts[digit * threadCount.x + globalId.x] = seen[digit];
    }),
    sumCounts: kernel((counts: u32[], tiles: i32) => {
      for (let at = globalId.x * tiles + 1; at < (globalId.x + 1) * tiles; at++) counts[at] += counts[at - 1];
    }),
    moveKeys: kernel(
      (
        keys: readonly u32[],
        values: readonly u32[],
        count: readonly u32[],
        ends: readonly u32[],
        movedKeys: u32[],
        movedValues: u32[],
        order: KeyOrder,
        shift: i32,
      ) => {
        const next = array<i32>(DIGITS);
        let start = 0;
        for (let digit = 0; digit < DIGITS; digit++) {
          const first = digit * threadCount.x;
          next[digit] = start + (globalId.x > 0 ? ends[first + globalId.x - 1] | 0 : 0);
          start += ends[first + threadCount.x - 1] | 0;
        }
        const end = Math.min((globalId.x + 1) * tile, inUse(keys.length, count));
        for (let i = globalId.x * tile; i < end; i++) {
          const place = next[digitOf(keys[i], order, shift)]++;
          movedKeys[place] = keys[i];
          if (values.length > 0) movedValues[place] = values[i];
        }
      },
    ),
    tile,
  };
}
