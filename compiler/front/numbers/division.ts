// Exact division and remainder of integers, by value, whatever their two types.
import { allOf, binary, builtin, convert, literal, select, unary } from '../../ir/build.js';
import type { IntegerKind, Use } from '../../ir/marks.js';
import { withReading } from '../../ir/marks.js';
import type { Expr } from '../../ir/nodes.js';
import { I32, U32 } from '../../ir/types.js';
import { spanOf, type Context } from '../lowering/context.js';
import { temporary, temporaryAsRead } from '../lowering/emit.js';
import { runtime, type Numeric, type RuntimeValue } from '../values/values.js';
import { exprAs, integerAs, numberShape, saturated, scalarKind, usedAs } from './conversions.js';
import { resultOf, signedFromUnsigned } from './ranges.js';
import { isNonNegative } from './signs.js';

export type Rounding = 'trunc' | 'floor' | 'ceil';
const DIVISIONS = { trunc: 'intDivide', floor: 'floorDivide', ceil: 'ceilDivide' } as const;

/** A type that holds both integers' values, if one is sure to. */
export function commonInteger(a: Numeric, b: Numeric): IntegerKind | undefined {
  if (scalarKind(a) === scalarKind(b)) return scalarKind(a) as IntegerKind;
  return isNonNegative(exprAs(scalarKind(a) === 'i32' ? a : b)) ? 'u32' : undefined;
}

const isNatural = (value: Numeric): boolean => numberShape(value).trait === 'natural';

/** An i32 and a u32 as their magnitudes, and whether the i32 is negative. */
function magnitudes(
  cx: Context,
  a: Numeric,
  b: Numeric,
  kind: Use = 'divided',
): { negative: Expr; left: Expr; right: Expr } {
  const operands = [a, b].map((value) => temporaryAsRead(cx, exprAs(value)));
  const signed = operands[scalarKind(a) === 'i32' ? 0 : 1];
  const span = spanOf(cx);
  const size = convert({ ...builtin('abs', I32, signed), overflow: { widens: false, span } }, 'u32');
  const [left, right] = operands.map((operand) => (operand === signed ? withReading(size, { kind, span }) : operand));
  return { negative: binary('<', signed, literal('i32', 0)), left, right };
}

const negated = (magnitude: Expr): Expr => unary('-', convert(magnitude, 'i32'));

const divided = (cx: Context, operands: readonly Numeric[]): Numeric[] =>
  operands.map((operand) => usedAs(cx, operand, 'divided'));

export function divideExactly(cx: Context, rounding: Rounding, ...operands: [Numeric, Numeric]): Numeric {
  const [a, b] = divided(cx, operands);
  return resultOf(roundedQuotient(cx, rounding, a, b), DIVISIONS[rounding], operands);
}

function roundedQuotient(cx: Context, rounding: Rounding, a: Numeric, b: Numeric): Numeric {
  const common = commonInteger(a, b);
  if (common) {
    const [left, right] = [exprAs(a, common), exprAs(b, common)];
    const name = common === 'u32' && rounding === 'floor' ? DIVISIONS.trunc : DIVISIONS[rounding];
    const overflow = mayOverflow(a, b) ? { widens: false, span: spanOf(cx) } : undefined;
    const quotient = { ...builtin(name, left.type, left, right), overflow };
    // An i32 dividend gives an i32, so that `Math.floor(globalId.x / width) - 1` can be negative.
    if (common === 'u32' && scalarKind(a) === 'i32') return runtime(convert(quotient, 'i32'), 'natural');
    return runtime(quotient, common === 'i32' && isNatural(a) && isNatural(b) ? 'natural' : undefined);
  }
  const { negative, left, right } = magnitudes(cx, a, b);
  const divide = (up: boolean): Expr => builtin(up ? DIVISIONS.ceil : DIVISIONS.trunc, U32, left, right);
  const quotient = select(negative, negated(divide(rounding === 'floor')), convert(divide(rounding === 'ceil'), 'i32'));
  if (scalarKind(a) === 'i32') return runtime(quotient, isNatural(a) ? 'natural' : undefined);
  const { trait, range = [-1, 1] } = numberShape(b);
  if (trait === 'fromUnsigned') return runtime(integerAs(cx, signedFromUnsigned(runtime(quotient), range), 'u32'));
  return isNatural(b) ? runtime(convert(quotient, 'u32')) : runtime(quotient, 'mixed');
}

/** The quotient's nearest whole number, as a float that keeps all its bits for where an integer is needed. */
export function nearestQuotient(cx: Context, halves: 'up' | 'even', ...operands: [Numeric, Numeric]): RuntimeValue {
  const held = operands.map((value) =>
    value.kind === 'constant' ? value : { ...value, expr: temporary(cx, value.expr) },
  );
  const [a, b] = divided(cx, held);
  // What is left over is small, so the low bits of the dividend give it.
  const [dividend, divisor] = [held[0], b].map((value) => exprAs(value, 'u32'));
  const below = temporary(cx, exprAs(usedAs(cx, roundedQuotient(cx, 'floor', a, b), 'converted'), 'u32'), 'below');
  const [zero, one] = [0, 1].map((value) => literal('u32', value));
  const isNegative = (value: Numeric): Expr =>
    scalarKind(value) === 'i32' ? binary('<', exprAs(value), literal('i32', 0)) : literal('bool', false);
  const size = (bits: Expr): Expr => temporary(cx, select(isNegative(b), binary('-', zero, bits), bits), 'size');
  const rest = size(binary('-', dividend, binary('*', below, divisor)));
  const leavesHalf = halves === 'up' ? one : binary('&', below, one);
  const mostLeft = binary('>>', binary('-', size(divisor), leavesHalf), one);
  const goesUp = binary('>>', binary('-', mostLeft, rest), literal('u32', 31));
  const bits = temporary(cx, binary('+', below, goesUp), 'nearest');
  const magnitude = convert(binary('-', zero, bits), 'f32');
  const float = select(binary('!=', isNegative(a), isNegative(b)), unary('-', magnitude), convert(bits, 'f32'));
  const ofZero = binary('/', convert(exprAs(a), 'f32'), convert(exprAs(b), 'f32'));
  const whole = runtime(
    b.kind === 'constant' && b.value !== 0 ? float : select(binary('==', divisor, zero), ofZero, float),
    'whole',
  );
  const integer = b.kind === 'constant' && b.value > 0 ? runtime(convert(bits, scalarKind(a))) : undefined;
  return {
    ...whole,
    integer,
    exact: runtime(convert(select(binary('==', divisor, zero), zero, bits), 'i32'), 'mixed'),
  };
}

/** The one quotient of two i32 that is no i32 is −2³¹ / −1. */
function mayOverflow(a: Numeric, b: Numeric): boolean {
  const mayBe = (value: Numeric, number: number): boolean =>
    scalarKind(value) === 'i32' && (value.kind === 'constant' ? value.value === number : !isNonNegative(value.expr));
  return mayBe(a, -(2 ** 31)) && mayBe(b, -1);
}

export function saturatedQuotient(cx: Context, dividend: Numeric, divisor: Numeric, scalar: IntegerKind): Numeric {
  const [a, b] = divided(cx, [dividend, divisor]);
  if (mayOverflow(a, b)) {
    const [left, right] = [a, b].map((value) => temporaryAsRead(cx, exprAs(value)));
    const overflows = allOf([binary('==', left, literal('i32', -(2 ** 31))), binary('==', right, literal('i32', -1))]);
    const usual = exprAs(saturated(cx, runtime(builtin(DIVISIONS.trunc, I32, left, right)), scalar));
    return runtime(select(overflows, literal(scalar, scalar === 'u32' ? 2 ** 31 : 2 ** 31 - 1), usual));
  }
  if (scalarKind(a) === 'i32' || commonInteger(a, b)) return saturated(cx, divideExactly(cx, 'trunc', a, b), scalar);
  const { negative, left, right } = magnitudes(cx, a, b);
  const magnitude = temporary(cx, builtin(DIVISIONS.trunc, U32, left, right));
  if (scalar === 'u32') return runtime(select(negative, literal('u32', 0), magnitude));
  const atMost = (limit: number): Expr => builtin('min', U32, magnitude, literal('u32', limit));
  return runtime(select(negative, negated(atMost(2 ** 31)), convert(atMost(2 ** 31 - 1), 'i32')));
}

/** The remainder has the dividend's sign, and so its type. */
export const integerRemainder = (cx: Context, a: Numeric, b: Numeric): Numeric =>
  resultOf(remainderOf(cx, a, b), 'intRemainder', [a, b]);

function remainderOf(cx: Context, a: Numeric, b: Numeric): Numeric {
  const trait = isNatural(a) ? 'natural' : undefined;
  const common = commonInteger(a, b);
  if (common) {
    const left = exprAs(a, common);
    return runtime(convert(builtin('intRemainder', left.type, left, exprAs(b, common)), scalarKind(a)), trait);
  }
  const { negative, left, right } = magnitudes(cx, a, b, 'reduced');
  const magnitude = builtin('intRemainder', U32, left, right);
  if (scalarKind(a) === 'u32') return runtime(magnitude);
  const rest = temporary(cx, magnitude);
  return runtime(select(negative, negated(rest), convert(rest, 'i32')), trait);
}
