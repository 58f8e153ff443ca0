import type { Problem } from '../../diagnostics/diagnostic.js';

export const PROBLEMS = {
  /** Branches and loops are nested more deeply than WGSL compilers allow. */
  tooDeep: {
    code: 'TK3002',
    fix: 'Move the inner part into a function that takes and returns plain values.',
  },
  /** A loop has no way out, which WGSL does not allow. */
  endlessLoop: {
    code: 'TK3003',
    fix: 'Give it a condition, or a break or return that can be reached.',
  },
  /** A warning: a function's variables take more than every WGSL compiler must allow. */
  largeLocals: {
    code: 'TK3004',
    fix: 'Keep large arrays in a buffer, with a part for each thread. If the kernel is not meant for WebGPU, name its targets.',
  },
} as const satisfies Record<string, Problem>;
