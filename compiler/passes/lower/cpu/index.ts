import type { KernelInterface } from '../../../../runtime/core/format.js';
import type { Pass } from '../../run.js';
import { guardBounds } from '../bounds.js';
import { scalarise } from '../scalarise.js';
import { lowerCalls } from './calls.js';
import { flattenMemory } from './flat-memory.js';
import { placeRoundings } from './rounding.js';
import { productsAsShifts } from './shifts.js';
import { texelsAsElements } from './texels.js';

/** Takes code that runs once and has no polyfills left, and gives scalars, flat arrays and calls of the host. */
export const toScalarCode = (described: KernelInterface, rounding: { everyStep: boolean }): Pass[] => [
  // Before the guards, which may move an index out of a `select`: a call there might never end.
  lowerCalls,
  texelsAsElements,
  guardBounds({ lazySelect: true }),
  flattenMemory(described),
  scalarise,
  productsAsShifts,
  // Last, since it must see each operation and each store as it will be printed.
  placeRoundings(rounding),
];
