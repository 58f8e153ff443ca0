// A scan of integer sums and a compaction, each of which reads its input once. See look-back.ts.
import {
  array,
  countOneBits,
  kernel,
  localIndex,
  numWorkgroups,
  shared,
  workgroupBarrier,
  type Atomic,
  type i32,
  type Kernel,
  type u32,
} from '../../lang/index.js';
import { inUse } from './in-use.js';
import { inOrder, postOwn, sumBefore } from './look-back.js';
import { INTEGER_SUM, MODES, noCoding } from './monoid.js';
import { portableTeam } from './team.js';
import { tileScan, type Tiling } from './tile-scan.js';

export interface OnePass<Parameters extends unknown[]> {
  /** A workgroup for each tile. */
  readonly kernel: Kernel<Parameters>;
  readonly tile: number;
}

export type OnePassScan = OnePass<
  [input: readonly u32[], count: readonly u32[], posts: Atomic<u32>[], output: u32[], inclusive: boolean, patience: i32]
>;

export function onePassScan(tiling: Tiling, window: number, ownTile = inOrder): OnePassScan {
  const { size, chunks, items } = tiling;
  const scanner = tileScan<u32>(INTEGER_SUM, noCoding<u32>(), tiling);
  const { tile } = scanner;
  const scan = kernel(
    { workgroupSize: size, boundsChecks: false },
    (
      input: readonly u32[],
      count: readonly u32[],
      posts: Atomic<u32>[],
      output: u32[],
      inclusive: boolean,
      patience: i32,
    ) => {
      const memory = {
        staged: shared<u32>(scanner.chunk),
        starts: shared<u32>(size * chunks),
        team: shared<u32>(scanner.team.memory),
      };
      const total = shared<Atomic<u32>>(1);
      const base = ownTile() * tile;
      const end = inUse(input.length, count);
      if (base >= end) return;

      // Others wait for the total, so it is posted before the tile is scanned.
      const values = array<u32>(chunks * items);
      scanner.load(values, (i) => input[i], base, end);
      let own: u32 = 0;
      for (let k = 0; k < chunks * items; k++) own += values[k];
      total[0].add(own);
      workgroupBarrier();
      own = total[0].load();
      postOwn(posts, ownTile(), own);
      scanner.scan(memory, values, MODES.add);
      const before = sumBefore(posts, ownTile(), own, window, patience, (other) => {
        let share: u32 = 0;
        for (let i = other * tile + localIndex; i < (other + 1) * tile; i += size) share += input[i];
        return share;
      });
      scanner.store(memory, values, before, output, base, end, inclusive, MODES.add);
    },
  );
  return { kernel: scan, tile };
}

export type OnePassCompact = OnePass<
  [
    input: readonly u32[],
    flags: readonly u32[],
    count: readonly u32[],
    posts: Atomic<u32>[],
    output: u32[],
    kept: u32[],
    wordsEach: i32,
    patience: i32,
  ]
>;

/** A mask has the flags of this many neighbours. A thread loads as many rows. */
const MASK_BITS = 5;
const MASK = 1 << MASK_BITS;
/** The loads that a thread has in flight while it moves elements of several words. */
const WIDE_BATCH = 8;

/**
 * A workgroup that is launched alone takes every tile in turn, and needs no posts. A thread has `batch` loads in
 * flight, which must divide `MASK`. The flags are bits in shared memory, which leaves room for many workgroups.
 */
export function onePassCompact(size: number, batch: number, window: number, ownTile = inOrder): OnePassCompact {
  const tile = size * MASK;
  const listed = tile / 8;
  const team = portableTeam<u32>(INTEGER_SUM, size);

  /** Rows are coalesced, so a thread loads a column of flags. It gets its neighbours' from those of the others. */
  const ownMask = (flags: readonly u32[], base: i32, end: i32, columns: i32[]): i32 => {
    let column = 0;
    for (let row = 0; row < MASK; row++)
      column |= (flags[Math.min(base + localIndex + row * size, end - 1)] !== 0 ? 1 : 0) << row;
    columns[localIndex + (localIndex >> MASK_BITS)] = column;
    workgroupBarrier();
    const first = localIndex * MASK;
    const row = Math.trunc(first / size);
    const from = ((first % size) >> MASK_BITS) * (MASK + 1);
    let mask = 0;
    for (let k = 0; k < MASK; k++) mask |= ((columns[from + k] >> row) & 1) << k;
    const left = end - base - first;
    return left < MASK ? mask & ~(-1 << Math.max(left, 0)) : mask;
  };

  const compact = kernel(
    { workgroupSize: size, boundsChecks: false },
    (
      input: readonly u32[],
      flags: readonly u32[],
      count: readonly u32[],
      posts: Atomic<u32>[],
      output: u32[],
      kept: u32[],
      wordsEach: i32,
      patience: i32,
    ) => {
      const columns = shared<i32>(size + size / MASK);
      const masks = shared<i32>(size);
      const starts = shared<i32>(size);
      const sources = shared<i32>(listed);
      const memory = shared<u32>(team.memory);
      const end = inUse(flags.length, count);
      const first = ownTile() * tile;
      if (first > 0 && first >= end) return;
      const last = numWorkgroups.x === 1 ? end : Math.min(first + tile, end);

      let start = 0;
      for (let base = first; base < last; base += tile) {
        const mask = ownMask(flags, base, end, columns);
        const { before, total } = team.scan(memory, localIndex, countOneBits(mask) >>> 0, MODES.add);
        masks[localIndex] = mask;
        starts[localIndex] = before | 0;
        if (numWorkgroups.x > 1) {
          postOwn(posts, ownTile(), total);
          start =
            sumBefore(posts, ownTile(), total, window, patience, (other) => {
              let share: u32 = 0;
              for (let i = other * tile + localIndex; i < (other + 1) * tile; i += size)
                share += flags[i] !== 0 ? 1 : 0;
              return share;
            }) | 0;
        }
        workgroupBarrier();

        /** Where among the tile's kept elements this one goes, or -1. */
        const placeOf = (element: i32): i32 => {
          // The element's flag is the sign, and the earlier ones follow.
          const upToHere = masks[element >> MASK_BITS] << (~element & (MASK - 1));
          const place = starts[element >> MASK_BITS] + countOneBits(upToHere) - 1;
          return upToHere < 0 ? place : -1;
        };
        const length = Math.min(tile, end - base);
        if (wordsEach === 1) {
          for (let element = localIndex; element < length; element += batch * size) {
            const places = array<i32>(batch);
            const moved = array<u32>(batch);
            for (let k = 0; k < batch; k++) {
              places[k] = placeOf(element + k * size);
              moved[k] = input[base + (places[k] < 0 ? 0 : element + k * size)];
            }
            for (let k = 0; k < batch; k++) {
              if (places[k] >= 0 && start + places[k] < output.length) output[start + places[k]] = moved[k];
            }
          }
        } else {
          // The kept elements are listed, a part at a time, so that threads can share out their words.
          for (let part = 0; part < length; part += listed) {
            const from = starts[part >> MASK_BITS];
            const to = part + listed < tile ? starts[(part + listed) >> MASK_BITS] : total | 0;
            for (let element = part + localIndex; element < part + listed; element += size) {
              const place = placeOf(element);
              if (place >= 0) sources[place - from] = base + element;
            }
            workgroupBarrier();
            const firstWord = (start + from) * wordsEach;
            const words = Math.min((to - from) * wordsEach, output.length - firstWord);
            for (let word = localIndex; word < words; word += WIDE_BATCH * size) {
              const moved = array<u32>(WIDE_BATCH);
              for (let k = 0; k < WIDE_BATCH; k++) {
                const at = Math.min(word + k * size, words - 1);
                const element = Math.trunc(at / wordsEach);
                moved[k] = input[at + (sources[element] - element) * wordsEach];
              }
              for (let k = 0; k < WIDE_BATCH; k++) {
                if (word + k * size < words) output[firstWord + word + k * size] = moved[k];
              }
            }
            workgroupBarrier();
          }
        }
        start += total | 0;
      }
      if (last === end && localIndex === 0) kept[0] = start;
    },
  );
  return { kernel: compact, tile };
}
