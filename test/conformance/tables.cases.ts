import { f32, i32, u32 } from 'typekernel';
import type { Case } from './case.js';
import { mapCase } from './map-case.js';
import { hash, hashes, mixed, mixes, sine, sines } from './tables.kernel.js';

const INDICES = [-1, 0, 1, 2047, 2048, 40_000, 65_534, 65_535];

export default [
  mapCase(sines, i32, INDICES, f32, sine),
  mapCase(hashes, i32, INDICES, u32, hash),
  mapCase(mixes, i32, INDICES, f32, mixed),
] satisfies Case[];
