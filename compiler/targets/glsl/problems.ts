import type { Problem } from '../../diagnostics/diagnostic.js';

export const PROBLEMS = {
  /** The kernel uses subgroups, which GLSL 4.30 and ES 3.10 lack. */
  subgroups: { code: 'TK3102', fix: 'Exchange values through shared memory and workgroupBarrier().' },
  /** The kernel both loads and stores one image, which GLSL ES 3.10 allows only in the r32 formats. */
  readWriteImage: {
    code: 'TK3103',
    fix: "Load from one image and store to another, or use 'r32float', 'r32uint' or 'r32sint'.",
  },
} as const satisfies Record<string, Problem>;
