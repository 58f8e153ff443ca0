// Bigints. The IR's operators mean JavaScript's for them, so there is little to decide here.
import { binary, builtin, convert, literal, select, unary } from '../../ir/build.js';
import { unwrappedIn, withReading } from '../../ir/marks.js';
import type { BinaryOperator, Comparison, Expr } from '../../ir/nodes.js';
import { F64, scalarOf, scalarType, type ScalarKind } from '../../ir/types.js';
import { operateOnBigints } from '../build-time/index.js';
import { fail, spanOf, type Context } from '../lowering/context.js';
import { temporary } from '../lowering/emit.js';
import { PROBLEMS } from '../problems.js';
import { joinBigints, shapeOf } from '../types/shapes.js';
import { definite } from '../unions/values.js';
import {
  constant,
  describe,
  isBigintValue,
  isNumeric,
  runtime,
  type BigintValue,
  type Numeric,
  type Value,
} from '../values/values.js';
import { digitsOf, exprAs, isIntegral, requireNumber, requireSign, storedAs } from './conversions.js';
import { isNonNegative } from './signs.js';
import { narrowAt } from '../../memory/narrow.js';

const I64 = scalarType('i64');

export const bigintConstant = (value: bigint): BigintValue => ({ kind: 'constant', value });

export function requireBigint(cx: Context, given: Value): BigintValue {
  const value = definite(cx, given);
  if (isBigintValue(value)) return value as BigintValue;
  return fail(cx, PROBLEMS.typeMismatch, `A bigint is needed here, but this is ${describe(value)}.`, {
    fix: isNumeric(value) ? 'Convert it with BigInt(x), or write a literal such as 1n.' : undefined,
  });
}

/** Its value stays whole: only memory wraps it. */
export function bigintAs(cx: Context, value: BigintValue, scalar: ScalarKind = scalarOf(shapeOf(value)!.type)): Expr {
  if (value.kind === 'runtime') return convert(value.expr, scalar);
  if (value.value >= -(2n ** 127n) && value.value < 2n ** 128n) return literal(scalar, value.value);
  return fail(cx, PROBLEMS.limit, 'A bigint in a kernel has at most 128 bits.', {
    fix: 'Keep it in parts of 64 bits.',
  });
}

/** Takes any operator of arithmetic, bits or comparison. */
export function bigintOperation(cx: Context, operator: string, a: BigintValue, b: BigintValue): Value {
  if (operator === '>>>')
    fail(cx, PROBLEMS.typeMismatch, 'A bigint has no >>>.', { fix: 'Write BigInt.asUintN(64, x) >> count.' });
  if (a.kind === 'constant' && b.kind === 'constant') return constant(operateOnBigints(cx, operator, a.value, b.value));
  const scalar = scalarOf(joinBigints(shapeOf(a)!, shapeOf(b)!)!.type);
  const [left, right] = [a, b].map((operand) => bigintAs(cx, operand, scalar));
  const result =
    operator === '**'
      ? builtin('bigintPower', left.type, left, right)
      : binary(operator as BinaryOperator, left, right);
  return runtime({ ...result, written: { span: spanOf(cx) } });
}

export const bigintUnary = (operator: '-' | '~', value: BigintValue): Value =>
  value.kind === 'constant'
    ? constant(operator === '-' ? -value.value : ~value.value)
    : runtime(unary(operator, value.expr));

const isUnsigned = (integer: Expr): boolean =>
  isNonNegative(integer) || (integer.kind === 'load' && narrowAt(integer.place)?.[0] === 'u');

/** What `BigInt(x)` gives. Where JavaScript throws at run time, it truncates, and gives 0 for what is not finite. */
export function bigintOf(cx: Context, given: Numeric): BigintValue {
  if (given.kind === 'constant') {
    if (Number.isInteger(digitsOf(given))) return bigintConstant(BigInt(digitsOf(given)));
    fail(cx, PROBLEMS.floatAsInteger, `An integer is needed here, but this is ${describe(given)}.`);
  }
  const widen = (number: Expr): Expr =>
    number.kind === 'literal' ? literal('i64', number.value) : builtin('bigintOfNumber', I64, number);
  if (!isIntegral(given)) return runtime(widen(exprAs(storedAs(cx, given, 'f64'))));
  const integer = exprAs(requireSign(cx, given, 'converted'));
  return runtime(unwrappedIn(integer, (part) => widen(isUnsigned(part) ? withReading(convert(part, 'u32')) : part)));
}

/** What `Number(x)` gives: an f64, since an f32 would hold few bigints. */
export const numberOfBigint = (value: BigintValue): Numeric =>
  value.kind === 'constant'
    ? { kind: 'constant', value: Number(value.value) }
    : runtime(builtin('numberOfBigint', F64, value.expr), 'whole');

/** One side at least is a bigint. JavaScript orders it with a number by their exact values. */
export function compareBigints(cx: Context, operator: Comparison, left: Value, right: Value): Value {
  const sides = [left, right].map((side) => definite(cx, side));
  const isWhole = (side: Value): boolean =>
    !isNumeric(side) ||
    (side.kind === 'constant' ? Math.abs(side.value) <= 2 ** 64 && Number.isInteger(side.value) : isIntegral(side));
  const exactly = (values: readonly Value[]): Value => {
    const [a, b] = values.map((side) => (isNumeric(side) ? bigintOf(cx, side) : requireBigint(cx, side)));
    return bigintOperation(cx, operator, a, b);
  };
  if (sides.every(isWhole)) return exactly(sides);

  const held = sides.map((side) => {
    const expr = isBigintValue(side)
      ? bigintAs(cx, side as BigintValue)
      : exprAs(storedAs(cx, requireNumber(cx, side), 'f64'));
    return runtime(temporary(cx, expr));
  });
  const [x, y] = held.map((side) => (isBigintValue(side) ? exprAs(numberOfBigint(side)) : side.expr));
  const [a, b] = held.map((side) => (isBigintValue(side) ? side.expr : builtin('bigintOfNumber', I64, side.expr)));
  return runtime(select(binary('==', x, y), binary(operator, a, b), binary(operator, x, y)));
}

/** What `BigInt.asIntN` and `BigInt.asUintN` give. */
export function wrappedBigint(cx: Context, isSigned: boolean, bits: BigintValue, value: BigintValue): BigintValue {
  if (isSigned && bits.kind === 'constant' && bits.value === 64n && value.kind === 'runtime')
    return runtime(builtin('wrapToI64', I64, value.expr));
  const apply = (a: BigintValue, operator: string, b: BigintValue): BigintValue => {
    const result = bigintOperation(cx, operator, a, b) as BigintValue;
    return result.kind === 'runtime' && operator === '<<' ? runtime(temporary(cx, result.expr, 'power')) : result;
  };
  const one = bigintConstant(1n);
  const power = apply(one, '<<', bits);
  const low = apply(value, '&', apply(power, '-', one));
  if (!isSigned) return low;
  const sign = apply(power, '>>', one);
  return apply(apply(low, '^', sign), '-', sign);
}

/** What `i64(x)` and `u64(x)` give. */
export function saturatedToBigint(cx: Context, value: BigintValue | Numeric, scalar: 'i64' | 'u64'): BigintValue {
  const [least, most] = scalar === 'i64' ? [-(2n ** 63n), 2n ** 63n - 1n] : [0n, 2n ** 64n - 1n];
  if (value.kind === 'constant') {
    const x = value.value;
    return bigintConstant(
      x <= least ? least : x >= most ? most : typeof x === 'bigint' ? x : BigInt(Math.trunc(x) || 0),
    );
  }
  if (!isBigintValue(value) && !isIntegral(value))
    return runtime(
      builtin(
        scalar === 'i64' ? 'saturateToI64' : 'saturateToU64',
        scalarType(scalar),
        exprAs(storedAs(cx, value, 'f64')),
      ),
    );
  const x = temporary(cx, bigintAs(cx, isBigintValue(value) ? value : bigintOf(cx, value), scalar));
  const [low, high] = [least, most].map((end) => literal(scalar, end));
  const inRange = bigintAs(cx, wrappedBigint(cx, scalar === 'i64', bigintConstant(64n), runtime(x)), scalar);
  return runtime(select(binary('<', x, low), low, select(binary('>', x, high), high, inRange)));
}
