// A one-sweep radix sort (Adinets and Merrill, 2022): one count of all the digits, and then one run for each of them.
import {
  array,
  kernel,
  localIndex,
  numWorkgroups,
  shared,
  storageBarrier,
  workgroupBarrier,
  workgroupId,
  type Atomic,
  type i32,
  type Kernel,
  type u32,
} from '../../lang/index.js';
import { inUse } from './in-use.js';
import { DIGIT_BITS, digitOf, DIGITS, PASSES, sortBits, STARTS, type KeyOrder } from './key-order.js';
import { agreeOn, INCLUSIVE, inOrder, OWN, STATUS_SHIFT } from './look-back.js';
import { INTEGER_SUM, MODES } from './monoid.js';
import { ranking, SQUAD } from './radix-rank.js';
import { rowLoader } from './rows.js';
import { portableTeam } from './team.js';

export type DigitCounter = Kernel<[keys: readonly u32[], count: readonly u32[], state: Atomic<u32>[], order: KeyOrder]>;

/** Each workgroup counts many tiles, and adds its own running sums to the starts, which begin as zeros. */
export function digitCounter(size: number, items: number): DigitCounter {
  const team = portableTeam<u32>(INTEGER_SUM, size);
  const loadRows = rowLoader(items, size);
  const each = STARTS / size;
  return kernel(
    { workgroupSize: size, boundsChecks: false },
    (keys: readonly u32[], count: readonly u32[], state: Atomic<u32>[], order: KeyOrder) => {
      const seen = shared<Atomic<u32>>(STARTS);
      const memory = shared<u32>(team.memory);
      const end = inUse(keys.length, count);
      const step = numWorkgroups.x * size * items;
      for (let first = workgroupId.x * size * items + localIndex; first < end; first += step) {
        const rows = loadRows(keys, first, end);
        for (let row = 0; row < items; row++) {
          // Places past the end count as the highest digit, whose count no start depends on.
          const bits = sortBits(rows[row], order) | (first + row * size < end ? 0 : -1);
          for (let pass = 0; pass < PASSES; pass++)
            seen[pass * DIGITS + ((bits >>> (pass * DIGIT_BITS)) & (DIGITS - 1))].add(1);
        }
      }
      workgroupBarrier();
      let own: u32 = 0;
      for (let k = 0; k < each; k++) own += seen[localIndex * each + k].load();
      const { before, total } = team.scan(memory, localIndex, own, MODES.add);
      // Each earlier pass has counted every key once.
      let start = before - (total >>> 2) * (((localIndex * each) >> DIGIT_BITS) >>> 0);
      for (let k = 0; k < each; k++) start += seen[localIndex * each + k].exchange(start);
      workgroupBarrier();
      for (let k = localIndex; k < STARTS; k += size) state[k].add(seen[k].load());
    },
  );
}

export interface Sweep {
  /** A workgroup for each tile. The values are empty if there are none. */
  readonly kernel: Kernel<
    [
      keys: readonly u32[],
      values: readonly u32[],
      count: readonly u32[],
      state: Atomic<u32>[],
      movedKeys: u32[],
      movedValues: u32[],
      order: KeyOrder,
      pass: i32,
      posts: i32,
      nextPosts: i32,
      patience: i32,
    ]
  >;
  readonly tile: number;
}

const PLACE_BITS = 16;
const SUM_MASK = (1 << STATUS_SHIFT) - 1;

/**
 * A workgroup sorts its tile in shared memory first, so that keys of one digit leave side by side. It holds
 * the tile in registers, and passes it through in `stages`, which leaves room for more workgroups.
 */
export function sweep(size: number, items: number, stages: number, reach: number, ownTile = inOrder): Sweep {
  const tile = size * items;
  const ranker = ranking(size, items, stages);
  const rowsAStage = items / stages;
  const stageSize = size * rowsAStage;
  const { digitsEach } = ranker;
  const loadRows = rowLoader(items, SQUAD);
  const hasDigits = (): boolean => size <= DIGITS || localIndex < DIGITS;

  /** One stage or two. They are written out, since a loop that a driver leaves whole would put the tile in memory. */
  const inStages = (work: (stage: i32) => void): void => {
    work(0);
    if (stages > 1) work(1);
  };

  /** Posts the tile's count of a digit. A tile's posts lie side by side. */
  const post = (state: Atomic<u32>[], slot: i32, status: u32, sum: i32): void => {
    state[slot].max(((status << STATUS_SHIFT) | sum) >>> 0);
  };

  /** As `sumBefore`, but each thread walks back by itself, for its own digit. `seen` is zero before and after. */
  const countBefore = (
    state: Atomic<u32>[],
    slot: i32,
    digit: i32,
    patience: i32,
    seen: Atomic<i32>[],
    digitAt: (index: i32) => i32,
  ): i32 => {
    const missing = shared<Atomic<i32>>(1);
    const common = shared<i32>(1);
    let sum = 0;
    let end = hasDigits() ? ownTile() : 0;
    while (true) {
      let tries = 0;
      while (end > 0 && tries < patience) {
        const words = array<u32>(reach);
        for (let k = 0; k < reach; k++) words[k] = state[slot + Math.max(end - 1 - k, 0) * DIGITS].load();
        const from = end;
        for (let k = 0; k < reach; k++) {
          if (end === from - k && end > 0 && words[k] !== 0) {
            sum += words[k] & SUM_MASK;
            end = words[k] >>> STATUS_SHIFT === INCLUSIVE ? 0 : end - 1;
          }
        }
        if (end === from) tries++;
      }
      if (end > 0) missing[0].max(end);
      const other = agreeOn(missing, common) - 1;
      if (other < 0) break;
      for (let i = other * tile + localIndex; i < (other + 1) * tile; i += size) seen[digitAt(i)].add(1);
      workgroupBarrier();
      if (end === other + 1) {
        const own = seen[digit].load();
        post(state, slot + other * DIGITS, OWN, own);
        sum += own;
        end--;
      }
      workgroupBarrier();
      for (let k = localIndex; k < DIGITS; k += size) seen[k].store(0);
    }
    return sum;
  };

  const moveKeys = kernel(
    { workgroupSize: size, boundsChecks: false },
    (
      keys: readonly u32[],
      values: readonly u32[],
      count: readonly u32[],
      state: Atomic<u32>[],
      movedKeys: u32[],
      movedValues: u32[],
      order: KeyOrder,
      pass: i32,
      posts: i32,
      nextPosts: i32,
      patience: i32,
    ) => {
      const table = shared<Atomic<u32>>(ranker.table);
      const memory = shared<u32>(ranker.memory);
      const seen = shared<Atomic<i32>>(DIGITS);
      const offsets = shared<i32>(DIGITS);
      const base = ownTile() * tile;
      const end = inUse(keys.length, count);
      if (base >= end) return;
      const first = base + ranker.first();
      const shift = pass * DIGIT_BITS;
      const firstDigit = digitsEach * localIndex;
      const slot = ownTile() * DIGITS + firstDigit;

      const rows = loadRows(keys, first, end);
      // Places past the end take the highest digit, so they stay last. No tile reads the last one's counts.
      const places = ranker.rank(
        table,
        (row) => digitOf(rows[row], order, shift) | (first + row * SQUAD < end ? 0 : DIGITS - 1),
        // Keys alone have no order to keep in the first pass.
        pass > 0 || values.length > 0 || base + tile > end,
      );
      const counts = ranker.count(table);
      if (hasDigits()) {
        for (let k = 0; k < digitsEach; k++) {
          post(state, posts + slot + k, OWN, counts[k]);
          state[nextPosts + slot + k].store(0);
        }
      }
      let start = ranker.place(table, memory, counts, places);
      const scatter = (words: u32[], stage: i32): void => {
        for (let row = 0; row < items; row++) {
          const place = (places[row] & ((1 << PLACE_BITS) - 1)) - stage * stageSize;
          if (place >>> 0 < stageSize) table[place].store(words[row]);
        }
      };
      scatter(rows, 0);

      for (let k = 0; k < digitsEach; k++) {
        const digit = firstDigit + k;
        const inOutput = state[pass * DIGITS + (digit & (DIGITS - 1))].load() | 0;
        const before = countBefore(state, posts + digit, digit, patience, seen, (i) => digitOf(keys[i], order, shift));
        if (hasDigits()) {
          post(state, posts + slot + k, INCLUSIVE, (before + counts[k]) & SUM_MASK);
          offsets[digit] = inOutput + before - start;
        }
        start += counts[k];
      }

      inStages((stage) => {
        if (stage > 0) scatter(rows, stage);
        workgroupBarrier();
        for (let k = 0; k < rowsAStage; k++) {
          const place = stage * stageSize + k * size + localIndex;
          const key = table[k * size + localIndex].load();
          const digit = digitOf(key, order, shift);
          if (base + place < end) movedKeys[offsets[digit] + place] = key;
          // The value that leaves from here needs the digit too.
          places[stage * rowsAStage + k] |= digit << PLACE_BITS;
        }
        workgroupBarrier();
      });
      if (values.length === 0) return;

      const carried = loadRows(values, first, end);
      inStages((stage) => {
        scatter(carried, stage);
        workgroupBarrier();
        for (let k = 0; k < rowsAStage; k++) {
          const place = stage * stageSize + k * size + localIndex;
          const digit = places[stage * rowsAStage + k] >> PLACE_BITS;
          if (base + place < end) movedValues[offsets[digit] + place] = table[k * size + localIndex].load();
        }
        workgroupBarrier();
      });
    },
  );
  return { kernel: moveKeys, tile };
}

export interface TileSort {
  /** One workgroup. The values are empty if there are none. */
  readonly kernel: Kernel<[keys: u32[], values: u32[], count: readonly u32[], order: KeyOrder, firstPass: i32]>;
  readonly tile: number;
}

/** All the passes over at most one tile, which never leaves the workgroup between them. */
export function tileSort(size: number, items: number): TileSort {
  const ranker = ranking(size, items);
  const loadRows = rowLoader(items, SQUAD);
  const sortTile = kernel(
    { workgroupSize: size, boundsChecks: false },
    (keys: u32[], values: u32[], count: readonly u32[], order: KeyOrder, firstPass: i32) => {
      const table = shared<Atomic<u32>>(ranker.table);
      const memory = shared<u32>(ranker.memory);
      const end = inUse(keys.length, count);
      if (end === 0) return;
      const first = ranker.first();
      const rows = loadRows(keys, first, end);
      const carried = array<u32>(items);
      if (values.length > 0) {
        for (let row = 0; row < items; row++) carried[row] = values[Math.min(first + row * SQUAD, end - 1)];
      }
      for (let pass = firstPass; pass < PASSES; pass++) {
        const places = ranker.rank(
          table,
          (row) => digitOf(rows[row], order, pass * DIGIT_BITS) | (first + row * SQUAD < end ? 0 : DIGITS - 1),
          true,
        );
        ranker.place(table, memory, ranker.count(table), places);
        const move = (words: u32[]): void => {
          for (let row = 0; row < items; row++) table[places[row]].store(words[row]);
          workgroupBarrier();
          for (let row = 0; row < items; row++) words[row] = table[first + row * SQUAD].load();
          workgroupBarrier();
        };
        move(rows);
        if (values.length > 0) move(carried);
        for (let k = localIndex; k < ranker.table; k += size) table[k].store(0);
        workgroupBarrier();
      }
      storageBarrier();
      for (let row = 0; row < items; row++) {
        const place = first + row * SQUAD;
        if (place < end) keys[place] = rows[row];
        if (place < Math.min(end, values.length)) values[place] = carried[row];
      }
    },
  );
  return { kernel: sortTile, tile: size * items };
}
