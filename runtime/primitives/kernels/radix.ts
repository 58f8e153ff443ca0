// One pass of a radix sort: count each tile's digits, scan the counts, then move each tile's keys to their places.
import {
  array,
  globalId,
  kernel,
  localIndex,
  numWorkgroups,
  shared,
  threadCount,
  workgroupBarrier,
  workgroupId,
  type Atomic,
  type i32,
  type Kernel,
  type u32,
} from '../../lang/index.js';
import { inUse } from './in-use.js';
import { digitOf, DIGITS, type KeyOrder } from './key-order.js';
import { MODES } from './monoid.js';
import type { Team } from './team.js';

/** `counts` and `ends` hold all the tiles for digit 0, then all for digit 1, and so on. */
export interface RadixPass {
  readonly countDigits: Kernel<
    [keys: readonly u32[], count: readonly u32[], counts: u32[], order: KeyOrder, shift: i32]
  >;
  /** `ends` is the inclusive scan of `counts`. The values are empty if there are none. */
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
  /** For each tile. */
  readonly threads: number;
}

export const startOf = (ends: readonly u32[], slot: i32): i32 => (slot > 0 ? ends[slot - 1] | 0 : 0);

/** One thread for each tile. */
export function serialPass(tile: number): RadixPass {
  return {
    countDigits: kernel((keys: readonly u32[], count: readonly u32[], counts: u32[], order: KeyOrder, shift: i32) => {
      const seen = array<u32>(DIGITS);
      const end = Math.min((globalId.x + 1) * tile, inUse(keys.length, count));
      for (let i = globalId.x * tile; i < end; i++) seen[digitOf(keys[i], order, shift)]++;
      for (let digit = 0; digit < DIGITS; digit++) counts[digit * threadCount.x + globalId.x] = seen[digit];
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
        for (let digit = 0; digit < DIGITS; digit++) next[digit] = startOf(ends, digit * threadCount.x + globalId.x);
        const end = Math.min((globalId.x + 1) * tile, inUse(keys.length, count));
        for (let i = globalId.x * tile; i < end; i++) {
          const place = next[digitOf(keys[i], order, shift)]++;
          movedKeys[place] = keys[i];
          if (values.length > 0) movedValues[place] = values[i];
        }
      },
    ),
    tile,
    threads: 1,
  };
}

/** All loads are in flight at once, unless a word is used only in a branch: the driver then moves its load there. */
export function rowLoader(items: number, stride: number): (words: readonly u32[], first: i32, end: i32) => u32[] {
  return (words, first, end) => {
    const rows = array<u32>(items);
    for (let row = 0; row < items; row++) rows[row] = words[Math.min(first + row * stride, end - 1)];
    return rows;
  };
}

export function tileCounter(size: number, items: number): RadixPass['countDigits'] {
  const loadRows = rowLoader(items, size);
  return kernel(
    { workgroupSize: size, boundsChecks: false },
    (keys: readonly u32[], count: readonly u32[], counts: u32[], order: KeyOrder, shift: i32) => {
      const seen = shared<Atomic<u32>>(DIGITS);
      const base = workgroupId.x * size * items;
      const end = inUse(keys.length, count);
      if (base < end) {
        const rows = loadRows(keys, base + localIndex, end);
        for (let row = 0; row < items; row++) {
          seen[digitOf(rows[row], order, shift)].add(base + localIndex + row * size < end ? 1 : 0);
        }
      }
      workgroupBarrier();
      for (let digit = localIndex; digit < DIGITS; digit += size) {
        counts[digit * numWorkgroups.x + workgroupId.x] = seen[digit].load();
      }
    },
  );
}

/** Eight words hold a thread's sixteen counters. A ninth keeps the threads on different banks when they scan. */
const COUNTER_ROWS = 9;

/**
 * One workgroup for each tile. It sorts the tile in shared memory first, so that keys of one digit leave side by side.
 * What it sorts are tags: a key's digit in the low byte, under its place in the tile.
 */
export function tilePass(team: Team<u32>, items: number): RadixPass {
  const { size } = team;
  const tile = size * items;
  const digitsEach = DIGITS / size;
  const options = { workgroupSize: size, boundsChecks: false };

  const loadRows = rowLoader(items, size);

  /** A stable sort of the tags by four of their bits. Each thread counts its own neighbours, in 16-bit counters. */
  const sortByNibble = (tags: u32[], counters: u32[], memory: u32[], rank: i32, shift: number): void => {
    const wordOf = (tag: u32): i32 => ((tag >>> shift) & 7) * size + rank;
    const halfOf = (tag: u32): i32 => ((tag << 1) >>> shift) & 16;

    const own = array<u32>(items);
    for (let k = 0; k < items; k++) own[k] = tags[rank * items + k];
    for (let row = 0; row < COUNTER_ROWS; row++) counters[row * size + rank] = 0;
    for (let k = 0; k < items; k++) counters[wordOf(own[k])] += (1 << halfOf(own[k])) >>> 0;
    workgroupBarrier();

    const raked = array<u32>(COUNTER_ROWS);
    let sum: u32 = 0;
    for (let k = 0; k < COUNTER_ROWS; k++) {
      raked[k] = sum;
      sum += counters[rank * COUNTER_ROWS + k];
    }
    const { before, total } = team.scan(memory, rank, sum, MODES.add);
    // The upper halves, nibbles 8 to 15, come after all of the lower ones.
    const start = before + ((total << 16) >>> 0);
    for (let k = 0; k < COUNTER_ROWS; k++) counters[rank * COUNTER_ROWS + k] = start + raked[k];
    workgroupBarrier();

    for (let k = 0; k < items; k++) {
      const places = counters[wordOf(own[k])];
      counters[wordOf(own[k])] = places + ((1 << halfOf(own[k])) >>> 0);
      tags[(places >>> halfOf(own[k])) & 0xffff] = own[k];
    }
    workgroupBarrier();
  };

  /** For each digit, what to add to a place in the sorted tile to get the place in the output. */
  const findOffsets = (ends: readonly u32[], offsets: i32[], memory: u32[], rank: i32): void => {
    const own = array<i32>(digitsEach);
    let inTile = 0;
    for (let k = 0; k < digitsEach; k++) {
      const slot = (rank * digitsEach + k) * numWorkgroups.x + workgroupId.x;
      const start = startOf(ends, slot);
      own[k] = start - inTile;
      inTile += (ends[slot] | 0) - start;
    }
    const { before } = team.scan(memory, rank, inTile >>> 0, MODES.add);
    for (let k = 0; k < digitsEach; k++) offsets[rank * digitsEach + k] = own[k] - (before | 0);
  };

  const moveKeys = kernel(
    options,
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
      const staged = shared<u32>(tile);
      const counters = shared<u32>(COUNTER_ROWS * size);
      const offsets = shared<i32>(DIGITS);
      const memory = shared<u32>(team.memory);
      const base = workgroupId.x * tile;
      const end = inUse(keys.length, count);
      if (base >= end) return;
      const rank = team.rank();

      const rows = loadRows(keys, base + rank, end);
      findOffsets(ends, offsets, memory, rank);
      for (let row = 0; row < items; row++) {
        const place = row * size + rank;
        // Places past the end take the highest digit, so they stay last.
        staged[place] = (place << 8) | (base + place < end ? digitOf(rows[row], order, shift) : DIGITS - 1);
      }
      workgroupBarrier();
      sortByNibble(staged, counters, memory, rank, 0);
      sortByNibble(staged, counters, memory, rank, 4);

      const tags = array<u32>(items);
      for (let row = 0; row < items; row++) tags[row] = staged[row * size + rank];
      const move = (from: readonly u32[], to: u32[]): void => {
        const words = loadRows(from, base + rank, end);
        for (let row = 0; row < items; row++) staged[row * size + rank] = words[row];
        workgroupBarrier();
        for (let row = 0; row < items; row++) {
          const place = row * size + rank;
          if (base + place < end) to[offsets[tags[row] & (DIGITS - 1)] + place] = staged[tags[row] >>> 8];
        }
      };
      move(keys, movedKeys);
      if (values.length === 0) return;
      workgroupBarrier();
      move(values, movedValues);
    },
  );

  return { countDigits: tileCounter(size, items), moveKeys, tile, threads: size };
}
