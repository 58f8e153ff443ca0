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
export const countInWorkgroups = kernel(
  { workgroupSize: SIZE, boundsChecks: false },
  (input: readonly u32[], count: readonly u32[], bins: Atomic<u32>[], binning: Binning) => {
    const seen = shared<Atomic<u32>>(MAX_SHARED_BINS);
    const end = inUse(input.length, count);

    // A run of values in one bin costs one atomic, so equal values do not queue up for it.
    let runBin: i32 = NO_BIN;
    let runLength: u32 = 0;
    const endRun = (): void => {
      if (runBin !== NO_BIN) seen[runBin].add(runLength);
    };
    const countTiles = (kind: i32): void => {
      for (let first = workgroupId.x * TILE + localIndex; first < end; first += numWorkgroups.x * TILE) {
        const words = array<u32>(ITEMS);
        for (let row = 0; row < ITEMS; row++) words[row] = input[Math.min(first + row * SIZE, end - 1)];
        for (let row = 0; row < ITEMS; row++) {
          const bin = first + row * SIZE < end ? binOf(words[row], kind, binning, bins.length) : NO_BIN;
          if (bin !== runBin) endRun();
          runLength = bin === runBin ? runLength + 1 : 1;
          runBin = bin;
        }
      }
    };
    if (binning.kind === BINNINGS.shift) countTiles(BINNINGS.shift);
    else if (binning.kind === BINNINGS.integer) countTiles(BINNINGS.integer);
    else countTiles(BINNINGS.float);
    endRun();
    workgroupBarrier();

    for (let bin = localIndex; bin < bins.length; bin += SIZE) {
      const times = seen[bin].load();
      if (times > 0) bins[bin].add(times);
    }
  },
);

export const countDirectly = kernel(
  (input: readonly u32[], count: readonly u32[], bins: Atomic<u32>[], binning: Binning) => {
    if (globalId.x >= inUse(input.length, count)) return;
    const bin = binOf(input[globalId.x], binning.kind, binning, bins.length);
    if (bin !== NO_BIN) bins[bin].add(1);
  },
);
