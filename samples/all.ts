import type { Device } from 'typekernel';
import { addVectors } from './add/main.js';
import { countWithAtomics } from './histogram/main.js';
import { blurImage, makeGray } from './images/main.js';
import { carryParticles } from './particles/main.js';
import { sumByTree } from './reduction/main.js';

/** Each runs its kernels, throws unless the results match plain JavaScript, and says what it did. */
export const SAMPLES: Readonly<Record<string, (gpu: Device) => Promise<string>>> = {
  add: addVectors,
  particles: carryParticles,
  reduction: sumByTree,
  histogram: countWithAtomics,
  grayscale: makeGray,
  blur: blurImage,
};
