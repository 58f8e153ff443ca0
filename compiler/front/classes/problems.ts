import type { Problem } from '../../diagnostics/diagnostic.js';

export const PROBLEMS = {
  /** An instance is copied into memory, and JavaScript's shared one would differ. */
  copiedInstance: {
    code: 'TK1205',
    fix: 'Reach the instance in one way only. If a copy is meant, write copy(value), or make a new instance.',
  },
  /** A variable, an element or a result may hold instances of different classes. */
  mixedClasses: {
    code: 'TK1206',
    fix: 'Keep them in a const array and choose by index, branch around the call, or use a tagged union.',
  },
} as const satisfies Record<string, Problem>;
