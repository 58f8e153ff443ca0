import { I32_MAX, resultInterval, type Interval } from '../../analysis/intervals.js';
import { binary, builtin, convert, literal, select, unary } from '../../ir/build.js';
import { sameExpr } from '../../ir/equal.js';
import { withReading, type IntegerKind, type Overflow } from '../../ir/marks.js';
import { operandsOf, someExpr } from '../../ir/walk.js';
import type { Expr, Place } from '../../ir/nodes.js';
import { F32, I32, U32, isFloat, scalarOf, isDoubleType, type ScalarKind } from '../../ir/types.js';
import { isHashMultiplier } from '../../analysis/wraps/doubts.js';
import { asWholeQuotient } from '../constants/quotients.js';
import { spanOf, type Context } from '../lowering/context.js';
import { temporary } from '../lowering/emit.js';
import { fitsSigned, joinNumbers, type Shape } from '../types/shapes.js';
import { runtime, type NumberConstant, type Numeric, type RuntimeValue } from '../values/values.js';
import {
  declaredAs,
  exprAs,
  integerAs,
  isIntegral,
  markedIfWhole,
  numberShape,
  requireSign,
  scalarKind,
  storedAs,
  typedConstant,
  digitsOf,
} from './conversions.js';
import { integerRemainder } from './division.js';
import { hasUnsignedOrigin, rangeOfNumber, signedFromUnsigned } from './ranges.js';

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '%' | '**';

export const ARITHMETIC: Record<ArithmeticOperator, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '**': (a, b) => a ** b,
};

export const isArithmetic = (operator: string): operator is ArithmeticOperator => Object.hasOwn(ARITHMETIC, operator);

export function arithmetic(cx: Context, operator: ArithmeticOperator, a: Numeric, b: Numeric): Numeric {
  const folded = a.kind === 'constant' && b.kind === 'constant' ? fold(operator, a, b) : undefined;
  if (folded) return folded;
  if (operator === '/') return divide(cx, a, b);
  if (operator === '%') return remainder(cx, a, b);
  if (operator === '**') return power(cx, a, b);
  if (isIntegral(a) && isIntegral(b)) return integerArithmetic(cx, operator, a, b);

  const { type, trait } = joinNumbers(numberShape(a), numberShape(b));
  const [left, right] = [a, b].map((operand) => exprAs(requireSign(cx, operand, 'float'), scalarOf(type)));
  const result = runtime(binary(operator, left, right), trait);
  const [exactA, exactB] = [a, b].map((operand) => integerForm(wrapped(operand)));
  return exactA && exactB ? { ...result, exact: arithmetic(cx, operator, exactA, exactB) } : result;
}

type Ring = '+' | '-' | '*';

function integerArithmetic(cx: Context, operator: Ring, a: Numeric, b: Numeric): RuntimeValue {
  const shape = integerShape(operator, a, b);
  const scalar = scalarOf(shape.type) as IntegerKind;
  const [left, right] = [a, b].map((operand) =>
    operand.kind === 'constant' && operand.value > I32_MAX
      ? exprAs(declaredAs(cx, operand, scalar))
      : integerAs(cx, operand, scalar),
  );
  // A u32 of any size, and the product of a hash, are meant to wrap.
  const isUnsigned = (operand: Numeric): boolean =>
    operand.kind === 'constant'
      ? operator === '*' && isHashMultiplier(operand.value, 'i32')
      : scalarKind(operand) === 'u32' && !operand.shape.range;
  const widens =
    scalar === 'i32'
      ? shape.trait !== 'mixed'
      : !isUnsigned(a) && !isUnsigned(b) && (shape.range ? shape.range[0] >= 0 : operator !== '-');
  return { kind: 'runtime', expr: { ...binary(operator, left, right), overflow: { widens, span: spanOf(cx) } }, shape };
}

/** A generator's state, as in `seed = seed * 1664525 + 1`, is meant to wrap even if it is signed. */
export function asState({ root }: Place, value: Expr): Expr {
  const isState = (factor: Expr): boolean =>
    someExpr(factor, (part) => part.kind === 'load' && part.place.root === root);
  const isMultiplier = (factor: Expr): boolean =>
    factor.kind === 'literal' && isHashMultiplier(Number(factor.value), 'i32');
  const scrambles = (expr: Expr): boolean =>
    expr.kind === 'binary' &&
    expr.operator === '*' &&
    [isState, isMultiplier].every((test) => operandsOf(expr).some(test));
  const { overflow } = value;
  return overflow && someExpr(value, scrambles) ? { ...value, overflow: { ...overflow, widens: false } } : value;
}

function rangeAfter(operator: Ring, a: Numeric, b: Numeric): Interval {
  const range = resultInterval(operator, [a, b].map(rangeOfNumber));
  return operator === '*' && sameExpr(exprAs(a), exprAs(b)) ? [0, range[1]] : range;
}

function integerShape(operator: Ring, a: Numeric, b: Numeric): Shape {
  const shapes = [a, b].map(numberShape);
  const { type, trait } = joinNumbers(shapes[0], shapes[1]);
  const isUnsigned = scalarOf(type) === 'u32';
  if (shapes.every(fitsSigned) && [a, b].some(hasUnsignedOrigin)) {
    const range = rangeAfter(operator, a, b);
    const meetsSigned = shapes.some((shape) => scalarOf(shape.type) === 'i32' && !shape.trait);
    const staysUnsigned = (isUnsigned && operator !== '-') || (range[1] > I32_MAX && !meetsSigned);
    return staysUnsigned ? { type: U32, range } : { type: I32, trait: 'fromUnsigned', range };
  }
  // A literal takes its partner's type, but a real i32 minus a u32, or the reverse, may be negative or past 2^31.
  const isRealI32 = (operand: Numeric): boolean =>
    operand.kind === 'runtime' && scalarKind(operand) === 'i32' && !hasUnsignedOrigin(operand);
  if (operator === '-' && isUnsigned && [a, b].some(isRealI32)) return { type: I32, trait: 'mixed' };
  const range = trait !== 'mixed' && shapes.every((shape) => shape.range) ? rangeAfter(operator, a, b) : undefined;
  return { type, trait: operator === '-' && trait === 'natural' ? undefined : trait, range };
}

/** The low bits of a constant that was meant as an integer still give the right low bits of a sum or product. */
const wrapped = (value: Numeric): Numeric =>
  value.kind === 'constant' && value.overflows ? typedConstant(value.overflows, value.value) : value;

function integerForm(value: Numeric): Numeric | undefined {
  if (isIntegral(value)) return value;
  return value.kind === 'runtime' ? value.exact : undefined;
}

/** Undefined where declared integers overflow, which is left to the same rules as at run time. */
function fold(operator: ArithmeticOperator, a: NumberConstant, b: NumberConstant): NumberConstant | undefined {
  const value = ARITHMETIC[operator](a.value, b.value);
  const overflows = a.overflows ?? b.overflows;
  if (overflows && Number.isInteger(value) && [a, b].map(wrapped).every(isIntegral))
    return { kind: 'constant', value, overflows };
  if (!a.scalar && !b.scalar) return { kind: 'constant', value, float: a.float || b.float };
  const shape = joinNumbers(numberShape(a), numberShape(b));
  const scalar = scalarOf(shape.type);
  const digits = ARITHMETIC[operator](digitsOf(a), digitsOf(b));
  if (scalar === 'f32') return { kind: 'constant', scalar, value, digits };
  if (isFloat(scalar)) return typedConstant(scalar, scalar === 'f64' ? digits : value);
  if (operator === '/' || operator === '**' || shape.trait === 'mixed') return { kind: 'constant', value };
  const result = typedConstant(scalar, value);
  return result.value === value || operator === '%' ? result : undefined;
}

/** Two operands as integers, if one is a rounded quotient, which as a float may have lost digits. */
export function asIntegers(...operands: [Numeric, Numeric]): [Numeric, Numeric] | undefined {
  const [a, b] = operands.map((operand) => (operand.kind === 'runtime' && operand.integer) || operand);
  return (a !== operands[0] || b !== operands[1]) && isIntegral(a) && isIntegral(b) ? [a, b] : undefined;
}

/** Both numbers as floats of one width. */
export function asFloats(cx: Context, a: Numeric, b: Numeric): [Expr, Expr] {
  const joined = scalarOf(joinNumbers(numberShape(a), numberShape(b)).type);
  const scalar: ScalarKind = isFloat(joined) ? joined : 'f32';
  return [exprAs(storedAs(cx, a, scalar)), exprAs(storedAs(cx, b, scalar))];
}

function divide(cx: Context, a: Numeric, b: Numeric): Numeric {
  const division = binary('/', ...asFloats(cx, a, b));
  const [dividend, divisor] = [a, b].map(integerForm);
  const isSure = (value?: Numeric): value is Numeric => value !== undefined && numberShape(value).trait !== 'mixed';
  if (isSure(dividend) && isSure(divisor))
    return asWholeQuotient(cx, { ...runtime(division), quotient: [dividend, divisor] });
  return runtime(markedIfWhole(division, a, b));
}

function remainder(cx: Context, a: Numeric, b: Numeric): Numeric {
  const integers = asIntegers(a, b);
  if (integers) return runtime(exprAs(remainder(cx, ...integers), 'f32'), 'whole');
  if (isIntegral(a) && isIntegral(b))
    return integerRemainder(cx, requireSign(cx, a, 'reduced'), requireSign(cx, b, 'reduced'));
  // `% 2 ** 32` is the usual way to wrap in JavaScript, and a 32-bit integer has wrapped already.
  if (isIntegral(a) && b.kind === 'constant' && Math.abs(b.value) >= 2 ** 32) {
    const isUnsigned = numberShape(a).trait === 'natural' || scalarKind(a) === 'u32';
    return isUnsigned ? runtime(withReading(exprAs(a, 'u32'))) : requireSign(cx, a, 'reduced');
  }
  const [left, right] = asFloats(cx, a, b);
  const rest = markedIfWhole(builtin('floatRemainder', left.type, left, right), a, b);
  return runtime(rest, joinNumbers(numberShape(a), numberShape(b)).trait);
}

const LARGEST_EXPANDED_EXPONENT = 8;

function power(cx: Context, base: Numeric, exponent: Numeric): Numeric {
  const [left, right] = asFloats(cx, base, exponent);
  // Only a square is what JavaScript's power gives.
  const isExpanded = exponent.kind === 'constant' && (!isDoubleType(left.type) || exponent.value === 2);
  const times = isExpanded ? exponent.value : NaN;
  if (base.kind === 'runtime' && Number.isInteger(times) && times >= 1 && times <= LARGEST_EXPANDED_EXPONENT) {
    const factor = { ...base, expr: temporary(cx, base.expr, 'base') };
    const factors = Array<RuntimeValue>(times).fill(factor);
    const floats = factors.map((each) => exprAs(storedAs(cx, each, scalarOf(left.type))));
    const result = runtime(
      floats.reduce((x, y) => binary('*', x, y)),
      base.shape.trait === 'whole' ? 'whole' : undefined,
    );
    return isIntegral(base) ? { ...result, exact: factors.reduce((x, y) => integerArithmetic(cx, '*', x, y)) } : result;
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

export function negate(cx: Context, value: Numeric): Numeric {
  if (value.kind === 'constant') {
    return value.scalar === 'u32'
      ? { kind: 'constant', value: -value.value }
      : { ...value, value: -value.value, digits: value.digits && -value.digits };
  }
  const { trait } = value.shape;
  if (!isIntegral(value)) {
    return { ...runtime(unary('-', value.expr), trait), exact: value.exact && negate(cx, value.exact) };
  }
  // The negative of a u32 may not fit an i32.
  const fits = fitsSigned(value.shape);
  const overflow: Overflow = { widens: fits, span: spanOf(cx) };
  const expr: Expr = { kind: 'unary', type: I32, operator: '-', operand: convert(value.expr, 'i32'), overflow };
  if (hasUnsignedOrigin(value)) return signedFromUnsigned(runtime(expr), resultInterval('-', [rangeOfNumber(value)]));
  return runtime(expr, fits ? undefined : 'mixed');
}
