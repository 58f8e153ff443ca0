// Atomics whose results are used. Those whose results are not are in scatter.kernel.ts.
import {
  globalId,
  kernel,
  localIndex,
  shared,
  workgroupBarrier,
  workgroupId,
  type Atomic,
  type f32,
  type i32,
  type u32,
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
