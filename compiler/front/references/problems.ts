import type { Problem } from '../../diagnostics/diagnostic.js';

export const PROBLEMS = {
  /** A warning. A struct or array is copied into a literal or a local's field, and JavaScript's shared one would differ. */
  copiedObject: {
    code: 'TK1501',
    fix: 'Reach the object in one way only, or pass it as an argument of its own. If a copy is meant, write copy(value).',
  },
  /** A warning. A copy of an element that may be out of range is tested for undefined. */
  lostPresence: {
    code: 'TK1503',
    fix: 'Test the element where it is read, as in offsets.filter((d) => a[i + d] !== undefined), or compare its index with the length.',
  },
} as const satisfies Record<string, Problem>;
