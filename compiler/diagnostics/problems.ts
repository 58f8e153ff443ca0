import type { Problem } from './diagnostic.js';

export const PROBLEMS = {
  /** A tsconfig.json is not valid JSON, or extends a file that is not there. */
  brokenConfig: { code: 'TK4001', fix: 'Mend this file: it says where the imports of kernels lead.' },
  /** `typekernel build` cannot write the .d.ts of a module, usually since an export's inferred type has no name. */
  noTypes: { code: 'TK4002', fix: 'Give this export a type annotation.' },
  /** The compiler failed on a kernel through a fault of its own. */
  internal: { code: 'TK4003', fix: 'This is a bug in typekernel. Please report it, with the kernel.' },
  /** A kernel needs a part of the runtime that the bundler plugin's `omit` leaves out. */
  omitted: { code: 'TK4004', fix: "Remove that part from the plugin's `omit`." },
} as const satisfies Record<string, Problem>;
