import type { Problem } from '../../diagnostics/diagnostic.js';

export const PROBLEMS = {
  /** The kernel uses subgroups, which GLSL 4.30 and ES 3.10 lack. */
  subgroups: { code: 'TK3102', fix: 'Exchange values through shared memory and workgroupBarrier().' },
  /** The kernel stores to an image whose format this version of GLSL cannot store to. */
  storedFormat: {
    code: 'TK3104',
    fix: "Store to a format with four linear channels, such as 'rgba8unorm' or 'rgba16float', or to 'r32float'.",
  },
} as const satisfies Record<string, Problem>;
