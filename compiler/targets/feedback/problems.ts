import type { Problem } from '../../diagnostics/diagnostic.js';

export const PROBLEMS = {
  /** The kernel uses subgroups, which WebGL2 lacks. */
  subgroups: { code: 'TK3202', fix: 'Exchange values through shared memory and workgroupBarrier().' },
} as const satisfies Record<string, Problem>;
