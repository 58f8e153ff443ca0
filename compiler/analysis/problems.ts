import type { Problem } from '../diagnostics/diagnostic.js';

export const PROBLEMS = {
  /** A barrier or `workgroupUniformLoad` that some threads of a workgroup may reach while others do not. */
  divergentBarrier: {
    code: 'TK2001',
    fix: 'Let every thread reach it: move it out of the branch, or guard the work instead of leaving early. To steer by a value in memory, put it in shared memory and read it with workgroupUniformLoad.',
  },
  /** A subgroup operation that some threads may reach while others do not. */
  divergentSubgroupOperation: {
    code: 'TK2002',
    fix: 'Let every thread reach it, and give the threads that have nothing to add a neutral value, such as 0.',
  },
  /** An argument that must be the same for all threads may differ between them. */
  divergentArgument: {
    code: 'TK2003',
    fix: 'Use a constant, a uniform parameter or a value made from those. For a lane that differs between threads, use subgroupShuffle.',
  },
} as const satisfies Record<string, Problem>;
