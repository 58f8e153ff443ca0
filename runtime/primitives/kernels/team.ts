// The two ways in which the threads of a workgroup scan one value each.
import {
  localIndex,
  shared,
  subgroupAdd,
  subgroupBroadcastFirst,
  subgroupExclusiveAdd,
  subgroupInvocationId,
  subgroupSize,
  workgroupBarrier,
  type Atomic,
  type i32,
} from '../../lang/index.js';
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
  /** Numbers the threads from 0. Call it once. */
  readonly rank: () => i32;
  /** Holds a barrier. Another must come before the next call that uses this memory. */
  readonly scan: (memory: T[], rank: i32, value: T, mode: i32) => Scanned<T>;
}

const ROW = 8;

/** Scans rows of threads, and then the rows' totals. */
export function portableTeam<T>(monoid: Monoid<T>, size: number): Team<T> {
  const { identity, combine } = monoid;
  const rows = size / ROW;
  const scan = (memory: T[], rank: i32, value: T, mode: i32): Scanned<T> => {
    const column = rank & (ROW - 1);
    const row = rank >> 3;
    memory[rank] = value;
    workgroupBarrier();
    let inRow = identity(mode);
    for (let k = 0; k < ROW - 1; k++) {
      if (k < column) inRow = combine(inRow, memory[row * ROW + k], mode);
    }
    if (column === ROW - 1) memory[size + row] = combine(inRow, value, mode);
    workgroupBarrier();
    let before = identity(mode);
    let total = identity(mode);
    for (let k = 0; k < rows; k++) {
      if (k === row) before = combine(total, inRow, mode);
      total = combine(total, memory[size + k], mode);
    }
    return { before, total };
  };
  return { monoid, size, memory: size + rows, rank: () => localIndex, scan };
}

const SMALLEST_SUBGROUP = 4;

/** Nothing promises which threads share a subgroup, so each subgroup draws a ticket for its place in the order. */
function rankBySubgroup(): i32 {
  const tickets = shared<Atomic<i32>>(1);
  let first = 0;
  if (subgroupInvocationId === 0) first = tickets[0].add(subgroupSize);
  return subgroupBroadcastFirst(first) + subgroupInvocationId;
}

/** For a monoid that adds. The size is a multiple of 128, so every subgroup is full. */
export function subgroupTeam<T extends number>(monoid: Monoid<T>, size: number): Team<T> {
  const { identity, combine } = monoid;
  const scan = (memory: T[], rank: i32, value: T, mode: i32): Scanned<T> => {
    const widthBits = 31 - Math.clz32(subgroupSize);
    const own = rank >> widthBits;
    const inSubgroup = subgroupExclusiveAdd(value) as T;
    if (subgroupInvocationId === subgroupSize - 1) memory[own] = combine(inSubgroup, value, mode);
    workgroupBarrier();
    let before = identity(mode);
    let total = identity(mode);
    for (let k = subgroupInvocationId; k < size >> widthBits; k += subgroupSize) {
      if (k < own) before = combine(before, memory[k], mode);
      total = combine(total, memory[k], mode);
    }
    return { before: combine(subgroupAdd(before) as T, inSubgroup, mode), total: subgroupAdd(total) as T };
  };
  return { monoid, size, memory: size / SMALLEST_SUBGROUP, rank: rankBySubgroup, scan };
}
