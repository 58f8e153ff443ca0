// The threads of a workgroup scan one value each. Subgroups would save a barrier, but WGSL lets any be partly filled.
import { localIndex, workgroupBarrier, type i32 } from '../../lang/index.js';
import type { Monoid } from './monoid.js';

export interface Scanned<T> {
  /** Of the threads of lower rank. */
  before: T;
  total: T;
}

export interface Team<T> {
  readonly monoid: Monoid<T>;
  readonly size: number;
  /** The elements of shared memory that `scan` needs. */
  readonly memory: number;
  /** Numbers the threads from 0. */
  readonly rank: () => i32;
  /** Holds barriers. Another must come before the next call that uses this memory. */
  readonly scan: (memory: T[], rank: i32, value: T, mode: i32) => Scanned<T>;
  /** The same, but quicker: it gives only the total, and only to the first thread. */
  readonly total: (memory: T[], value: T, mode: i32) => T;
}

const ROW_BITS = 4;
const ROW = 1 << ROW_BITS;

/** A few threads scan a row of values each, and then the rows' totals. The others' subgroups have nothing to run. */
export function portableTeam<T>(monoid: Monoid<T>, size: number): Team<T> {
  const { identity, combine } = monoid;
  const rows = size / ROW;
  // Each row ends with its total, which also keeps the rows on different banks.
  const stride = ROW + 1;
  const starts = rows * stride;
  const scan = (memory: T[], rank: i32, value: T, mode: i32): Scanned<T> => {
    const row = rank >> ROW_BITS;
    memory[rank + row] = value;
    workgroupBarrier();
    if (rank < rows) {
      let running = identity(mode);
      for (let k = 0; k < ROW; k++) {
        const next = combine(running, memory[rank * stride + k], mode);
        memory[rank * stride + k] = running;
        running = next;
      }
      memory[rank * stride + ROW] = running;
    }
    workgroupBarrier();
    if (rank === 0) {
      let running = identity(mode);
      for (let k = 0; k < rows; k++) {
        memory[starts + k] = running;
        running = combine(running, memory[k * stride + ROW], mode);
      }
      memory[starts + rows] = running;
    }
    workgroupBarrier();
    return {
      before: combine(memory[starts + row], memory[rank + row], mode),
      total: combine(identity(mode), memory[starts + rows], mode),
    };
  };
  const total = (memory: T[], value: T, mode: i32): T => {
    const sumOf = (first: i32, count: number): T => {
      let sum = identity(mode);
      for (let k = 0; k < count; k++) sum = combine(sum, memory[first + k], mode);
      return sum;
    };
    memory[localIndex + (localIndex >> ROW_BITS)] = value;
    workgroupBarrier();
    if (localIndex < rows) memory[starts + localIndex] = sumOf(localIndex * stride, ROW);
    workgroupBarrier();
    return localIndex === 0 ? sumOf(starts, rows) : identity(mode);
  };
  return { monoid, size, total, memory: starts + rows + 1, rank: () => localIndex, scan };
}
