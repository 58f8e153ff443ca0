import type { Formula } from '../../runtime/constants/format.js';

const COMPARISONS = ['<', '<=', '==', '!='];

/** A constant expression of WGSL or GLSL, given the names of their integer types, and a parameter's value as an i32. */
export function formulaText(
  formula: Formula,
  [int, uint]: readonly string[],
  valueOf: (name: string) => string,
): string {
  const text = (part: Formula, isOperand = true): string => {
    if (typeof part === 'string') return valueOf(part);
    if (typeof part === 'number') return part < 0 ? `(${part})` : `${part}`;
    const [operator, a, b] = part;
    if (operator === 'min' || operator === 'max') return `${operator}(${text(a, false)}, ${text(b, false)})`;
    const isShift = operator === '<<' || operator === '>>';
    const infix = `${text(a)} ${operator === 'div' ? '/' : operator} ${isShift ? `${uint}(${text(b, false)})` : text(b)}`;
    return COMPARISONS.includes(operator) ? `${int}(${infix})` : isOperand ? `(${infix})` : infix;
  };
  return text(formula, false);
}
