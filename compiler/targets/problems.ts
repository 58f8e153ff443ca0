import type { Problem } from '../diagnostics/diagnostic.js';

export const PROBLEMS = {
  /** The name of a `shaderFunction` is not one that WGSL and GLSL both allow. */
  functionName: { code: 'TK1304', fix: 'Give its const another name, such as terrainHeight.' },
  /** A `shaderFunction` needs a feature that not every shader has. */
  functionFeature: { code: 'TK1305', fix: 'Compute in f32.' },
} as const satisfies Record<string, Problem>;
