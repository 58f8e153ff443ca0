import { globalId, kernel, struct, vec4f } from 'typekernel';
import type { Columns, Const, i32, i64, Image2D, u8 } from 'typekernel';

export interface Cell {
  count: i32;
  level: u8;
}
export const Cell = struct<Cell>();

export const raise = kernel(({ cells, by }: { cells: Columns<Cell>; by: readonly i32[] }, times: Const<i32>) => {
  if (times < 0) throw new Error('times is negative');
  cells[globalId.x].count += by[globalId.x] * times;
});

export const addLow = kernel((out: i32[], wide: i64) => {
  out[globalId.x] += Number(wide & 255n);
});

export const paint = kernel((image: Image2D<'r32float'>) => {
  image.store(globalId.xy, vec4f(globalId.x + 1));
});
