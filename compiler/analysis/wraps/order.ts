import type { Facts } from '../facts.js';
import type { Value } from '../values.js';

const DEEPEST = 4;
const QUOTIENTS: readonly unknown[] = ['intDivide', 'floorDivide'];
const NO_LARGER: readonly unknown[] = [...QUOTIENTS, 'intRemainder', '>>'];

/** Whether one u32 is at most another, by the facts or by how they are made, as `a % b` is at most `a`. */
export function isAtMost(facts: Facts, small: Value, large: Value, depth = DEEPEST): boolean {
  if (facts.hasGap(small, large, 0)) return true;
  if (depth === 0) return false;
  const holds = (a: Value, b: Value): boolean => isAtMost(facts, a, b, depth - 1);
  const underEach = (choice: Value, test: (side: Value) => boolean): boolean =>
    [true, false].every((taken) => {
      const [condition] = choice.operands;
      const side = (value: Value): Value =>
        value.operation === 'select' && value.operands[0] === condition ? value.operands[taken ? 1 : 2] : value;
      return facts.under(condition, taken, () => test(side(choice)) || holds(side(small), side(large)));
    });
  const { operation, operands } = small;
  const roundsDown = ([quotient, divisor]: readonly Value[]): boolean =>
    QUOTIENTS.includes(quotient.operation) && quotient.operands[1] === divisor && holds(quotient.operands[0], large);
  return (
    (NO_LARGER.includes(operation) && holds(operands[0], large)) ||
    ((operation === 'min' || operation === '&') && operands.some((operand) => holds(operand, large))) ||
    (operation === '*' && (roundsDown(operands) || roundsDown(operands.toReversed()))) ||
    (operation === '-' && holds(operands[1], operands[0]) && holds(operands[0], large)) ||
    (operation === 'select' && underEach(small, (side) => holds(side, large))) ||
    (['max', '+', '|'].includes(String(large.operation)) && large.operands.some((operand) => holds(small, operand))) ||
    (large.operation === 'select' && underEach(large, (side) => holds(small, side)))
  );
}

/** Whether a sum has that value among its terms, as `a - b + n` has `n`. */
export function hasTerm(sum: Value, term: Value, depth = DEEPEST): boolean {
  if (sum === term) return true;
  const terms = sum.operation === '+' ? sum.operands : sum.operation === '-' ? sum.operands.slice(0, 1) : [];
  return depth > 0 && terms.some((part) => hasTerm(part, term, depth - 1));
}
