// Reduce and scan. Both split the input into parts; a scan first reduces each part, so no workgroup waits on another.
import {
  array,
  globalId,
  kernel,
  numWorkgroups,
  shared,
  workgroupBarrier,
  workgroupId,
  type i32,
  type Kernel,
  type u32,
} from '../../lang/index.js';
import { inUse } from './in-use.js';
import type { Monoid } from './monoid.js';
import type { Team } from './team.js';

/** `span` is the number of elements in a part. */
export interface Folds<T> {
  /** Gives each part's total. */
  readonly reduce: Kernel<[input: readonly T[], count: readonly u32[], output: T[], span: i32, mode: i32]>;
  /** Scans each part on from its element of `starts`, which is empty if there is only one part. */
  readonly scan: Kernel<
    [
      input: readonly T[],
      count: readonly u32[],
      starts: readonly T[],
      output: T[],
      span: i32,
      inclusive: boolean,
      mode: i32,
    ]
  >;
  /** A part is a workgroup's, and spans a multiple of this. With 0 it is a thread's, and `scan` has a thread for each element. */
  readonly tile: number;
}

/** Each thread writes only its own element, which is what WebGL2 does fastest. */
export function gatherFolds<T>({ identity, combine }: Monoid<T>): Folds<T> {
  return {
    reduce: kernel((input: readonly T[], count: readonly u32[], output: T[], span: i32, mode: i32) => {
      const first = globalId.x * span;
      const end = Math.min(first + span, inUse(input.length, count));
      let total = identity(mode);
      for (let i = first; i < end; i++) total = combine(total, input[i], mode);
      output[globalId.x] = total;
    }),
    scan: kernel(
      (
        input: readonly T[],
        count: readonly u32[],
        starts: readonly T[],
        output: T[],
        span: i32,
        inclusive: boolean,
        mode: i32,
      ) => {
        if (globalId.x >= inUse(input.length, count)) return;
        const part = Math.trunc(globalId.x / span);
        const end = inclusive ? globalId.x + 1 : globalId.x;
        let total = identity(mode);
        if (starts.length > 0) total = combine(total, starts[part], mode);
        for (let i = part * span; i < end; i++) total = combine(total, input[i], mode);
        output[globalId.x] = total;
      },
    ),
    tile: 0,
  };
}

/**
 * A workgroup reads a tile in coalesced rows, and passes it through shared memory so that each thread holds `items`
 * neighbours. An odd `items` keeps those reads on different banks.
 */
export function tileFolds<T>(team: Team<T>, items: number): Folds<T> {
  const { identity, combine, commutative } = team.monoid;
  const { size } = team;
  const tile = size * items;
  const options = { workgroupSize: size, boundsChecks: false };

  /** Every load is unconditional, so that all are in flight at once. */
  const loadRows = (input: readonly T[], first: i32, end: i32, mode: i32, take: (row: i32, value: T) => void): void => {
    const loaded = array<T>(items);
    for (let row = 0; row < items; row++) loaded[row] = input[Math.min(first + row * size, end - 1)];
    for (let row = 0; row < items; row++) {
      if (first + row * size >= end) loaded[row] = identity(mode);
      take(row, loaded[row]);
    }
  };

  /** Leaves the tile in `staged`, and gives the total of this thread's neighbours. */
  const stage = (input: readonly T[], base: i32, end: i32, rank: i32, staged: T[], mode: i32): T => {
    loadRows(input, base + rank, end, mode, (row, value) => {
      staged[row * size + rank] = value;
    });
    workgroupBarrier();
    let total = identity(mode);
    for (let k = 0; k < items; k++) total = combine(total, staged[rank * items + k], mode);
    return total;
  };

  const reduce = kernel(options, (input: readonly T[], count: readonly u32[], output: T[], span: i32, mode: i32) => {
    const memory = shared<T>(team.memory);
    const rank = team.rank();
    const first = workgroupId.x * span;
    const end = Math.min(first + span, inUse(input.length, count));
    let total = identity(mode);
    if (commutative) {
      for (let base = first; base < end; base += tile) {
        loadRows(input, base + rank, end, mode, (_, value) => {
          total = combine(total, value, mode);
        });
      }
      total = combine(identity(mode), team.scan(memory, rank, total, mode).total, mode);
    } else {
      const staged = shared<T>(tile);
      for (let base = first; base < end; base += tile) {
        const own = stage(input, base, end, rank, staged, mode);
        total = combine(total, team.scan(memory, rank, own, mode).total, mode);
      }
    }
    if (rank === 0) output[workgroupId.x] = total;
  });

  const scan = kernel(
    options,
    (
      input: readonly T[],
      count: readonly u32[],
      starts: readonly T[],
      output: T[],
      span: i32,
      inclusive: boolean,
      mode: i32,
    ) => {
      const memory = shared<T>(team.memory);
      const staged = shared<T>(tile);
      const rank = team.rank();
      // Backwards, since the cache still holds what `reduce` read last.
      const part = numWorkgroups.x - 1 - workgroupId.x;
      const end = Math.min((part + 1) * span, inUse(input.length, count));
      let carried = identity(mode);
      if (starts.length > 0) carried = combine(carried, starts[part], mode);

      for (let base = part * span; base < end; base += tile) {
        const { before, total } = team.scan(memory, rank, stage(input, base, end, rank, staged, mode), mode);
        let running = combine(carried, before, mode);
        for (let k = 0; k < items; k++) {
          const next = combine(running, staged[rank * items + k], mode);
          staged[rank * items + k] = inclusive ? next : running;
          running = next;
        }
        carried = combine(carried, total, mode);
        workgroupBarrier();
        for (let row = 0; row < items; row++) {
          const place = row * size + rank;
          if (base + place < end) output[base + place] = staged[place];
        }
      }
    },
  );

  return { reduce, scan, tile };
}
