import type { Problem } from '../../diagnostics/diagnostic.js';

export const PROBLEMS = {
  /** A component is assigned while JavaScript would share its vector with a place that holds a copy. */
  copiedVector: {
    code: 'TK1207',
    fix: 'If a copy is meant, write copy(v). Otherwise assign a whole vector, as in v = v.with({ x: 1 }).',
  },
  /** A warning. Several threads may each assign a component of one vector. */
  sharedVector: {
    code: 'TK1502',
    fix: 'Let one thread write each vector, or store the components as separate numbers.',
  },
} as const satisfies Record<string, Problem>;
