// `tsx --import ./scripts/kernels.ts script.ts` runs a script that imports kernels, with the compiler as it is in source.
import { register } from 'node:module';

register('./kernel-hooks.ts', import.meta.url);
