import type { Problem } from '../../diagnostics/diagnostic.js';

/** These are warnings. */
export const PROBLEMS = {
  /** The program may change a constant whose first contents a kernel keeps. */
  changedConstant: {
    code: 'TK1510',
    fix: 'Fill it inside a function that its const calls, change a copy, or pass it to the kernel as an argument.',
  },
  /** A kernel needs a constant's integer type, which cannot hold the host's value. */
  wrappedConstant: { code: 'TK1511', fix: 'Wrap it where it is worked out, with `>>> 0` or `| 0`.' },
} as const satisfies Record<string, Problem>;
