import { globalId, kernel, type f16, type f32, type u32 } from '../../lang/index.js';
import { inUse } from './in-use.js';

export const fromHalves = kernel((halves: readonly f16[], floats: f32[]) => {
  floats[globalId.x] = halves[globalId.x];
});

export const toHalves = kernel((floats: readonly f32[], count: readonly u32[], halves: f16[]) => {
  if (globalId.x < inUse(halves.length, count)) halves[globalId.x] = floats[globalId.x];
});
