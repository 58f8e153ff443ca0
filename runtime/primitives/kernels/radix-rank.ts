// Where each key of a tile goes when the tile is sorted, stably, by one digit. It needs only barriers and shared memory.
import {
  array,
  localIndex,
  workgroupBarrier,
  type Atomic,
  type i32,
  type u32,
  countOneBits,
} from '../../lang/index.js';
import { DIGITS } from './key-order.js';
import { INTEGER_SUM, MODES } from './monoid.js';
import { portableTeam } from './team.js';

const SQUAD_BITS = 4;
/** The threads that share a set of counters. A squad's keys are neighbours, and it takes them a row at a time. */
export const SQUAD = 1 << SQUAD_BITS;
/** A counter has its count from this bit up. Below that, each thread adds its own bit, for up to 63 rows. */
const COUNT_SHIFT = SQUAD + 6;
/** One more than the digits, so that the squads' counters of one digit are on different banks. */
const STRIDE = DIGITS + 1;

export interface Ranking {
  /** The words of the table that holds the counters, and then the sorted tile, a stage at a time. */
  readonly table: number;
  /** The words for the scan of the digits' counts. */
  readonly memory: number;
  /** The digits that a thread looks after: `digitsEach * localIndex`, and on. Threads past the last digit have none. */
  readonly digitsEach: number;
  /** Where in the tile this thread's first key is. Its others follow, `SQUAD` apart. */
  readonly first: () => i32;
  /**
   * Gives each key's rank among the squad's of its digit. The counters must be zero. Unless `isStable`, ranks come in
   * the order in which the atomics happen, which takes a third of the work.
   */
  readonly rank: (table: Atomic<u32>[], digitAt: (row: i32) => i32, isStable: boolean) => i32[];
  /** Gives how many keys have each of this thread's digits. */
  readonly count: (table: Atomic<u32>[]) => i32[];
  /** Turns the ranks into places in the sorted tile, and frees the table. Gives where this thread's digits start. */
  readonly place: (table: Atomic<u32>[], memory: u32[], counts: i32[], ranks: i32[]) => i32;
}

export function ranking(size: number, items: number, stages = 1): Ranking {
  const squads = size / SQUAD;
  const digitsEach = Math.ceil(DIGITS / size);
  const team = portableTeam<u32>(INTEGER_SUM, size);
  const hasDigits = (): boolean => size <= DIGITS || localIndex < DIGITS;

  return {
    table: Math.max((size * items) / stages, squads * STRIDE),
    memory: team.memory,
    digitsEach,
    first: () => (localIndex & -SQUAD) * items + (localIndex & (SQUAD - 1)),
    rank: (table, digitAt, isStable) => {
      const ranks = array<i32>(items);
      for (let row = 0; row < items; row++) ranks[row] = (localIndex >> SQUAD_BITS) * STRIDE + digitAt(row);
      if (isStable) {
        const bit = 1 << (localIndex & (SQUAD - 1));
        for (let row = 0; row < items; row++) {
          // What a row adds to a counter shows which threads share the digit, in whatever order they add.
          const before = table[ranks[row]].load();
          workgroupBarrier();
          table[ranks[row]].add(bit + (1 << COUNT_SHIFT));
          workgroupBarrier();
          const peers = countOneBits((table[ranks[row]].load() - before) & (bit - 1));
          ranks[row] |= (before & -(1 << COUNT_SHIFT)) + (peers << COUNT_SHIFT);
        }
      } else {
        for (let row = 0; row < items; row++) ranks[row] |= table[ranks[row]].add(1 << COUNT_SHIFT);
        workgroupBarrier();
      }
      return ranks;
    },
    count: (table) => {
      const counts = array<i32>(digitsEach);
      if (hasDigits()) {
        for (let k = 0; k < digitsEach; k++) {
          for (let squad = 0; squad < squads; squad++)
            counts[k] += (table[squad * STRIDE + digitsEach * localIndex + k].load() >>> COUNT_SHIFT) | 0;
        }
      }
      return counts;
    },
    place: (table, memory, counts, ranks) => {
      let own = 0;
      for (let k = 0; k < digitsEach; k++) own += counts[k];
      const { before } = team.scan(memory, localIndex, own >>> 0, MODES.add);
      if (hasDigits()) {
        let start = before;
        for (let k = 0; k < digitsEach; k++) {
          for (let squad = 0; squad < squads; squad++)
            start += table[squad * STRIDE + digitsEach * localIndex + k].exchange(start) >>> COUNT_SHIFT;
        }
      }
      workgroupBarrier();
      for (let row = 0; row < items; row++)
        ranks[row] = ((ranks[row] >>> COUNT_SHIFT) | 0) + (table[ranks[row] & 0xffff].load() | 0);
      workgroupBarrier();
      return before | 0;
    },
  };
}
