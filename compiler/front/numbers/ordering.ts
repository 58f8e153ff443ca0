// Comparisons, min and max. They go by value, so -1 is less than any u32.
import { binary, builtin, COMPARISONS, convert, literal, unary } from '../../ir/build.js';
import { sameExpr } from '../../ir/equal.js';
import { bitsBehind, type IntegerKind } from '../../ir/marks.js';
import type { Comparison, Expr } from '../../ir/nodes.js';
import { isFloat, scalarOf, withScalar } from '../../ir/types.js';
import type { Context } from '../lowering/context.js';
import { emitLet, temporaryAsRead } from '../lowering/emit.js';
import { joinNumbers } from '../types/shapes.js';
import {
  constant,
  numberConstant,
  runtime,
  type NumberConstant,
  type Numeric,
  type RuntimeValue,
  type Value,
} from '../values/values.js';
import { asFloats, asIntegers } from './arithmetic.js';
import {
  RANGES,
  exprAs,
  isIntegral,
  markedIfWhole,
  numberShape,
  requireSign,
  saturated,
  scalarKind,
  typedConstant,
  usedAs,
  digitsOf,
} from './conversions.js';
import { commonInteger } from './division.js';
import { resultOf } from './ranges.js';
import { isNonNegative } from './signs.js';

const MIRRORED: Record<Comparison, Comparison> = { '==': '==', '!=': '!=', '<': '>', '<=': '>=', '>': '<', '>=': '<=' };

export function compare(cx: Context, operator: Comparison, a: Numeric, b: Numeric): Value {
  if (a.kind === 'constant') {
    return b.kind === 'constant'
      ? constant(COMPARISONS[operator](a.value, b.value))
      : compare(cx, MIRRORED[operator], b, a);
  }
  const integers = asIntegers(a, b);
  if (integers) return compare(cx, operator, ...integers);
  // Both readings of the bits agree on whether they equal a number below 2^31.
  const isEquality = operator === '==' || operator === '!=';
  const signMatters = (other: Numeric): boolean => !isEquality || !isIntegral(other) || !isNonNegative(exprAs(other));
  if (signMatters(b)) requireSign(cx, a);
  if (signMatters(a)) requireSign(cx, b);
  if (!isEquality && isIntegral(a) && b.kind === 'constant' && isOnlyForWrapped(a, b.value)) {
    const bound = numberConstant(boundFor(operator, b.value));
    return runtime({ ...binary(operator, ...asFloats(cx, a, bound)), ofWholes: true, ofLarge: true });
  }
  if (!isIntegral(a) || (!isIntegral(b) && b.kind !== 'constant')) {
    const test = compareFloats(operator, ...asFloats(cx, a, b));
    return runtime(
      test.kind === 'unary' ? { ...test, operand: markedIfWhole(test.operand, a, b) } : markedIfWhole(test, a, b),
    );
  }
  // A wrapped number is as good as the whole one for telling it from what it might well equal.
  const use = isEquality && !(b.kind === 'constant' && b.value < 0) ? 'equated' : 'compared';
  const [left, right] = [a, b].map((value) =>
    usedAs(cx, value, numberShape(value).trait === 'mixed' ? 'matched' : use),
  );
  return compareIntegers(cx, operator, left as RuntimeValue, right);
}

/** The whole number that an integer compares with as it does with this one. */
const boundFor = (operator: Comparison, value: number): number =>
  operator === '<' || operator === '>=' ? Math.ceil(value) : Math.floor(value);

/** As in `energy > 1e10`: only a result that has wrapped gets there, and a float has it whole. */
function isOnlyForWrapped(integer: RuntimeValue, value: number): boolean {
  const [low, high] = RANGES[scalarKind(integer) as IntegerKind];
  const size = Math.abs(value);
  return (value < low || value > high) && size >= 2 ** 31 && size <= 2 ** 53 && !isInMemory(integer.expr);
}

function isInMemory(integer: Expr): boolean {
  const bits = bitsBehind(integer);
  return bits.kind === 'load' && !['local', 'value'].includes(bits.place.root.space);
}

/** Of floats or of vectors of them. Shader compilers may assume that no float is NaN, or take `!=` for "less or greater". */
export function compareFloats(operator: Comparison, left: Expr, right: Expr): Expr {
  if (operator === '!=') return unary('!', compareFloats('==', left, right));
  if (operator !== '==' || !sameExpr(left, right)) return binary(operator, left, right);
  return unary('!', builtin('Number.isNaN', withScalar(left.type, 'bool'), left));
}

function compareIntegers(cx: Context, operator: Comparison, a: RuntimeValue, b: Numeric): Value {
  if (b.kind === 'constant') return compareWithConstant(cx, operator, a, b.value);
  const common = commonInteger(a, b);
  if (common) return runtime(binary(operator, exprAs(a, common), exprAs(b, common)));
  if (scalarKind(a) === 'u32') return compareIntegers(cx, MIRRORED[operator], b, a);

  const signed = temporaryAsRead(cx, a.expr);
  const asUnsigned = binary(operator, convert(signed, 'u32'), exprAs(b));
  const zero = literal('i32', 0);
  const holdsIfNegative = COMPARISONS[operator](-1, 0);
  return runtime(
    holdsIfNegative
      ? binary('||', binary('<', signed, zero), asUnsigned)
      : binary('&&', binary('>=', signed, zero), asUnsigned),
  );
}

function compareWithConstant(cx: Context, operator: Comparison, a: RuntimeValue, value: number): Value {
  const scalar = scalarKind(a) as IntegerKind;
  const [low, high] = RANGES[scalar];
  const isEquality = operator === '==' || operator === '!=';
  if (!(value >= low && value <= high) || (isEquality && !Number.isInteger(value))) {
    // The answer is certain unless the number has wrapped, so its use stays for the warnings and the checked CPU.
    if (!isInMemory(a.expr)) emitLet(cx, 'compared', a.expr);
    return constant(COMPARISONS[operator](0, value));
  }
  return runtime(binary(operator, a.expr, literal(scalar, boundFor(operator, value))));
}

export function extreme(cx: Context, name: 'min' | 'max', first: Numeric, second: Numeric): Numeric {
  if (first.kind === 'constant')
    return second.kind === 'constant' ? foldExtreme(name, first, second) : extreme(cx, name, second, first);
  const use = isIntegral(first) && (isIntegral(second) || second.kind === 'constant') ? 'compared' : 'float';
  const [a, b] = [requireSign(cx, first, use), requireSign(cx, second, use)];
  if (isIntegral(a) && b.kind === 'constant') {
    const [low, high] = RANGES[scalarKind(a) as IntegerKind];
    if (name === 'min' ? b.value >= high : b.value <= low) return a;
  }
  if (!isIntegral(a) || !isIntegral(b)) {
    const [left, right] = asFloats(cx, a, b);
    return runtime(builtin(name, left.type, left, right), joinNumbers(numberShape(a), numberShape(b)).trait);
  }
  // Of an i32 and a u32, the smaller always fits an i32, and the larger a u32.
  const keepsType = scalarKind(a) === scalarKind(b) || (b.kind === 'constant' && b.value >= 0 && b.value < 2 ** 31);
  const scalar = keepsType ? (scalarKind(a) as IntegerKind) : name === 'min' ? 'i32' : 'u32';
  const operands = [a, b].map((operand) => saturated(cx, operand, scalar));
  const natural = operands.map((operand) => numberShape(operand).trait === 'natural');
  const [left, right] = operands.map((operand) => exprAs(operand));
  const isNatural = name === 'min' ? natural.every(Boolean) : natural.some(Boolean);
  return resultOf(runtime(builtin(name, left.type, left, right), isNatural ? 'natural' : undefined), name, [a, b]);
}

function foldExtreme(name: 'min' | 'max', a: NumberConstant, b: NumberConstant): NumberConstant {
  const value = Math[name](a.value, b.value);
  const scalar = scalarOf(joinNumbers(numberShape(a), numberShape(b)).type);
  if (isFloat(scalar) && (a.scalar ?? b.scalar)) return typedConstant(scalar, Math[name](digitsOf(a), digitsOf(b)));
  return Object.is(value, a.value) ? a : { ...b, value, digits: undefined };
}
