// Reduce and scan with any operator. Both split the input into parts; a scan first reduces each part, so its results
// are grouped alike in every run, and it may write over its input.
import {
  array,
  globalId,
  kernel,
  localIndex,
  numWorkgroups,
  shared,
  storageBarrier,
  workgroupBarrier,
  workgroupId,
  type i32,
  type Kernel,
  type u32,
} from '../../lang/index.js';
import { inUse } from './in-use.js';
import type { Monoid } from './monoid.js';
import { tileScan, type Read, type Tiling } from './tile-scan.js';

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
  /** What `reduce` takes at a time, if that is more. */
  readonly reduceTile?: number;
}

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
    isInPlace?: boolean,
  ) => void;
  readonly tile: number;
  readonly reduceTile: number;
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
    reduceTile: 0,
    options: {},
  };
}

/** Where the order matters, a thread of a reduction reads this many neighbours, which the cache serves. */
const NEIGHBOURS = 5;
/** It does so in this many rows, whose totals go through shared memory. */
const ORDERED_ROWS = 5;

/** A workgroup takes its part a tile at a time. */
export function byTiles<T>(monoid: Monoid<T>, tiling: Tiling): Method<T> {
  const { identity, combine, commutative } = monoid;
  const { size, items } = tiling;
  const scanner = tileScan<T>(monoid, tiling);
  const { team } = scanner;
  const [rows, neighbours] = commutative ? [tiling.chunks * items, 1] : [ORDERED_ROWS, NEIGHBOURS];
  const tile = size * rows * neighbours;

  /** The total of this thread's neighbours in each row. No load is behind a test, so all are in flight at once. */
  const loadRows = (read: Read<T>, base: i32, end: i32, mode: i32, isWhole: boolean): T[] => {
    const totals = array<T>(rows);
    for (let row = 0; row < rows; row++) {
      for (let k = 0; k < neighbours; k++) {
        const index = base + localIndex * neighbours + (row * size * neighbours + k);
        const value = read(isWhole ? index : Math.min(index, end - 1));
        const kept: T = isWhole || index < end ? value : identity(mode);
        totals[row] = k === 0 ? kept : combine(totals[row], kept, mode);
      }
    }
    return totals;
  };

  return {
    reduce: (read, length, output, span, mode) => {
      const memory = shared<T>(team.memory);
      const staged = shared<T>(commutative ? 1 : size * rows);
      const first = workgroupId.x * span;
      const end = Math.min(first + span, length);
      let total = identity(mode);
      const take = (totals: T[]): void => {
        for (let row = 0; row < rows; row++) {
          if (commutative) total = combine(total, totals[row], mode);
          else staged[row * size + localIndex] = totals[row];
        }
      };
      for (let base = first; base < end; base += tile) {
        if (base + tile <= end) take(loadRows(read, base, end, mode, true));
        else take(loadRows(read, base, end, mode, false));
        if (commutative) continue;
        workgroupBarrier();
        let own = identity(mode);
        for (let k = 0; k < rows; k++) own = combine(own, staged[localIndex * rows + k], mode);
        total = combine(total, team.total(memory, own, mode), mode);
      }
      if (commutative) total = team.total(memory, total, mode);
      if (localIndex === 0) output[workgroupId.x] = total;
    },
    scan: (read, length, starts, output, span, inclusive, mode, isInPlace = false) => {
      const memory = {
        staged: shared<T>(scanner.chunk),
        starts: shared<T>(size * tiling.chunks),
        team: shared<T>(team.memory),
      };
      // Backwards, since the cache still holds what `reduce` read last.
      const part = numWorkgroups.x - 1 - workgroupId.x;
      const end = Math.min((part + 1) * span, length);
      let carried = identity(mode);
      if (starts.length > 0) carried = combine(carried, starts[part], mode);

      for (let base = part * span; base < end; base += scanner.tile) {
        const values = scanner.load(read, base, end);
        const total = scanner.scan(memory, values, mode);
        if (isInPlace) storageBarrier();
        scanner.store(memory, values, carried, output, base, end, inclusive, mode);
        carried = combine(carried, total, mode);
      }
    },
    tile: scanner.tile,
    reduceTile: tile,
    options: { workgroupSize: size, boundsChecks: false },
  };
}

/** The kernels for the elements of one buffer. */
export function foldsOf<T>({ reduce, scan, tile, reduceTile, options }: Method<T>): Folds<T> {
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
    reduceTile,
  };
}

/** With one more kernel, for a method by tiles. */
export function inPlaceFoldsOf<T>(method: Method<T>): Folds<T> {
  return {
    ...foldsOf<T>(method),
    scanInPlace: kernel(
      method.options,
      (count: readonly u32[], starts: readonly T[], data: T[], span: i32, inclusive: boolean, mode: i32) => {
        method.scan((i) => data[i], inUse(data.length, count), starts, data, span, inclusive, mode, true);
      },
    ),
  };
}

export type MappedFolds<T, Inputs> = Folds<T, [inputs: Inputs, length: i32]>;

/** The kernels for what `map` makes of each index. It is the user's, so its reads are checked. */
export function mappedFoldsOf<T, Inputs>(
  { reduce, scan, tile, reduceTile, options }: Method<T>,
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
    reduceTile,
  };
}
