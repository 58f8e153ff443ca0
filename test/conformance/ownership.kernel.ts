// Indices that belong to one thread, and ones that only look as if they did.
import {
  globalId,
  kernel,
  localId,
  localIndex,
  numWorkgroups,
  shared,
  storageBarrier,
  struct,
  threadCount,
  workgroupBarrier,
  workgroupId,
  type FixedArray,
  type i32,
  type u32,
} from 'typekernel';

export interface Cell {
  a: i32;
  b: i32;
  c: i32;
  d: i32;
}
export const Cell = struct<Cell>();

const cell = (a: i32): Cell => ({ a, b: 0, c: 0, d: 0 });

/** The launch has 2 × 2 workgroups of 4 × 2 threads. */
const thread = (): i32 => globalId.y * 8 + globalId.x;

/** Each thread holds an element while one of its holders overwrites it. It gives the old value and the new one. */
const heldInTile = (index: () => i32, writes: () => boolean) =>
  kernel({ workgroupSize: [4, 2] }, (out: i32[]) => {
    const tile = shared<Cell>(8);
    tile[localIndex] = cell(1 + localIndex);
    workgroupBarrier();
    const at = index();
    const held = tile[at];
    workgroupBarrier();
    if (writes()) tile[at] = cell(11 + at);
    workgroupBarrier();
    out[thread()] = 100 * held.a + tile[at].a;
  });

export const inTile = {
  row: heldInTile(
    () => localId.y,
    () => localId.x === 0,
  ),
  column: heldInTile(
    () => localId.x,
    () => localId.y === 1,
  ),
  globalColumn: heldInTile(
    () => globalId.x,
    () => localId.y === 0,
  ),
  globalRow: heldInTile(
    () => globalId.y,
    () => localId.x === 3,
  ),
  workgroup: heldInTile(
    () => workgroupId.x,
    () => localIndex === 5,
  ),
  flatAxis: heldInTile(
    () => localId.z,
    () => localIndex === 2,
  ),
  shortRows: heldInTile(
    () => localId.y * 3 + localId.x,
    () => localIndex !== 4,
  ),
  wholeRows: heldInTile(
    () => localId.y * 4 + localId.x,
    () => true,
  ),
  transposed: heldInTile(
    () => localId.x * 2 + localId.y,
    () => true,
  ),
};

const heldInBuffer = (index: (width: i32) => i32, writes: () => boolean) =>
  kernel({ workgroupSize: [4, 2] }, (width: i32, cells: Cell[], out: i32[]) => {
    const at = index(width);
    const held = cells[at];
    storageBarrier();
    if (writes()) cells[at] = cell(11 + at);
    storageBarrier();
    out[thread()] = 100 * held.a + cells[at].a;
  });

export const inBuffer = {
  globalColumn: heldInBuffer(
    () => globalId.x,
    () => localId.y === 0,
  ),
  localColumn: heldInBuffer(
    () => localId.x,
    () => localId.y === 1,
  ),
  workgroup: heldInBuffer(
    () => workgroupId.y * 2 + workgroupId.x,
    () => localIndex === 0,
  ),
  shortRows: heldInBuffer(
    (width) => globalId.y * width + globalId.x,
    () => localIndex !== 4,
  ),
  wholeRows: heldInBuffer(
    () => globalId.y * (numWorkgroups.x * 4) + globalId.x,
    () => true,
  ),
};

/** The row's threads write through the reference, each its own field, and all see that until it is overwritten. */
export const writesBeforeOverwrite = kernel({ workgroupSize: [4, 2] }, (out: i32[]) => {
  const tile = shared<Cell>(2);
  const row = tile[localId.y];
  let seen = 0;
  for (let round = 1; round <= 2; round++) {
    workgroupBarrier();
    if (localId.x === 1) row.a += round + localId.y;
    if (localId.x === 2) row.b += 10;
    workgroupBarrier();
    seen += row.a + row.b;
  }
  workgroupBarrier();
  if (localIndex === 3) for (let y = 0; y < 2; y++) tile[y].c = 7;
  workgroupBarrier();
  if (localId.x === 0) tile[localId.y] = cell(-1);
  workgroupBarrier();
  out[localIndex] = 100 * seen + 10 * row.c + row.a;
});

export const storesItselfBack = kernel({ workgroupSize: [4, 2] }, (out: i32[]) => {
  const tile = shared<Cell>(2);
  const row = tile[localId.y];
  if (localId.x === 0) {
    row.a = 5 + localId.y;
    tile[localId.y] = row;
  }
  workgroupBarrier();
  out[localIndex] = row.a;
});

/** The two indices together are the thread's own, so it may write and overwrite in one go. */
export const ownByTwoIndices = kernel({ workgroupSize: [4, 2] }, (out: i32[]) => {
  const tile = shared<FixedArray<Cell, 4>>(2);
  const own = tile[localId.y][localId.x];
  own.a = localIndex;
  workgroupBarrier();
  own.a += 1;
  tile[localId.y][localId.x] = cell(-1);
  workgroupBarrier();
  out[localIndex] = own.a;
});

export const guardedRows = kernel((width: i32, cells: Cell[]) => {
  const { x, y } = globalId;
  if (x >= width) return;
  cells[y * width + x].b = 10 * y + x;
});

export const guardedSlices = kernel((width: u32, height: u32, cells: Cell[]) => {
  const { x, y, z } = globalId;
  if (x < width && y < height) cells[(z * height + y) * width + x].b = 100 * z + 10 * y + x;
});

export const rowsOfTheLaunch = kernel((cells: Cell[]) => {
  cells[globalId.x + threadCount.x * globalId.y].b = 10 * globalId.y + globalId.x;
});

/** A thread past the row's end shares an element with one of the next row, and each writes its own field. */
export const overlappingRows = kernel((width: i32, cells: Cell[]) => {
  const { x, y } = globalId;
  const own = cells[y * width + x];
  if (x >= width) own.c = 1;
  if (x >= width) return;
  own.b = 10 * y + x;
});
