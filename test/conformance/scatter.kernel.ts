// Writes at any index, any number of times, and atomics whose result is unused.
import {
  globalId,
  kernel,
  struct,
  threadCount,
  vec3f,
  type Atomic,
  type f32,
  type FixedArray,
  type i32,
  type u32,
} from 'typekernel';

export const laterWriteWins = kernel((out: i32[], seen: i32[]) => {
  const at = 2 * globalId.x;
  out[at] = 1;
  out[at + 1] = out[at] + 1;
  if (globalId.x > 0) out[at] = out[at + 1] + 1;
  seen[globalId.x] = 10 * out[at] + out[at + 1];
});

export const runningSums = kernel((length: i32, data: i32[]) => {
  const start = globalId.x * length;
  for (let k = 1; k < length; k++) data[start + k] += data[start + k - 1];
});

export const gridStride = kernel((out: i32[]) => {
  for (let i = globalId.x; i < out.length; i += threadCount.x) out[i] = i * i;
});

export const expandRuns = kernel((starts: readonly i32[], out: i32[], written: i32[]) => {
  const run = globalId.x;
  if (run === 1) return;
  let count = 0;
  for (let at = starts[run]; at < starts[run + 1]; at++) {
    if (at % 5 === 4) continue;
    out[at] = run + 1;
    if (++count === 6) break;
  }
  written[run] = count;
});

export const insertionSort = kernel((length: i32, data: i32[]) => {
  const start = globalId.x * length;
  for (let k = start + 1; k < start + length; k++) {
    const held = data[k];
    let at = k;
    while (at > start && data[at - 1] > held) {
      data[at] = data[at - 1];
      at--;
    }
    data[at] = held;
  }
});

export const marksFirstMatch = kernel((keys: readonly i32[], table: readonly i32[], marks: i32[]) => {
  for (let slot = 0; slot < table.length; slot++) {
    if (table[slot] !== keys[globalId.x]) continue;
    marks[slot] = globalId.x + 1;
    break;
  }
});

export const breaksOnlyInner = kernel((out: i32[]) => {
  for (let row = 0; row < globalId.x + 2; row++) {
    for (let k = 0; k < 9; k++) {
      if (k === row) {
        out[4 * globalId.x + row] = k + 1;
        break;
      }
    }
  }
});

export interface Cell {
  at: vec3f;
  marks: FixedArray<i32, 3>;
  alive: boolean;
}
export const Cell = struct<Cell>();

export const fieldsElsewhere = kernel((to: readonly i32[], cells: Cell[], seen: f32[]) => {
  const i = globalId.x;
  const cell = cells[to[i]];
  cell.at = vec3f(i, 2, 3);
  cell.marks[i] = 7;
  cell.alive = true;
  seen[i] = cell.at.z + 10 * cell.marks[1] + 1000 * cell.marks[2];
});

export const unsignedAtomics = kernel((values: readonly u32[], out: Atomic<u32>[]) => {
  const value = values[globalId.x];
  const at = 7 * (globalId.x % 3);
  out[at].add(value);
  out[at + 1].sub(value);
  out[at + 2].min(value);
  out[at + 3].max(value);
  out[at + 4].and(value | 0x7ffffffe);
  out[at + 5].or(value & 0x80010401);
  out[at + 6].xor(value);
});

export const signedAtomics = kernel((values: readonly i32[], out: Atomic<i32>[]) => {
  const value = values[globalId.x];
  const at = 3 * (globalId.x % 3);
  out[at].add(value);
  out[at + 1].min(value);
  out[at + 2].max(value);
});

export interface Tally {
  sum: Atomic<f32>;
  low: Atomic<f32>;
  high: Atomic<f32>;
  bits: u32;
}
export const Tally = struct<Tally>();

export const floatAtomics = kernel((values: readonly f32[], tallies: Tally[]) => {
  const value = values[globalId.x];
  const tally = tallies[globalId.x % 2];
  tally.sum.add(value);
  tally.low.min(value);
  tally.high.max(value);
});

export const seesOwnAtomics = kernel((counters: Atomic<i32>[], seen: i32[]) => {
  const counter = counters[globalId.x];
  counter.add(10);
  counter.max(5);
  const first = counter.load();
  counter.store(3);
  counter.sub(4);
  seen[globalId.x] = 100 * first + counter.load();
});

export const atomicsInLoop = kernel((values: readonly u32[], bins: Atomic<u32>[]) => {
  for (let i = globalId.x; i < values.length; i += threadCount.x) bins[values[i] % 5].add(1);
});
