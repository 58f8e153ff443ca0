import type { Problem } from '../../diagnostics/diagnostic.js';

export const PROBLEMS = {
  /** The kernel uses subgroups, which WebGL2 lacks. */
  subgroups: { code: 'TK3202', fix: 'Exchange values through shared memory and workgroupBarrier().' },
  /** The kernel uses the result of an atomic update, or compareExchange. WebGL2 applies updates after the threads have run. */
  atomicResult: {
    code: 'TK3203',
    fix: 'Leave the result unused. To hand out positions, write flags and use scan or compact from typekernel/primitives.',
  },
  /** The kernel moves, or keeps across a barrier or scattering loop, more data at once than a vertex shader can. */
  tooLarge: {
    code: 'TK3204',
    fix: 'Keep large arrays in a buffer or in shared memory, and use them element by element.',
  },
} as const satisfies Record<string, Problem>;
