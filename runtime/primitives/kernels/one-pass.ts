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
import { INTEGER_SUM, MODES } from './monoid.js';
import { rowLoader } from './rows.js';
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
  const scanner = tileScan<u32>(INTEGER_SUM, tiling);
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
      const values = scanner.load((i) => input[i], base, end);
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

/** The loads that a thread has in flight while it moves words. */
const BATCH = 8;

/** A workgroup that is launched alone takes every tile in turn, and needs no posts. `items` is odd, and below 32. */
export function onePassCompact(size: number, items: number, window: number, ownTile = inOrder): OnePassCompact {
  const tile = size * items;
  const team = portableTeam<u32>(INTEGER_SUM, size);
  const loadRows = rowLoader(items, size);

  /** Lists the tile's kept elements in `sources`, and gives their number. */
  const listKept = (flags: readonly u32[], base: i32, end: i32, sources: i32[], memory: u32[]): i32 => {
    const rows = loadRows(flags, base + localIndex, end);
    for (let row = 0; row < items; row++) sources[row * size + localIndex] = rows[row] | 0;
    workgroupBarrier();
    const first = localIndex * items;
    let mask = 0;
    for (let k = 0; k < items; k++) mask |= (sources[first + k] !== 0 ? 1 : 0) << k;
    mask &= ~(-1 << Math.min(Math.max(end - base - first, 0), items));
    const { before, total } = team.scan(memory, localIndex, countOneBits(mask) >>> 0, MODES.add);
    let place = before | 0;
    for (let k = 0; k < items; k++) {
      if ((mask & (1 << k)) !== 0) sources[place++] = base + first + k;
    }
    return total | 0;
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
      const sources = shared<i32>(tile);
      const memory = shared<u32>(team.memory);
      const end = inUse(flags.length, count);
      const first = ownTile() * tile;
      if (first > 0 && first >= end) return;
      const last = numWorkgroups.x === 1 ? end : Math.min(first + tile, end);

      let start = 0;
      for (let base = first; base < last; base += tile) {
        const total = listKept(flags, base, end, sources, memory);
        if (numWorkgroups.x > 1) {
          postOwn(posts, ownTile(), total >>> 0);
          start =
            sumBefore(posts, ownTile(), total >>> 0, window, patience, (other) => {
              let share: u32 = 0;
              for (let i = other * tile + localIndex; i < (other + 1) * tile; i += size)
                share += flags[i] !== 0 ? 1 : 0;
              return share;
            }) | 0;
        }
        workgroupBarrier();
        const words = Math.min(total * wordsEach, output.length - start * wordsEach);
        for (let word = localIndex; word < words; word += BATCH * size) {
          const moved = array<u32>(BATCH);
          for (let k = 0; k < BATCH; k++) {
            const at = Math.min(word + k * size, words - 1);
            const element = wordsEach === 1 ? at : Math.trunc(at / wordsEach);
            moved[k] = input[at + (sources[element] - element) * wordsEach];
          }
          for (let k = 0; k < BATCH; k++) {
            if (word + k * size < words) output[start * wordsEach + word + k * size] = moved[k];
          }
        }
        start += total;
        workgroupBarrier();
      }
      if (last === end && localIndex === 0) kept[0] = start;
    },
  );
  return { kernel: compact, tile };
}
