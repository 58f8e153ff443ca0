// Reduce and scan of segments. A tree holds the totals of each 8 elements, each 64 and so on, whatever the segments are.
// So one thread combines any stretch from a few dozen nodes, in order, and as accurately as a pairwise sum.
import {
  globalId,
  kernel,
  localIndex,
  shared,
  workgroupBarrier,
  workgroupId,
  type Atomic,
  type Const,
  type i32,
  type Kernel,
  type u32,
} from '../../lang/index.js';
import { inUse } from './in-use.js';
import type { Monoid } from './monoid.js';
import { firstWhere } from './search.js';
import { portableTeam } from './team.js';

export const BRANCH_BITS = 3;
const BRANCHES = 1 << BRANCH_BITS;

export interface SegmentScan<T> {
  /** `firsts` has, for each part and one more, the first offset past its start. `carries` has what goes into each part. */
  readonly scan: Kernel<
    [
      mode: Const<i32>,
      input: readonly T[],
      count: readonly u32[],
      offsets: readonly u32[],
      firsts: readonly u32[],
      carries: readonly T[],
      output: T[],
      inclusive: boolean,
    ]
  >;
  /** The elements in a part, and the threads that it takes. */
  readonly span: number;
  readonly threadsEach: number;
}

export interface SegmentFolds<T> {
  /** Adds a level at `to`, from the input, or if that is empty from the level at `from`. */
  readonly grow: Kernel<[mode: Const<i32>, input: readonly T[], tree: T[], from: i32, to: i32]>;
  /** Combines each stretch from its begin to its end. `stretches` is a count for those, as `count` is for the input. */
  readonly reduce: Kernel<
    [
      mode: Const<i32>,
      input: readonly T[],
      count: readonly u32[],
      tree: readonly T[],
      begins: readonly u32[],
      ends: readonly u32[],
      stretches: readonly u32[],
      output: T[],
    ]
  >;
  readonly threads: SegmentScan<T>;
  readonly workgroups?: SegmentScan<T>;
}

const OPTIONS = { workgroupSize: 128, boundsChecks: false };

/** Each thread writes only its own element. */
export function segmentFolds<T>({ identity, combine }: Monoid<T>): SegmentFolds<T> {
  const grow = kernel(OPTIONS, (mode: Const<i32>, input: readonly T[], tree: T[], from: i32, to: i32) => {
    const totalOf = (nodes: readonly T[], first: i32): T => {
      let total = identity(mode);
      for (let k = 0; k < BRANCHES; k++) total = combine(total, nodes[first + k], mode);
      return total;
    };
    const first = globalId.x * BRANCHES;
    tree[to + globalId.x] = input.length > 0 ? totalOf(input, first) : totalOf(tree, from + first);
  });

  const reduce = kernel(
    OPTIONS,
    (
      mode: Const<i32>,
      input: readonly T[],
      count: readonly u32[],
      tree: readonly T[],
      begins: readonly u32[],
      ends: readonly u32[],
      stretches: readonly u32[],
      output: T[],
    ) => {
      if (globalId.x >= inUse(output.length, stretches)) return;
      let end = Math.min(ends[globalId.x], inUse(input.length, count) >>> 0) | 0;
      let begin = Math.min(begins[globalId.x], end >>> 0) | 0;
      let [left, right] = [identity(mode), identity(mode)];
      /** Takes what no node of the next level covers. */
      const takeEdges = (nodes: readonly T[], origin: i32, isTop: boolean): void => {
        const low = isTop || end - begin < 2 * BRANCHES ? end : (begin + BRANCHES - 1) & -BRANCHES;
        const high = Math.max(low, end & -BRANCHES);
        for (; begin < low; begin++) left = combine(left, nodes[origin + begin], mode);
        for (; end > high; end--) right = combine(nodes[origin + end - 1], right, mode);
        [begin, end] = [begin >> BRANCH_BITS, end >> BRANCH_BITS];
      };
      takeEdges(input, 0, tree.length === 0);
      for (let origin = 0, size = input.length >> BRANCH_BITS; begin < end; origin += size, size >>= BRANCH_BITS)
        takeEdges(tree, origin, origin + size === tree.length);
      output[globalId.x] = combine(left, right, mode);
    },
  );

  const scan = kernel(
    OPTIONS,
    (
      mode: Const<i32>,
      input: readonly T[],
      count: readonly u32[],
      offsets: readonly u32[],
      firsts: readonly u32[],
      carries: readonly T[],
      output: T[],
      inclusive: boolean,
    ) => {
      const own = globalId.x;
      if (own >= inUse(input.length, count)) return;
      const part = own >> BRANCH_BITS;
      const first = firsts[part] | 0;
      const next = firstWhere(first, firsts[part + 1] | 0, (k) => offsets[k] > own);
      let [begin, total] = [part << BRANCH_BITS, identity(mode)];
      if (next > first) begin = Math.max(begin, offsets[next - 1] | 0);
      else total = combine(total, carries[part], mode);
      for (let i = begin; i < (inclusive ? own + 1 : own); i++) total = combine(total, input[i], mode);
      output[own] = total;
    },
  );
  return { grow, reduce, threads: { scan, span: BRANCHES, threadsEach: BRANCHES } };
}

/** The total of some elements, from the last start of a segment among them. */
interface Tail<T> {
  total: T;
  starts: u32;
}

/** Each thread holds `items` neighbours of a tile. An odd number keeps them on different banks. */
export function segmentTiles<T>({ identity, combine }: Monoid<T>, items: number): SegmentScan<T> {
  const size = OPTIONS.workgroupSize;
  const span = size * items;
  const team = portableTeam<Tail<T>>(
    {
      identity: (mode) => ({ total: identity(mode), starts: 0 }),
      combine: (a, b, mode) => ({
        total: b.starts ? b.total : combine(a.total, b.total, mode),
        starts: a.starts | b.starts,
      }),
      commutative: false,
    },
    size,
  );
  const scan = kernel(
    OPTIONS,
    (
      mode: Const<i32>,
      input: readonly T[],
      count: readonly u32[],
      offsets: readonly u32[],
      firsts: readonly u32[],
      carries: readonly T[],
      output: T[],
      inclusive: boolean,
    ) => {
      const [memory, staged, masks] = [shared<Tail<T>>(team.memory), shared<T>(span), shared<Atomic<u32>>(size)];
      const base = workgroupId.x * span;
      for (let row = 0; row < items; row++)
        staged[row * size + localIndex] = input[Math.min(base + row * size + localIndex, input.length - 1)];
      const last = firsts[workgroupId.x + 1] | 0;
      for (let k = (firsts[workgroupId.x] | 0) + localIndex; k < last; k += size) {
        const place = (offsets[k] - base) >>> 0;
        if (place < span) masks[Math.trunc(place / items)].or(1 << (place % items));
      }
      workgroupBarrier();

      const starts = masks[localIndex].load();
      let running = identity(mode);
      const walk = (visit: (place: i32, before: T, after: T) => void): void => {
        for (let k = 0; k < items; k++) {
          if ((starts >> k) & 1) running = identity(mode);
          const next = combine(running, staged[localIndex * items + k], mode);
          visit(localIndex * items + k, running, next);
          running = next;
        }
      };
      walk(() => {});
      const { before } = team.scan(memory, localIndex, { total: running, starts }, mode);
      running = combine(before.starts ? identity(mode) : carries[workgroupId.x], before.total, mode);
      walk((place, before, after) => {
        staged[place] = inclusive ? after : before;
      });
      workgroupBarrier();

      const end = inUse(input.length, count) - base;
      for (let row = 0; row < items; row++) {
        const place = row * size + localIndex;
        if (place < end) output[base + place] = staged[place];
      }
    },
  );
  return { scan, span, threadsEach: size };
}
