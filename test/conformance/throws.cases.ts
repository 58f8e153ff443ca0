import { f32, i32 } from 'typekernel';
import type { Case } from './case.js';
import { mapCase } from './map-case.js';
import { guarded, guardsBeforeBarrier, passesGuards } from './throws.kernel.js';

const INPUTS = [-3, 0, 4, 7];

export default [
  mapCase(passesGuards, i32, INPUTS, f32, guarded),
  mapCase(guardsBeforeBarrier, i32, INPUTS, f32, (_, k) => guarded(INPUTS[3 - k])),
] satisfies Case[];
