// Simplifications of one expression whose operands are already simplified. Floats are never regrouped.
import { isPowerOfTwo } from '../../ir/arithmetic.js';
import {
  binary,
  COMPARISONS,
  convert,
  filled,
  isComparison,
  literal,
  literals,
  member,
  swizzle,
  unary,
  zero,
} from '../../ir/build.js';
import type { BinaryOperator, Expr, ExprOf } from '../../ir/nodes.js';
import { isInteger, scalarOf, isFloat, type ScalarKind, type Type } from '../../ir/types.js';

const OPPOSITES: Partial<Record<BinaryOperator, BinaryOperator>> = {
  '==': '!=',
  '!=': '==',
  '<': '>=',
  '>=': '<',
  '>': '<=',
  '<=': '>',
};

/** The components of a scalar or vector that is spelled out in literals. */
export function numbersOf(expr: Expr): number[] | undefined {
  if (expr.kind === 'literal') return typeof expr.value === 'bigint' ? undefined : [Number(expr.value)];
  if (expr.type.kind !== 'vector') return undefined;
  if (expr.kind === 'zero') return Array<number>(expr.type.size).fill(0);
  if (expr.kind !== 'construct') return undefined;
  const parts = expr.parts.map(numbersOf);
  if (!parts.every((part) => part !== undefined)) return undefined;
  const numbers = parts.flat();
  return numbers.length === 1 ? Array<number>(expr.type.size).fill(numbers[0]) : numbers;
}

const fromNumbers = (type: Type, numbers: readonly number[]): Expr =>
  numbers.every((value) => Object.is(value, numbers[0])) ? filled(type, numbers[0]) : literals(type, numbers);

/** Applies `operation` by component, if all operands are literals and the result is the same on every target. */
function evaluate(type: Type, operands: readonly Expr[], operation: (...values: number[]) => number): Expr | undefined {
  const columns = operands.map(numbersOf);
  if (!columns.every((column) => column !== undefined)) return undefined;
  if ([type, ...operands.map((operand) => operand.type)].some((each) => scalarOf(each) === 'f16')) return undefined;
  const results = columns[0].map((_, k) => operation(...columns.map((column) => column[k])));
  return results.every((value) => Number.isFinite(Math.fround(value))) ? fromNumbers(type, results) : undefined;
}

/** NaN where the operation has no defined result. */
function operate(operator: BinaryOperator, scalar: ScalarKind, a: number, b: number): number {
  const whole = isInteger(scalar);
  // prettier-ignore
  switch (operator) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return whole ? Math.imul(a, b) : a * b;
    case '/': return !whole ? a / b : a >= 0 && b > 0 ? Math.floor(a / b) : NaN;
    case '%': return a >= 0 && b > 0 ? a % b : NaN;
    case '&': case '&&': return a & b;
    case '|': case '||': return a | b;
    case '^': return a ^ b;
    case '<<': return a << b;
    case '>>': return scalar === 'u32' ? a >>> b : a >> b;
    default: return Number(COMPARISONS[operator](a, b));
  }
}

const orZero = (divide: (a: number, b: number) => number) => (a: number, b: number) => (b === 0 ? 0 : divide(a, b));

/** Builtins as they work on integers. */
const INTEGER_BUILTINS = new Map<string, (...values: number[]) => number>([
  ['min', Math.min],
  ['max', Math.max],
  ['abs', Math.abs],
  ['intDivide', orZero((a, b) => Math.trunc(a / b))],
  ['floorDivide', orZero((a, b) => Math.floor(a / b))],
  ['ceilDivide', orZero((a, b) => Math.ceil(a / b))],
  ['intRemainder', orZero((a, b) => a % b)],
]);

export function foldExpr(expr: Expr): Expr {
  switch (expr.kind) {
    case 'unary':
      return foldUnary(expr);
    case 'binary': {
      const { operator, left, right, type } = expr;
      return (
        evaluate(type, [left, right], (a, b) => operate(operator, scalarOf(left.type), a, b)) ?? foldIdentity(expr)
      );
    }
    case 'select':
      return expr.condition.kind === 'literal' ? (expr.condition.value ? expr.ifTrue : expr.ifFalse) : expr;
    case 'convert': {
      const [from, to] = [scalarOf(expr.operand.type), scalarOf(expr.type)];
      if (from === 'f16' || to === 'f16' || (isFloat(from) && to !== from)) return expr;
      return evaluate(expr.type, [expr.operand], (value) => value) ?? convert(expr.operand, to);
    }
    case 'member':
      return member(expr.of, expr.index);
    case 'swizzle': {
      const numbers = numbersOf(expr.of);
      const picked = numbers && expr.components.map((k) => numbers[k]);
      return picked ? fromNumbers(expr.type, picked) : swizzle(expr.of, expr.components);
    }
    case 'builtin': {
      if (expr.name === 'Math.fround' && expr.args[0].kind === 'literal') return expr.args[0];
      if (isExactQuotient(expr)) return binary('/', expr.args[0], expr.args[1]);
      const operation = INTEGER_BUILTINS.get(expr.name);
      return (operation && isInteger(scalarOf(expr.type)) && evaluate(expr.type, expr.args, operation)) || expr;
    }
    default:
      return expr;
  }
}

const CORRECTED_QUOTIENTS = ['quotientToFloor', 'quotientToRound', 'quotientOfSmall'];

/** Its divisor became a literal, or its dividend was found to be small, after lower/quotients.ts had chosen it. */
const isExactQuotient = ({ name, args: [, divisor] }: ExprOf<'builtin'>): boolean =>
  CORRECTED_QUOTIENTS.includes(name) && divisor.kind === 'literal' && isPowerOfTwo(Math.abs(Number(divisor.value)));

function foldUnary({ operator, operand, type }: ExprOf<'unary'>): Expr {
  const operation = (value: number): number => (operator === '-' ? -value : operator === '~' ? ~value : 1 - value);
  if (operator === '!' && operand.kind === 'binary' && isComparison(operand.operator)) {
    // With a NaN, `a < b` and `a >= b` are both false.
    if (isInteger(scalarOf(operand.left.type)))
      return binary(OPPOSITES[operand.operator]!, operand.left, operand.right);
  }
  return evaluate(type, [operand], operation) ?? unary(operator, operand);
}

function foldIdentity(expr: ExprOf<'binary'>): Expr {
  const { operator, left, right, type } = expr;
  if (type.kind !== 'scalar' || isComparison(operator)) return expr;
  const commutes = !['-', '/', '%', '<<', '>>'].includes(operator);
  const [other, constant] = commutes && left.kind === 'literal' ? [right, left] : [left, right];
  if (constant.kind !== 'literal') return expr;
  const { value } = constant;
  if (type.scalar === 'bool') return value === (operator === '&&' || operator === '&') ? other : constant;
  if (!isInteger(type.scalar)) return expr;

  if (value === 0 && operator !== '/' && operator !== '%')
    return operator === '*' || operator === '&' ? zero(type) : other;
  if (value === 1 && (operator === '*' || operator === '/')) return other;
  if (operator === '+' && other.kind === 'binary' && other.operator === '+' && other.right.kind === 'literal') {
    return foldExpr(binary('+', other.left, literal(type.scalar, Number(other.right.value) + Number(value))));
  }
  return expr;
}
