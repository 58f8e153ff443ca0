// Atomics whose results are used. Those whose results are not are in scatter.kernel.ts.
import {
  globalId,
  kernel,
  localIndex,
  shared,
  u32,
  workgroupBarrier,
  workgroupId,
  type Atomic,
  type f32,
  type i32,
} from 'typekernel';

/** Each thread has a cell to itself, so every result is known. The last is the cell's final value. */
function everyOperation<T extends i32 | u32>(cell: Atomic<T>, x: T, results: T[], first: i32): void {
  const seen = [
    cell.load(),
    cell.add(x),
    cell.sub(7 as T),
    cell.max(x),
    cell.xor(0x5a5a as T),
    cell.min(x),
    cell.or(0x1100 as T),
    cell.and(0x7ffffff3 as T),
    cell.exchange(x),
    cell.compareExchange(1234 as T, 5 as T),
    cell.compareExchange(x, 6 as T),
    cell.load(),
  ];
  for (let k = 0; k < seen.length; k++) results[first * seen.length + k] = seen[k];
}

const inBuffer = <T extends i32 | u32>() =>
  kernel((cells: Atomic<T>[], operands: readonly T[], results: T[]) => {
    everyOperation(cells[globalId.x], operands[globalId.x], results, globalId.x);
  });
export const signedInBuffer = inBuffer<i32>();
export const unsignedInBuffer = inBuffer<u32>();

interface Slot {
  tag: f32;
  count: Atomic<i32>;
}

export const inSharedStructs = kernel(
  { workgroupSize: 4 },
  (cells: readonly i32[], operands: readonly i32[], results: i32[]) => {
    const slots = shared<Slot>(4);
    slots[3 - localIndex].count.store(cells[globalId.x - 2 * localIndex + 3]);
    workgroupBarrier();
    everyOperation(slots[localIndex].count, operands[globalId.x], results, globalId.x);
  },
);

export const floatResults = kernel((cells: Atomic<f32>[], results: f32[]) => {
  const cell = cells[globalId.x];
  const seen = [cell.add(1.5), cell.max(-2), cell.sub(0.25), cell.min(3), cell.exchange(-8), cell.load()];
  for (let k = 0; k < seen.length; k++) results[globalId.x * seen.length + k] = seen[k];
});

/** Every ticket is drawn exactly once, in whatever order. */
export const tickets = kernel({ workgroupSize: 32 }, (next: Atomic<u32>[], drawn: u32[], drawnInGroup: u32[]) => {
  const inGroup = shared<Atomic<i32>>(1);
  drawn[next[0].add(1)] += 1;
  drawnInGroup[32 * workgroupId.x + inGroup[0].add(1)] += 1;
});

export const exchangeLoop = kernel((product: Atomic<u32>[]) => {
  let expected = product[0].load();
  for (;;) {
    const found = product[0].compareExchange(expected, Math.imul(expected, 2 * globalId.x + 1));
    if (found === expected) break;
    expected = found;
  }
});

export const sharedFloats = kernel({ workgroupSize: 16 }, (values: readonly f32[], out: f32[]) => {
  const cells = shared<Atomic<f32>>(3);
  cells[0].add(values[globalId.x]);
  cells[1].min(values[globalId.x]);
  cells[2].max(values[globalId.x]);
  workgroupBarrier();
  if (localIndex < 3) out[3 * workgroupId.x + localIndex] = cells[localIndex].load();
});

export const resultOutOfRange = kernel((cells: Atomic<i32>[], results: i32[]) => {
  results[globalId.x] = cells[globalId.x - 1].add(10);
});

function append(list: u32[], count: Atomic<u32>, item: u32): u32 {
  const at = count.add(1);
  list[at] = item;
  return at;
}

/** Each item must come out of the list at the place that its thread was given. */
export const appendsInLoops = kernel((counts: Atomic<u32>[], list: u32[], found: Atomic<u32>[]) => {
  const { x } = globalId;
  if (x % 7 === 3) return;
  for (let k = 0; k < x % 4; k++) {
    if ((x + k) % 3 === 0) continue;
    const at = k === 1 ? 50 + counts[1].sub(1) : append(list, counts[0], 100 * x + k);
    found[at].add(k === 1 || list[at] === 100 * x + k ? 1 : 1000);
  }
});

/** Few iterations draw a ticket, and all of them change the state. */
export const rareTickets = kernel((side: i32, counters: Atomic<i32>[], out: i32[]) => {
  let state = globalId.x;
  let drawn = 0;
  rows: for (let row = 0; row < side; row++) {
    let column = 0;
    do {
      state = (state * 37 + row) % 1009;
      if (state % 41 === 1) continue rows;
      if (state % 67 === 0) drawn += state * counters[globalId.x].add(1);
      else if (state === 500) break rows;
    } while (++column < side);
  }
  out[globalId.x] = 1009 * drawn + state;
});

const EMPTY = -1;

/** Open addressing. Which slot a key gets depends on the order, so each key's count is noted by its value. */
export const hashInserts = kernel(
  (keys: readonly i32[], table: Atomic<i32>[], counts: Atomic<u32>[], most: Atomic<u32>[], inserted: Atomic<u32>[]) => {
    const key = keys[globalId.x];
    let slot = key % 5;
    while (true) {
      const found = table[slot].compareExchange(EMPTY, key);
      if (found === EMPTY) inserted[key].add(1);
      if (found === EMPTY || found === key) break;
      slot = (slot + 1) % table.length;
    }
    most[key].max(counts[slot].add(1) + 1);
  },
);

/** Counts the threads that find a cell changed by their update, which does not depend on the order. */
export const contended = kernel((cells: Atomic<u32>[], sums: Atomic<f32>[], seen: Atomic<u32>[]) => {
  const { x } = globalId;
  const bit = 1 << (x % 32);
  if (cells[0].exchange(5) !== 5) seen[0].add(1);
  if ((cells[1].or(bit) & bit) === 0) seen[1].add(1);
  if ((cells[2].and(~bit) & bit) !== 0) seen[2].add(1);
  if ((cells[3].xor(bit) & bit) === 0) seen[3].add(1);
  if (cells[4].max(9) < 9) seen[4].add(1);
  if (cells[5].min(9) > 9) seen[5].add(1);
  if (cells[6].compareExchange(0, x % 3) === 0 && x % 3 > 0) seen[6].add(1);
  seen[7].add(u32(4 * sums[x % 2].add(0.25)));
});
