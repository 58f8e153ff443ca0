// HARDWARE=true npm run script test/wide/million.ts -- [--on webgpu,glsl430,glsl310es,cpu] [--count N] [--seed N] [GROUP…]
import { buildShaders } from '../native/shaders.js';
import { sweep } from './sweep.js';

await sweep(() => buildShaders(['test/wide/operators.kernel.ts']));
