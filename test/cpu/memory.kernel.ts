// Values that the CPU keeps in flat arrays: large, of mixed scalars, or indexed at run time.
import { array, copy, f16, globalId, kernel, localIndex, shared, struct, vec2f, workgroupBarrier } from 'typekernel';
import type { f32, FixedArray, i32, u32 } from 'typekernel';

export interface Cell {
  on: boolean;
  half: f16;
  count: u32;
  at: vec2f;
}
export interface Board {
  left: FixedArray<Cell, 20>;
  right: FixedArray<Cell, 20>;
}
export const Cell = struct<Cell>();
export const Board = struct<Board>();

export const TABLE: readonly Cell[] = [
  { on: true, half: f16(0.1), count: 4e9, at: vec2f(1, 2) },
  { on: false, half: f16(-3), count: 7, at: vec2f(0.5) },
];

export const lookUp = kernel((extra: FixedArray<Cell, 2>, out: Cell[]) => {
  const i = globalId.x;
  out[i] = i < 3 ? TABLE[i] : i === 3 ? extra[0] : extra[i - 3];
});

export const swapSides = kernel((boards: Board[]) => {
  let board = copy(boards[globalId.x + 1]);
  board = { left: board.right, right: board.left };
  // The index reads what the copy overwrites.
  boards[boards[0].left[0].count] = board;
});

export function weigh(cells: Readonly<FixedArray<Cell, 20>>, step: i32): f32 {
  let sum = 0.0;
  for (let k = 0; k < 20; k += step) sum += cells[k].on ? cells[k].half : cells[k].at.y;
  return sum;
}

export const startsEmpty = kernel({ workgroupSize: 2 }, (out: f32[]) => {
  const tile = shared<Cell>(20);
  let total = 0.0;
  for (let round = 1; round <= 2; round++) {
    const own = array<Cell>(20);
    own[localIndex + round].at = vec2f(round);
    tile[localIndex].on = !tile[localIndex].on;
    tile[localIndex].half += f16(0.5);
    workgroupBarrier();
    total += 10 * weigh(own, 1) + weigh(tile, round);
    workgroupBarrier();
  }
  out[globalId.x] = total;
});
