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

  /** A warning. A u32 may have gone below zero, and a use shows that it has wrapped. */
  negativeUnsigned: {
    code: 'TK2101',
    fix: 'For the signed number, write i32(a - b), or declare the operands i32. If it is meant to wrap, write (a - b) >>> 0.',
  },
  /** A warning. A product by a large constant, or of two u16, wraps, and a use shows it. */
  wrappedProduct: {
    code: 'TK2102',
    fix: 'If it is meant to wrap, write Math.imul(a, b) or (a * b) >>> 0. If not, multiply a float: f32(a) * b.',
  },
  /** A warning. A parameter that is declared `number`, and so is an f32, is compared with data or used as 32 bits. */
  roundedComparison: {
    code: 'TK2103',
    fix: 'Declare the parameter i32 or u32. If it may have a fraction, declare it f32.',
  },
  /** A warning. An f64 is made from a parameter that is declared `number`, and so is an f32. */
  roundedParameter: {
    code: 'TK2104',
    fix: 'Declare it f64 to keep its digits, or i32 or u32 if it is whole. If 24 bits are enough, declare it f32.',
  },
} as const satisfies Record<string, Problem>;
