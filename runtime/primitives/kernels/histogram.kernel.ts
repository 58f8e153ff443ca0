import {
  array,
  globalId,
  kernel,
  localIndex,
  numWorkgroups,
  shared,
  workgroupBarrier,
  workgroupId,
  type Atomic,
  type i32,
  type u32,
} from '../../lang/index.js';
import { BINNINGS, binOf, NO_BIN, type Binning } from './binning.js';
import { inUse } from './in-use.js';

const SIZE = 128;
const ITEMS = 16;
export const TILE = SIZE * ITEMS;
export const MAX_SHARED_BINS = 2048;

/** Each workgroup counts many tiles in shared memory, and adds its counts to the bins once. */
const countInTiles = (kind: i32) =>
  kernel(
    { workgroupSize: SIZE, boundsChecks: false },
    (input: readonly u32[], count: readonly u32[], bins: Atomic<u32>[], binning: Binning) => {
      // Slot 0 counts what has no bin. A branch in its place would keep the loads from being in flight together.
      const seen = shared<Atomic<u32>>(MAX_SHARED_BINS + 1);
      const end = inUse(input.length, count);
      for (let first = workgroupId.x * TILE + localIndex; first < end; first += numWorkgroups.x * TILE) {
        const words = array<u32>(ITEMS);
        for (let row = 0; row < ITEMS; row++) words[row] = input[Math.min(first + row * SIZE, end - 1)];
        for (let row = 0; row < ITEMS; row++) {
          const bin = binOf(words[row], kind, binning, bins.length) | (first + row * SIZE < end ? 0 : NO_BIN);
          seen[bin + 1].add(1);
        }
      }
      workgroupBarrier();

      for (let bin = localIndex; bin < bins.length; bin += SIZE) {
        const times = seen[bin + 1].load();
        if (times > 0) bins[bin].add(times);
      }
    },
  );

/** By `Binning.kind`. */
export const countInWorkgroups = [BINNINGS.shift, BINNINGS.integer, BINNINGS.float].map(countInTiles);

export const countDirectly = kernel(
  (input: readonly u32[], count: readonly u32[], bins: Atomic<u32>[], binning: Binning) => {
    if (globalId.x >= inUse(input.length, count)) return;
    const bin = binOf(input[globalId.x], binning.kind, binning, bins.length);
    if (bin !== NO_BIN) bins[bin].add(1);
  },
);
