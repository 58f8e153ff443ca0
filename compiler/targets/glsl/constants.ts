// The host adds a line `#define CONST_size 64` for each `Const` parameter.
import type { Formula } from '../../../runtime/constants/format.js';
import { symbolOf } from '../../analysis/constants.js';
import { formulaText } from '../formula-text.js';

export const sizeText = (formula: Formula): string =>
  formulaText(formula, ['int', 'uint'], (name) => `int(${symbolOf(name)})`);

/** Still to be converted to the variable's type. */
export const constantText = (formula: Formula): string =>
  typeof formula === 'string' ? symbolOf(formula) : sizeText(formula);
