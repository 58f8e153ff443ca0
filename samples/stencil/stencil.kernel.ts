import { globalId, kernel, type f32, type i32 } from 'typekernel';

/** One step of heat spreading over a plate. The edge keeps its temperature. */
export const diffuse = kernel((heat: readonly f32[], next: f32[], width: i32, height: i32, rate: f32) => {
  const { x, y } = globalId;
  const i = y * width + x;
  if (x > 0 && y > 0 && x < width - 1 && y < height - 1) {
    next[i] = heat[i] + rate * (heat[i - 1] + heat[i + 1] + heat[i - width] + heat[i + width] - 4 * heat[i]);
  } else {
    next[i] = heat[i];
  }
});
