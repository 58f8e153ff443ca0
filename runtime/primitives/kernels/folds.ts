// Reduce and scan with any operator. Both split the input into parts; a scan first reduces each part, so its results
// are grouped alike in every run, and it may write over its input.
import {
  array,
  globalId,
  kernel,
  localIndex,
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

/** `From` is what gives the elements. `span` is the number of them in a part. */
export interface Folds<T, From extends unknown[] = [input: readonly T[]]> {
  /** Gives each part's total. */
  readonly reduce: Kernel<[...From, count: readonly u32[], output: T[], span: i32, mode: i32]>;
  /** Scans each part on from its element of `starts`, which is empty if there is only one part. */
  readonly scan: Kernel<
    [...From, count: readonly u32[], starts: readonly T[], output: T[], span: i32, inclusive: boolean, mode: i32]
  >;
  /** The same, where the output is the input. */
  readonly scanInPlace?: Kernel<
    [count: readonly u32[], starts: readonly T[], data: T[], span: i32, inclusive: boolean, mode: i32]
  >;
  /** A part is a workgroup's, and spans a multiple of this. With 0 it is a thread's, and `scan` has a thread for each element. */
  readonly tile: number;
}

/** Gives the element at an index. */
type Read<T> = (index: i32) => T;

/** The bodies of the kernels, wherever their elements come from. `length` is the number in use. */
export interface Method<T> {
  readonly reduce: (read: Read<T>, length: i32, output: T[], span: i32, mode: i32) => void;
  readonly scan: (
    read: Read<T>,
    length: i32,
    starts: readonly T[],
    output: T[],
    span: i32,
    inclusive: boolean,
    mode: i32,
  ) => void;
  readonly tile: number;
  readonly options: { readonly workgroupSize?: number; readonly boundsChecks?: boolean };
}

/** Each thread writes only its own element, which is what WebGL2 does fastest. */
export function byThreads<T>({ identity, combine }: Monoid<T>): Method<T> {
  return {
    reduce: (read, length, output, span, mode) => {
      const first = globalId.x * span;
      const end = Math.min(first + span, length);
      let total = identity(mode);
      for (let i = first; i < end; i++) total = combine(total, read(i), mode);
      output[globalId.x] = total;
    },
    scan: (read, length, starts, output, span, inclusive, mode) => {
      if (globalId.x >= length) return;
      const part = Math.trunc(globalId.x / span);
      const end = inclusive ? globalId.x + 1 : globalId.x;
      let total = identity(mode);
      if (starts.length > 0) total = combine(total, starts[part], mode);
      for (let i = part * span; i < end; i++) total = combine(total, read(i), mode);
      output[globalId.x] = total;
    },
    tile: 0,
    options: {},
  };
}

/**
 * A workgroup reads a tile in coalesced rows, and passes it through shared memory so that each thread holds `items`
 * neighbours. An odd `items` keeps those reads on different banks.
 */
export function byTiles<T>(team: Team<T>, items: number): Method<T> {
  const { identity, combine, commutative } = team.monoid;
  const { size } = team;
  const tile = size * items;

  /** A whole tile has no test between its loads, so that all are in flight at once. */
  const loadRows = (read: Read<T>, base: i32, end: i32, mode: i32, take: (row: i32, value: T) => void): void => {
    const loaded = array<T>(items);
    const first = base + localIndex;
    if (base + tile <= end) for (let row = 0; row < items; row++) loaded[row] = read(first + row * size);
    else {
      for (let row = 0; row < items; row++) {
        loaded[row] = identity(mode);
        if (first + row * size < end) loaded[row] = read(first + row * size);
      }
    }
    for (let row = 0; row < items; row++) take(row, loaded[row]);
  };

  /** Leaves the tile in `staged`, and gives the total of this thread's neighbours. */
  const stage = (read: Read<T>, base: i32, end: i32, staged: T[], mode: i32): T => {
    loadRows(read, base, end, mode, (row, value) => {
      staged[row * size + localIndex] = value;
    });
    workgroupBarrier();
    let total = identity(mode);
    for (let k = 0; k < items; k++) total = combine(total, staged[localIndex * items + k], mode);
    return total;
  };

  return {
    reduce: (read, length, output, span, mode) => {
      const memory = shared<T>(team.memory);
      const first = workgroupId.x * span;
      const end = Math.min(first + span, length);
      let total = identity(mode);
      if (commutative) {
        for (let base = first; base < end; base += tile) {
          loadRows(read, base, end, mode, (_, value) => {
            total = combine(total, value, mode);
          });
        }
        total = combine(identity(mode), team.scan(memory, localIndex, total, mode).total, mode);
      } else {
        const staged = shared<T>(tile);
        for (let base = first; base < end; base += tile) {
          const own = stage(read, base, end, staged, mode);
          total = combine(total, team.scan(memory, localIndex, own, mode).total, mode);
        }
      }
      if (localIndex === 0) output[workgroupId.x] = total;
    },
    scan: (read, length, starts, output, span, inclusive, mode) => {
      const memory = shared<T>(team.memory);
      const staged = shared<T>(tile);
      // Backwards, since the cache still holds what `reduce` read last.
      const part = numWorkgroups.x - 1 - workgroupId.x;
      const end = Math.min((part + 1) * span, length);
      let carried = identity(mode);
      if (starts.length > 0) carried = combine(carried, starts[part], mode);

      for (let base = part * span; base < end; base += tile) {
        const { before, total } = team.scan(memory, localIndex, stage(read, base, end, staged, mode), mode);
        let running = combine(carried, before, mode);
        for (let k = 0; k < items; k++) {
          const next = combine(running, staged[localIndex * items + k], mode);
          staged[localIndex * items + k] = inclusive ? next : running;
          running = next;
        }
        carried = combine(carried, total, mode);
        workgroupBarrier();
        for (let row = 0; row < items; row++) {
          const place = row * size + localIndex;
          if (base + place < end) output[base + place] = staged[place];
        }
      }
    },
    tile,
    options: { workgroupSize: size, boundsChecks: false },
  };
}

/** The kernels for the elements of one buffer. */
export function foldsOf<T>({ reduce, scan, tile, options }: Method<T>): Folds<T> {
  return {
    reduce: kernel(options, (input: readonly T[], count: readonly u32[], output: T[], span: i32, mode: i32) => {
      reduce((i) => input[i], inUse(input.length, count), output, span, mode);
    }),
    scan: kernel(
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
        scan((i) => input[i], inUse(input.length, count), starts, output, span, inclusive, mode);
      },
    ),
    tile,
  };
}

/** With one more kernel. In a tile, each thread writes just the elements that it has read. */
export function inPlaceFoldsOf<T>(method: Method<T>): Folds<T> {
  return {
    ...foldsOf<T>(method),
    scanInPlace: kernel(
      method.options,
      (count: readonly u32[], starts: readonly T[], data: T[], span: i32, inclusive: boolean, mode: i32) => {
        method.scan((i) => data[i], inUse(data.length, count), starts, data, span, inclusive, mode);
      },
    ),
  };
}

export type MappedFolds<T, Inputs> = Folds<T, [inputs: Inputs, length: i32]>;

/** The kernels for what `map` makes of each index. It is the user's, so its reads are checked. */
export function mappedFoldsOf<T, Inputs>(
  { reduce, scan, tile, options }: Method<T>,
  map: (inputs: Inputs, index: i32) => T,
): MappedFolds<T, Inputs> {
  const checked = { ...options, boundsChecks: true };
  return {
    reduce: kernel(checked, (inputs: Inputs, length: i32, count: readonly u32[], output: T[], span: i32, mode: i32) => {
      reduce((i) => map(inputs, i), inUse(length, count), output, span, mode);
    }),
    scan: kernel(
      checked,
      (
        inputs: Inputs,
        length: i32,
        count: readonly u32[],
        starts: readonly T[],
        output: T[],
        span: i32,
        inclusive: boolean,
        mode: i32,
      ) => {
        scan((i) => map(inputs, i), inUse(length, count), starts, output, span, inclusive, mode);
      },
    ),
    tile,
  };
}
