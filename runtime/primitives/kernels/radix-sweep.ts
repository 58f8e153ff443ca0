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
  workgroupUniformLoad,
  type Atomic,
  type i32,
  type Kernel,
  type u32,
} from '../../lang/index.js';
import { inUse } from './in-use.js';
import { DIGIT_BITS, digitOf, DIGITS, FAULTED, keyOf, PASSES, sortBits, STARTS, type KeyOrder } from './key-order.js';
import { agreeOn, INCLUSIVE, inOrder, OWN, STATUS_SHIFT } from './look-back.js';
import { INTEGER_SUM, MODES } from './monoid.js';
import { ranking } from './radix-rank.js';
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
 *
 * An `optimistic` one takes no values, and ranks its keys in whatever order the atomics happen. Where that is the order of
 * the lanes, as on NVIDIA's GPUs, the tile comes out sorted. WGSL does not promise it, so a tile that does not is done
 * again, stably, and later ones are not tried.
 */
export function sweep(
  size: number,
  items: number,
  stages: number,
  reach: number,
  optimistic = false,
  ownTile = inOrder,
): Sweep {
  // Larger squads need fewer counters, which leaves room for more workgroups, but are slower to rank stably.
  const squad = optimistic ? 32 : 16;
  const tile = size * items;
  const ranker = ranking(size, items, squad, stages);
  const rowsAStage = items / stages;
  const stageSize = size * rowsAStage;
  const { digitsEach } = ranker;
  const loadRows = rowLoader(items, squad);
  const hasDigits = (): boolean => size <= DIGITS || localIndex < DIGITS;

  /** Up to three stages. They are written out, since a loop that a driver leaves whole would put the tile in memory. */
  const inStages = (work: (stage: i32) => void): void => {
    work(0);
    if (stages > 1) work(1);
    if (stages > 2) work(2);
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
    missing: Atomic<i32>[],
    common: i32[],
    digitAt: (index: i32) => i32,
  ): i32 => {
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
      const vote = shared<Atomic<i32>>(1);
      const common = shared<i32>(1);
      const base = ownTile() * tile;
      const end = inUse(keys.length, count);
      if (base >= end) return;
      const first = base + ranker.first();
      const shift = pass * DIGIT_BITS;
      const firstDigit = digitsEach * localIndex;
      const slot = ownTile() * DIGITS + firstDigit;

      const places = array<i32>(items);
      const scatter = (words: u32[], stage: i32): void => {
        for (let row = 0; row < items; row++) {
          const place = (optimistic ? places[row] : places[row] & ((1 << PLACE_BITS) - 1)) - stage * stageSize;
          // A stage has one key more, to compare its last with.
          if (stages === 1 || place >>> 0 <= stageSize) table[place].store(words[row]);
        }
      };
      /** The digit, and below it the bits that are sorted already. */
      const upToDigit = (bits: u32): u32 => (bits << (32 - DIGIT_BITS - shift)) >>> 0;
      const digitIn = (bits: u32): i32 => (upToDigit(bits) >>> (32 - DIGIT_BITS)) | 0;

      /** A trial is of a whole tile, and says whether this thread saw two keys out of order. */
      const move = (rows: u32[], isStable: boolean, isTrial: boolean): boolean => {
        // Places past the end take the highest key, so they stay last. No tile reads the last one's counts.
        for (let row = 0; row < items; row++)
          rows[row] = (sortBits(rows[row], order) | (isTrial || first + row * squad < end ? 0 : -1)) >>> 0;
        ranker.rank(table, places, (row) => digitIn(rows[row]), isStable);
        const counts = ranker.count(table);
        if (hasDigits()) {
          for (let k = 0; k < digitsEach; k++) {
            post(state, posts + slot + k, OWN, counts[k]);
            state[nextPosts + slot + k].store(0);
          }
        }
        let start = ranker.place(table, memory, counts, places);
        scatter(rows, 0);

        for (let k = 0; k < digitsEach; k++) {
          const digit = firstDigit + k;
          const inOutput = state[pass * DIGITS + (digit & (DIGITS - 1))].load() | 0;
          const before = countBefore(state, posts + digit, digit, patience, seen, vote, common, (i) =>
            digitOf(keys[i], order, shift),
          );
          if (hasDigits()) {
            post(state, posts + slot + k, INCLUSIVE, (before + counts[k]) & SUM_MASK);
            offsets[digit] = inOutput + before - start;
          }
          start += counts[k];
        }

        let faults = 0;
        inStages((stage) => {
          if (stage > 0) scatter(rows, stage);
          workgroupBarrier();
          for (let k = 0; k < rowsAStage; k++) {
            const place = stage * stageSize + k * size + localIndex;
            const bits = table[k * size + localIndex].load();
            if (isTrial) {
              const next = table[k * size + localIndex + 1].load();
              const isLast = stage === stages - 1 && k === rowsAStage - 1 && localIndex === size - 1;
              const isFault = upToDigit(bits) > upToDigit(next);
              faults |= isFault && !isLast ? 1 : 0;
            }
            if (isTrial || base + place < end) movedKeys[offsets[digitIn(bits)] + place] = keyOf(bits, order);
            // The value that leaves from here needs the digit too.
            if (!optimistic) places[stage * rowsAStage + k] |= digitIn(bits) << PLACE_BITS;
          }
          workgroupBarrier();
        });
        return faults !== 0;
      };

      const isWhole = base + tile <= end;
      if (optimistic && isWhole) {
        const rows = array<u32>(items);
        for (let row = 0; row < items; row++) rows[row] = keys[first + row * squad];
        if (localIndex === 0) common[0] = state[FAULTED].load() | 0;
        if (workgroupUniformLoad(common, 0) === 0) {
          if (move(rows, false, true)) vote[0].store(1);
          if (agreeOn(vote, common) === 0) return;
          if (localIndex === 0) state[FAULTED].store(1);
          for (let k = localIndex; k < ranker.table; k += size) table[k].store(0);
          workgroupBarrier();
        }
      }
      // Keys alone have no order to keep in the first pass.
      move(loadRows(keys, first, end), optimistic || pass > 0 || values.length > 0 || !isWhole, false);
      if (optimistic || values.length === 0) return;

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
  const squad = 16;
  const ranker = ranking(size, items, squad);
  const loadRows = rowLoader(items, squad);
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
        for (let row = 0; row < items; row++) carried[row] = values[Math.min(first + row * squad, end - 1)];
      }
      for (let pass = firstPass; pass < PASSES; pass++) {
        const places = array<i32>(items);
        ranker.rank(
          table,
          places,
          (row) => digitOf(rows[row], order, pass * DIGIT_BITS) | (first + row * squad < end ? 0 : DIGITS - 1),
          true,
        );
        ranker.place(table, memory, ranker.count(table), places);
        const move = (words: u32[]): void => {
          for (let row = 0; row < items; row++) table[places[row]].store(words[row]);
          workgroupBarrier();
          for (let row = 0; row < items; row++) words[row] = table[first + row * squad].load();
          workgroupBarrier();
        };
        move(rows);
        if (values.length > 0) move(carried);
        for (let k = localIndex; k < ranker.table; k += size) table[k].store(0);
        workgroupBarrier();
      }
      storageBarrier();
      for (let row = 0; row < items; row++) {
        const place = first + row * squad;
        if (place < end) keys[place] = rows[row];
        if (place < Math.min(end, values.length)) values[place] = carried[row];
      }
    },
  );
  return { kernel: sortTile, tile: size * items };
}
