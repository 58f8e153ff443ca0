import { globalId, kernel, type f32, type i32, type u32 } from 'typekernel';
import { operator } from 'typekernel/primitives';

/** Poisson's equation on a grid whose edge is held at zero. The matrix is never stored. */
export const laplace = kernel((field: readonly f32[], result: f32[], width: i32, height: i32) => {
  const { x, y } = globalId;
  const at = (u: i32, v: i32): f32 => (u >= 0 && v >= 0 && u < width && v < height ? field[v * width + u] : 0);
  result[y * width + x] = 4 * at(x, y) - at(x - 1, y) - at(x + 1, y) - at(x, y - 1) - at(x, y + 1);
});

export const dot = operator<f32, { a: readonly f32[]; b: readonly f32[] }>(
  0,
  (a, b) => a + b,
  ({ a, b }, i) => a[i] * b[i],
);

/** Goes along the direction to where the error is least. */
export const advance = kernel(
  (
    solution: f32[],
    residual: f32[],
    direction: readonly f32[],
    applied: readonly f32[],
    error: readonly f32[],
    curvature: readonly f32[],
  ) => {
    const step = error[0] / curvature[0];
    solution[globalId.x] += step * direction[globalId.x];
    residual[globalId.x] -= step * applied[globalId.x];
  },
);

/** Makes the next direction conjugate to the earlier ones. */
export const turn = kernel(
  (direction: f32[], residual: readonly f32[], error: readonly f32[], next: readonly f32[]) => {
    direction[globalId.x] = residual[globalId.x] + (next[0] / error[0]) * direction[globalId.x];
  },
);

/** For one thread. `error` is the square of the residual's length. */
export const judge = kernel((next: readonly f32[], error: f32[], done: u32[], checks: u32[], tolerance: f32) => {
  error[globalId.x] = next[0];
  done[globalId.x] = next[0] <= tolerance * tolerance ? 1 : 0;
  checks[globalId.x]++;
});
