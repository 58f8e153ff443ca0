// A sum of integers in one run: the workgroup whose atomic comes last knows the total. A word holds both a part of the
// sum and the number of workgroups that have added to it, since WGSL orders nothing between two words.
import {
  kernel,
  localIndex,
  numWorkgroups,
  shared,
  workgroupBarrier,
  workgroupId,
  type Atomic,
  type Kernel,
  type u32,
} from '../../lang/index.js';
import { inUse } from './in-use.js';
import { rowLoader } from './rows.js';

export interface OneRunSum {
  /** `tally` has three zeros, before and after. At most `most` workgroups may run. */
  readonly kernel: Kernel<[input: readonly u32[], count: readonly u32[], tally: Atomic<u32>[], output: u32[]]>;
  readonly tile: number;
  readonly most: number;
}

const COUNT_BITS = 11;
const COUNT_MASK = (1 << COUNT_BITS) - 1;

export function oneRunSum(size: number, items: number): OneRunSum {
  const tile = size * items;
  const loadRows = rowLoader(items, size);
  const sum = kernel(
    { workgroupSize: size, boundsChecks: false },
    (input: readonly u32[], count: readonly u32[], tally: Atomic<u32>[], output: u32[]) => {
      const total = shared<Atomic<u32>>(1);
      const end = inUse(input.length, count);
      let own: u32 = 0;
      for (let first = workgroupId.x * tile + localIndex; first < end; first += numWorkgroups.x * tile) {
        const rows = loadRows(input, first, end);
        for (let row = 0; row < items; row++) own += first + row * size < end ? rows[row] : 0;
      }
      total[0].add(own);
      workgroupBarrier();
      if (localIndex > 1) return;

      // Thread 0 adds the high bits, which wrap. Thread 1 adds the low ones, which have room for their carries.
      const all = total[0].load() | 0;
      const part = (localIndex === 0 ? all & ~COUNT_MASK : (all & COUNT_MASK) << COUNT_BITS) | 1;
      const word = ((tally[localIndex].add(part >>> 0) | 0) + part) | 0;
      if ((word & COUNT_MASK) !== numWorkgroups.x) return;
      tally[localIndex].store(0);
      const other = tally[2].exchange(word >>> 0) | 0;
      if (other === 0) return;
      tally[2].store(0);
      const high = localIndex === 0 ? word : other;
      const low = localIndex === 0 ? other : word;
      output[0] = ((high & ~COUNT_MASK) + (low >>> COUNT_BITS)) >>> 0;
    },
  );
  return { kernel: sum, tile, most: 1 << (32 - 2 * COUNT_BITS) };
}
