import { i32 } from 'typekernel';
import { mapCase } from './map-case.js';
import { rulesCase } from './rules-case.js';
import { applyRules, roomy, rules } from './stacks.kernel.js';

export default [
  rulesCase(applyRules, rules, [-2, 0, 1, 2, 3, 7, 20]),
  mapCase(roomy, i32, [0, 1, 100], i32, (count) => Math.max(2 * count - 1, 0)),
];
