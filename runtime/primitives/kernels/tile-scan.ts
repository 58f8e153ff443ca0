// A workgroup scans a tile that it holds in registers. Memory is read and written in coalesced rows, and a thread sums
// neighbours, so the tile goes through shared memory both ways: a chunk at a time, which leaves room for more workgroups.
import { localIndex, workgroupBarrier, type i32 } from '../../lang/index.js';
import type { Coding, Monoid } from './monoid.js';
import { portableTeam, type Team } from './team.js';

/** Each of `size` threads has `items` neighbours in each chunk. Odd numbers keep the threads on different banks. */
export interface Tiling {
  readonly size: number;
  readonly chunks: number;
  readonly items: number;
}

/** Gives the element at an index. */
export type Read<T> = (index: i32) => T;

/** Shared memory, of `chunk`, `size * chunks` and `team.memory` elements. */
export interface TileMemory<T> {
  readonly staged: T[];
  readonly starts: T[];
  readonly team: T[];
}

export interface TileScan<T> {
  readonly team: Team<T>;
  readonly chunk: number;
  readonly tile: number;
  /** Fills `values` with this thread's `chunks * items` elements. Past the end they repeat the last, which affects only the tile's total. */
  readonly load: (values: T[], read: Read<T>, base: i32, end: i32) => void;
  /** Gives the tile's total, and prepares for `store`. */
  readonly scan: (memory: TileMemory<T>, values: T[], mode: i32) => T;
  /** `carried` is the total of all before the tile. Totals are encoded. */
  readonly store: (
    memory: TileMemory<T>,
    values: T[],
    carried: T,
    output: T[],
    base: i32,
    end: i32,
    inclusive: boolean,
    mode: i32,
  ) => void;
}

export function tileScan<T>(
  monoid: Monoid<T>,
  { encode, decode }: Coding<T>,
  { size, chunks, items }: Tiling,
): TileScan<T> {
  const { identity, combine } = monoid;
  const team = portableTeam<T>(monoid, size);
  const chunk = size * items;
  return {
    team,
    chunk,
    tile: chunk * chunks,
    load: (values, read, base, end) => {
      for (let c = 0; c < chunks; c++) {
        for (let k = 0; k < items; k++)
          values[c * items + k] = read(Math.min(base + localIndex + (c * chunk + k * size), end - 1));
      }
    },
    scan: ({ staged, starts, team: memory }, values, mode): T => {
      for (let c = 0; c < chunks; c++) {
        workgroupBarrier();
        for (let k = 0; k < items; k++) staged[k * size + localIndex] = values[c * items + k];
        workgroupBarrier();
        for (let k = 0; k < items; k++) values[c * items + k] = encode(staged[localIndex * items + k], mode);
        let sum = identity(mode);
        for (let k = 0; k < items; k++) sum = combine(sum, values[c * items + k], mode);
        starts[c * size + localIndex] = sum;
      }
      workgroupBarrier();
      let own = identity(mode);
      for (let c = 0; c < chunks; c++) own = combine(own, starts[localIndex * chunks + c], mode);
      const { before, total } = team.scan(memory, localIndex, own, mode);
      let running = combine(identity(mode), before, mode);
      for (let c = 0; c < chunks; c++) {
        const next = combine(running, starts[localIndex * chunks + c], mode);
        starts[localIndex * chunks + c] = running;
        running = next;
      }
      return total;
    },
    store: ({ staged, starts }, values, carried, output, base, end, inclusive, mode) => {
      for (let c = 0; c < chunks; c++) {
        if (c === 0 || base + c * chunk < end) {
          workgroupBarrier();
          let running = combine(carried, starts[c * size + localIndex], mode);
          for (let k = 0; k < items; k++) {
            const next = combine(running, values[c * items + k], mode);
            staged[localIndex * items + k] = decode(inclusive ? next : running, mode);
            running = next;
          }
          workgroupBarrier();
          for (let k = 0; k < items; k++) {
            const place = base + localIndex + (c * chunk + k * size);
            if (place < end) output[place] = staged[k * size + localIndex];
          }
        }
      }
    },
  };
}
