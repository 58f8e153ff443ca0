import { applyRules, rules } from './optional.kernel.js';
import { rulesCase } from './rules-case.js';

export default [rulesCase(applyRules, rules, [-2, -1, 0, 1, 2, 3, 7], { tolerance: 1e-6 })];
