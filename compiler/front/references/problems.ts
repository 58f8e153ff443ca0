import type { Problem } from '../../diagnostics/diagnostic.js';

export const PROBLEMS = {
  /** A warning. A struct or array is copied into a literal or a local's field, and JavaScript's shared one would differ. */
  copiedObject: {
    code: 'TK1501',
    fix: 'Reach the object in one way only, or pass it as an argument of its own. If a copy is meant, write copy(value).',
  },
} as const satisfies Record<string, Problem>;
