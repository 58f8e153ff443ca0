import type { Device } from 'typekernel';
import { addVectors } from './add/main.js';
import { solvePoisson } from './conjugate-gradient/main.js';
import { cullInstances } from './culling/main.js';
import { countWithAtomics } from './histogram/main.js';
import { blurImage, makeGray } from './images/main.js';
import { multiplyMatrices } from './matrix/main.js';
import { attractBodies } from './nbody/main.js';
import { carryParticles } from './particles/main.js';
import { multiplyBytes } from './quantised/main.js';
import { sumByTree } from './reduction/main.js';
import { spreadHeat } from './stencil/main.js';

/** Each runs its kernels, throws unless the results match plain JavaScript, and says what it did. */
export const SAMPLES: Readonly<Record<string, (gpu: Device) => Promise<string>>> = {
  add: addVectors,
  particles: carryParticles,
  reduction: sumByTree,
  histogram: countWithAtomics,
  grayscale: makeGray,
  blur: blurImage,
  culling: cullInstances,
  nbody: attractBodies,
  stencil: spreadHeat,
  matrix: multiplyMatrices,
  quantised: multiplyBytes,
  'conjugate-gradient': solvePoisson,
};
