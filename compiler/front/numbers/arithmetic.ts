import { binary, builtin, convert, literal, select, unary } from '../../ir/build.js';
import type { Expr } from '../../ir/nodes.js';
import { F32, isFloat, scalarOf, type ScalarKind } from '../../ir/types.js';
import type { Context } from '../lowering/context.js';
import { temporary } from '../lowering/emit.js';
import { joinNumbers } from '../types/shapes.js';
import { runtime, type NumberConstant, type Numeric, type RuntimeValue } from '../values/values.js';
import { exprAs, isIntegral, numberShape, requireSign, scalarKind, storedAs, typedConstant } from './conversions.js';
import { integerRemainder } from './division.js';

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%' | '**';

const IN_JAVASCRIPT: Record<ArithmeticOperator, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '**': (a, b) => a ** b,
};

export const isArithmetic = (operator: string): operator is ArithmeticOperator =>
  Object.hasOwn(IN_JAVASCRIPT, operator);

export function arithmetic(cx: Context, operator: ArithmeticOperator, a: Numeric, b: Numeric): Numeric {
  if (a.kind === 'constant' && b.kind === 'constant') return fold(operator, a, b);
  if (operator === '/') return divide(cx, a, b);
  if (operator === '%') return remainder(cx, a, b);
  if (operator === '**') return power(cx, a, b);

  const shape = joinNumbers(numberShape(a), numberShape(b));
  const scalar = scalarOf(shape.type);
  const [left, right] = [a, b].map((operand) => exprAs(isFloat(scalar) ? requireSign(cx, operand) : operand, scalar));
  const isSigned = operator === '-' && shape.trait === 'natural';
  // A literal takes its partner's type, but a real i32 minus a u32, or the reverse, may be negative or past 2^31.
  const isMixed =
    operator === '-' &&
    scalar === 'u32' &&
    (scalarKind(a) === 'i32' || scalarKind(b) === 'i32') &&
    !hasLiteralI32(a, b);
  if (isMixed) return runtime(binary('-', convert(left, 'i32'), convert(right, 'i32')), 'mixed');
  const result = runtime(binary(operator, left, right), isSigned ? undefined : shape.trait);
  const [exactA, exactB] = [a, b].map(integerForm);
  return isFloat(scalar) && exactA && exactB ? { ...result, exact: arithmetic(cx, operator, exactA, exactB) } : result;
}

const hasLiteralI32 = (...operands: Numeric[]): boolean =>
  operands.some((operand) => operand.kind === 'constant' && scalarKind(operand) === 'i32');

function integerForm(value: Numeric): Numeric | undefined {
  if (isIntegral(value)) return value;
  return value.kind === 'runtime' ? value.exact : undefined;
}

function fold(operator: ArithmeticOperator, a: NumberConstant, b: NumberConstant): NumberConstant {
  const value = IN_JAVASCRIPT[operator](a.value, b.value);
  if (!a.scalar && !b.scalar) return { kind: 'constant', value, float: a.float || b.float };
  const shape = joinNumbers(numberShape(a), numberShape(b));
  const scalar = scalarOf(shape.type);
  if (isFloat(scalar)) return typedConstant(scalar, value);
  if (operator === '/' || operator === '**' || shape.trait === 'mixed') return { kind: 'constant', value };
  return typedConstant(scalar, operator === '*' ? Math.imul(a.value, b.value) : value);
}

/** Both numbers as floats of one width. */
export function asFloats(cx: Context, a: Numeric, b: Numeric): [Expr, Expr] {
  const joined = scalarOf(joinNumbers(numberShape(a), numberShape(b)).type);
  const scalar: ScalarKind = isFloat(joined) ? joined : 'f32';
  return [exprAs(storedAs(cx, a, scalar)), exprAs(storedAs(cx, b, scalar))];
}

function divide(cx: Context, a: Numeric, b: Numeric): Numeric {
  const result = runtime(binary('/', ...asFloats(cx, a, b)));
  const [dividend, divisor] = [a, b].map(integerForm);
  const isSure = (value?: Numeric): value is Numeric => value !== undefined && numberShape(value).trait !== 'mixed';
  return isSure(dividend) && isSure(divisor) ? { ...result, quotient: [dividend, divisor] } : result;
}

function remainder(cx: Context, a: Numeric, b: Numeric): Numeric {
  if (isIntegral(a) && isIntegral(b)) return integerRemainder(cx, requireSign(cx, a), requireSign(cx, b));
  // `% 2 ** 32` is the usual way to wrap in JavaScript, and a 32-bit integer has wrapped already.
  if (isIntegral(a) && b.kind === 'constant' && Math.abs(b.value) >= 2 ** 32) {
    return numberShape(a).trait === 'natural' ? storedAs(cx, a, 'u32') : requireSign(cx, a);
  }
  const [left, right] = asFloats(cx, a, b);
  return runtime(builtin('floatRemainder', left.type, left, right), joinNumbers(numberShape(a), numberShape(b)).trait);
}

const LARGEST_EXPANDED_EXPONENT = 8;

function power(cx: Context, base: Numeric, exponent: Numeric): Numeric {
  const [left, right] = asFloats(cx, base, exponent);
  const times = exponent.kind === 'constant' ? exponent.value : NaN;
  if (base.kind === 'runtime' && Number.isInteger(times) && times >= 1 && times <= LARGEST_EXPANDED_EXPONENT) {
    const factor = temporary(cx, base.expr, 'base');
    const product = (of: Expr): Expr =>
      Array<Expr>(times)
        .fill(of)
        .reduce((x, y) => binary('*', x, y));
    const result = runtime(
      product(convert(factor, scalarOf(left.type))),
      base.shape.trait === 'whole' ? 'whole' : undefined,
    );
    return isIntegral(base) ? { ...result, exact: runtime(product(factor), base.shape.trait) } : result;
  }
  const result = runtime(builtin('Math.pow', left.type, left, right));
  return base.kind === 'constant' && base.value === 2 && exponent.kind === 'runtime'
    ? powerOfTwo(cx, result, exponent)
    : result;
}

function powerOfTwo(cx: Context, approximate: RuntimeValue, exponent: RuntimeValue): Numeric {
  if (scalarKind(exponent) !== 'u32' && exponent.shape.trait !== 'natural') return approximate;
  const count = convert(temporary(cx, exponent.expr, 'exponent'), 'u32');
  const shifted = binary('<<', literal('u32', 1), binary('&', count, literal('u32', 31)));
  const exact = runtime(select(binary('<', count, literal('u32', 32)), shifted, literal('u32', 0)));
  return { ...runtime(builtin('Math.pow', F32, literal('f32', 2), convert(count, 'f32'))), exact };
}

export function negate(value: Numeric): Numeric {
  if (value.kind === 'constant') {
    return value.scalar === 'u32' ? { kind: 'constant', value: -value.value } : { ...value, value: -value.value };
  }
  const { trait } = value.shape;
  // The negative of a u32 may not fit an i32.
  if (scalarKind(value) === 'u32') return runtime(unary('-', convert(value.expr, 'i32')), 'mixed');
  const result = runtime(unary('-', value.expr), trait === 'natural' ? undefined : trait);
  return value.exact ? { ...result, exact: negate(value.exact) } : result;
}
