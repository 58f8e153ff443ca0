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

/** The threads that a counter can tell apart. */
const PEERS = 16;
/** A counter has its count from this bit up. Below that, each thread adds its own bit, for up to 63 turns. */
const COUNT_SHIFT = PEERS + 6;
/** One more than the digits, so that the squads' counters of one digit are on different banks. */
const STRIDE = DIGITS + 1;

export interface Ranking {
  /** The words of the table that holds the counters, and then the sorted tile, a stage at a time. */
  readonly table: number;
  /** The words for the scan of the digits' counts. */
  readonly memory: number;
  /** The digits that a thread looks after: `digitsEach * localIndex`, and on. Threads past the last digit have none. */
  readonly digitsEach: number;
  /** Where in the tile this thread's first key is. Its others follow, `squad` apart. */
  readonly first: () => i32;
  /**
   * Sets each key's rank among the squad's of its digit. The counters must be zero. Unless `isStable`, ranks come in
   * the order in which the atomics happen, which needs no barriers between them.
   */
  readonly rank: (table: Atomic<u32>[], ranks: i32[], digitAt: (row: i32) => i32, isStable: boolean) => void;
  /** Gives how many keys have each of this thread's digits. */
  readonly count: (table: Atomic<u32>[]) => i32[];
  /** Turns the ranks into places in the sorted tile, and frees the table. Gives where this thread's digits start. */
  readonly place: (table: Atomic<u32>[], memory: u32[], counts: i32[], ranks: i32[]) => i32;
}

/** `squad` threads share a set of counters. Their keys are neighbours, and they take them a row at a time. */
export function ranking(size: number, items: number, squad: 16 | 32, stages = 1): Ranking {
  const squads = size / squad;
  const squadBits = squad === 16 ? 4 : 5;
  const digitsEach = Math.ceil(DIGITS / size);
  const team = portableTeam<u32>(INTEGER_SUM, size);
  const hasDigits = (): boolean => size <= DIGITS || localIndex < DIGITS;

  return {
    table: Math.max((size * items) / stages + 1, squads * STRIDE),
    memory: team.memory,
    digitsEach,
    first: () => (localIndex & -squad) * items + (localIndex & (squad - 1)),
    rank: (table, ranks: i32[], digitAt, isStable) => {
      for (let row = 0; row < items; row++) ranks[row] = (localIndex >> squadBits) * STRIDE + digitAt(row);
      if (isStable) {
        const bit = 1 << (localIndex & (PEERS - 1));
        for (let row = 0; row < items; row++) {
          // What a row adds to a counter shows which threads share the digit, in whatever order they add.
          const counter = ranks[row];
          const take = (isOwnTurn: boolean): void => {
            const before = table[counter].load();
            workgroupBarrier();
            if (isOwnTurn) table[counter].add(bit + (1 << COUNT_SHIFT));
            workgroupBarrier();
            const peers = countOneBits((table[counter].load() - before) & (bit - 1));
            if (isOwnTurn) ranks[row] |= (before & -(1 << COUNT_SHIFT)) + (peers << COUNT_SHIFT);
          };
          if (squad === PEERS) take(true);
          else for (let turn = 0; turn < squad; turn += PEERS) take((localIndex & PEERS) === turn);
        }
      } else {
        for (let row = 0; row < items; row++) ranks[row] |= table[ranks[row]].add(1 << COUNT_SHIFT);
        workgroupBarrier();
      }
    },
    count: (table) => {
      const counts = array<i32>(digitsEach);
      if (hasDigits()) {
        for (let k = 0; k < digitsEach; k++) {
          for (let other = 0; other < squads; other++)
            counts[k] += (table[other * STRIDE + digitsEach * localIndex + k].load() >>> COUNT_SHIFT) | 0;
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
          for (let other = 0; other < squads; other++)
            start += table[other * STRIDE + digitsEach * localIndex + k].exchange(start) >>> COUNT_SHIFT;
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
