// Reduce and scan with any operator. Both split the input into parts; a scan first reduces each part, so its results
// are grouped alike in every run, and it may write over its input.
import {
  array,
  copy,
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
import { noCoding, type Coding, type Monoid } from './monoid.js';
import { oneRun, type Bits, type OneRun } from './one-run.js';
import { portableTeam } from './team.js';
import { tileScan, type Read, type Tiling } from './tile-scan.js';

/** `From` is what gives the elements. `span` is the number of them in a part. */
export interface Folds<T, From extends unknown[] = [input: readonly T[]]> {
  /** Gives each part's total. */
  readonly reduce: Kernel<[...From, count: readonly u32[], output: T[], span: i32, mode: i32]>;
  /**
   * Scans each part on from its element of `starts`, which is empty if there is only one part. If `takesTotals`, it
   * may instead have the totals of all the parts but the last.
   */
  readonly scan: Kernel<
    [...From, count: readonly u32[], starts: readonly T[], output: T[], span: i32, inclusive: boolean, mode: i32]
  >;
  readonly takesTotals?: boolean;
  /** A part is a workgroup's, and spans a multiple of this. With 0 it is a thread's, and `scan` has a thread for each element. */
  readonly tile: number;
  /** What `reduce` takes at a time, if that is more. */
  readonly reduceTile?: number;
}

type Scan<T> = (
  read: Read<T>,
  length: i32,
  starts: readonly T[],
  output: T[],
  span: i32,
  inclusive: boolean,
  mode: i32,
  isInPlace: boolean,
) => void;

/** The bodies of the kernels, wherever their elements come from. `length` is the number in use. */
export interface Method<T> {
  readonly reduce: (read: Read<T>, length: i32, output: T[], span: i32, mode: i32) => void;
  readonly scan: Scan<T>;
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

/** A workgroup takes its part a tile at a time. */
function scanByTiles<T>(monoid: Monoid<T>, coding: Coding<T>, tiling: Tiling): Scan<T> {
  const { identity, combine, commutative } = monoid;
  const { size, chunks, items } = tiling;
  const scanner = tileScan<T>(monoid, coding, tiling);
  const { team } = scanner;
  return (read, length, starts, output, span, inclusive, mode, isInPlace) => {
    const memory = { staged: shared<T>(scanner.chunk), starts: shared<T>(size * chunks), team: shared<T>(team.memory) };
    // Backwards, since the cache still holds what was reduced last.
    const part = numWorkgroups.x - 1 - workgroupId.x;
    const end = Math.min((part + 1) * span, length);
    let carried = identity(mode);
    if (starts.length === numWorkgroups.x) carried = combine(carried, coding.encode(starts[part], mode), mode);

    for (let base = part * span; base < end; base += scanner.tile) {
      const values = array<T>(chunks * items);
      if (isInPlace) scanner.load(values, (i) => output[i], base, end);
      else scanner.load(values, read, base, end);
      if (starts.length < numWorkgroups.x && part > 0 && base === part * span) {
        const each = commutative ? 1 : Math.trunc((part + size - 1) / size);
        const last = commutative ? part : Math.min((localIndex + 1) * each, part);
        for (let k = localIndex * each; k < last; k += commutative ? size : 1)
          carried = combine(carried, coding.encode(starts[k], mode), mode);
        const before = team.total(memory.team, carried, mode);
        if (localIndex === 0) memory.starts[0] = before;
        workgroupBarrier();
        carried = copy(memory.starts[0]);
      }
      const total = scanner.scan(memory, values, mode);
      if (isInPlace) storageBarrier();
      scanner.store(memory, values, carried, output, base, end, inclusive, mode);
      carried = combine(carried, total, mode);
    }
  };
}

/** A thread of a reduction reads `neighbours` elements, which the cache serves, in each of `rows`. */
export function byTiles<T>(monoid: Monoid<T>, tiling: Tiling, rows = 5, neighbours = 5): Method<T> {
  const { identity, combine } = monoid;
  const { size } = tiling;
  const team = portableTeam<T>(monoid, size);
  const tile = size * rows * neighbours;

  /** Stages the total of this thread's neighbours in each row. No load is behind a test, so all are in flight at once. */
  const stageRows = (staged: T[], read: Read<T>, base: i32, end: i32, mode: i32, isWhole: boolean): void => {
    const totals = array<T>(rows);
    for (let row = 0; row < rows; row++) {
      for (let k = 0; k < neighbours; k++) {
        const index = base + localIndex * neighbours + (row * size * neighbours + k);
        const value = read(isWhole ? index : Math.min(index, end - 1));
        const kept: T = isWhole || index < end ? value : identity(mode);
        totals[row] = k === 0 ? kept : combine(totals[row], kept, mode);
      }
    }
    for (let row = 0; row < rows; row++) staged[row * size + localIndex] = totals[row];
  };

  return {
    reduce: (read, length, output, span, mode) => {
      const memory = shared<T>(team.memory);
      const staged = shared<T>(size * rows);
      const first = workgroupId.x * span;
      const end = Math.min(first + span, length);
      let total = identity(mode);
      for (let base = first; base < end; base += tile) {
        const isShort = end - base <= size;
        if (base + tile <= end) stageRows(staged, read, base, end, mode, true);
        else if (!isShort) stageRows(staged, read, base, end, mode, false);
        workgroupBarrier();
        let own = identity(mode);
        if (!isShort) for (let k = 0; k < rows; k++) own = combine(own, staged[localIndex * rows + k], mode);
        else if (base + localIndex < end) own = combine(own, read(base + localIndex), mode);
        total = combine(total, team.total(memory, own, mode), mode);
      }
      if (localIndex === 0) output[workgroupId.x] = total;
    },
    scan: scanByTiles<T>(monoid, noCoding<T>(), tiling),
    tile: size * tiling.chunks * tiling.items,
    reduceTile: tile,
    options: { workgroupSize: size, boundsChecks: false },
  };
}

/** With `mayBeInPlace`, an empty input stands for the output. */
function scanOf<T>(scan: Scan<T>, options: Method<T>['options'], mayBeInPlace: boolean): Folds<T>['scan'] {
  return kernel(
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
      const isInPlace = mayBeInPlace && input.length === 0;
      const length = inUse(isInPlace ? output.length : input.length, count);
      scan((i) => input[i], length, starts, output, span, inclusive, mode, isInPlace);
    },
  );
}

/** The kernels for the elements of one buffer. */
export function foldsOf<T>({ reduce, scan, tile, reduceTile, options }: Method<T>): Folds<T> {
  return {
    reduce: kernel(options, (input: readonly T[], count: readonly u32[], output: T[], span: i32, mode: i32) => {
      reduce((i) => input[i], inUse(input.length, count), output, span, mode);
    }),
    scan: scanOf<T>(scan, options, false),
    takesTotals: tile > 0,
    tile,
    reduceTile,
  };
}

/** For 32-bit numbers with a named operator. Their scan takes an empty input to mean that it is in place. */
export interface WordFolds<T> extends Omit<Folds<T>, 'reduce'> {
  readonly oneRun: OneRun<T>;
}

/** A thread of the reduction has `rows` loads in flight. */
export function wordFolds<T>(
  monoid: Monoid<T>,
  coding: Coding<T>,
  bits: Bits<T>,
  tiling: Tiling,
  rows: number,
): WordFolds<T> {
  const { size, chunks, items } = tiling;
  return {
    oneRun: oneRun<T>(monoid, coding, bits, size, rows),
    scan: scanOf<T>(scanByTiles<T>(monoid, coding, tiling), { workgroupSize: size, boundsChecks: false }, true),
    takesTotals: true,
    tile: size * chunks * items,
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
        scan((i) => map(inputs, i), inUse(length, count), starts, output, span, inclusive, mode, false);
      },
    ),
    takesTotals: tile > 0,
    tile,
    reduceTile,
  };
}
