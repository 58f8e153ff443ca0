// Parameters that are objects of buffers.
import { globalId, kernel, struct, type Atomic, type Columns, type f32, type i32, type u32 } from 'typekernel';

export interface Csr {
  rows: i32;
  starts: readonly i32[];
  columns: readonly i32[];
  values: readonly f32[];
}

export function rowTimes({ starts, columns, values }: Csr, row: i32, x: readonly f32[]): f32 {
  let sum = 0;
  for (let k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
  return sum;
}

export const multiply = kernel((matrix: Csr, x: readonly f32[], y: f32[]) => {
  if (globalId.x < matrix.rows) y[globalId.x] = rowTimes(matrix, globalId.x, x);
});

export interface Spark {
  life: f32;
  id: i32;
}
export const Spark = struct<Spark>();

export interface World {
  settings: { dt: f32; mode: 'age' | 'heal' };
  state: { sparks: Columns<Spark>; ended: Atomic<u32>[] };
}

export const advance = kernel((scale: f32, { settings, state }: World) => {
  const spark = state.sparks[globalId.x];
  spark.life += scale * (settings.mode === 'age' ? -settings.dt : settings.dt);
  if (spark.life <= 0) state.ended[0].add(1);
});
