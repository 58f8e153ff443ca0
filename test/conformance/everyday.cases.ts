import {
  applyChoices,
  applyCopies,
  applyLists,
  applyMixtures,
  choices,
  copies,
  lists,
  mixtures,
} from './everyday.kernel.js';
import { rulesCase } from './rules-case.js';

const INPUTS = [0, 1, 2, 3, 5];
const data = [3, 1, 4, 1, 5, 9, 2];

export default [
  rulesCase(applyCopies, copies, INPUTS, { data }),
  rulesCase(applyLists, lists, INPUTS, { data }),
  rulesCase(applyChoices, choices, INPUTS, { data }),
  rulesCase(applyMixtures, mixtures, INPUTS, { data }),
];
