// JavaScript's bitwise operators: all give i32, except that >>> gives u32.
import { ts } from 'ts-morph';
import { I32_MAX, isWithin, resultInterval, type Interval } from '../../analysis/intervals.js';
import { binary, convert, literal, unary } from '../../ir/build.js';
import { bitsBehind, withReading } from '../../ir/marks.js';
import type { Expr } from '../../ir/nodes.js';
import { scalarOf } from '../../ir/types.js';
import { operandsOf, operationOf } from '../../ir/walk.js';
import { fail, type Context } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import { numberConstant, runtime, type Numeric } from '../values/values.js';
import { fitsSigned } from '../types/shapes.js';
import { bitsOf, isIntegral, numberShape, scalarKind } from './conversions.js';
import { hasUnsignedOrigin, withRange } from './ranges.js';
import { isNonNegative } from './signs.js';

export type BitwiseOperator = '&' | '|' | '^' | '<<' | '>>' | '>>>' | 'imul';

export const BITWISE: Record<BitwiseOperator, (a: number, b: number) => number> = {
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '>>>': (a, b) => a >>> b,
  imul: Math.imul,
};

export const isBitwise = (operator: string): operator is BitwiseOperator => Object.hasOwn(BITWISE, operator);

const isZero = (expr: Expr): boolean => expr.kind === 'literal' && expr.value === 0;

function signed(bits: Expr, range?: Interval): Numeric {
  const expr = withReading(convert(bits, 'i32'));
  return withRange(runtime(expr, isNonNegative(expr) ? 'natural' : undefined), range);
}

/** The range of a number's bits as a u32. */
function unsignedRange(value: Numeric): Interval {
  const { range } = numberShape(value);
  return range && isWithin(range, [0, 2 ** 32 - 1]) ? range : [0, 2 ** 32 - 1];
}

function rangeAfter(operator: '&' | '>>', a: Numeric, b: Numeric): Interval | undefined {
  const count: Interval = b.kind === 'constant' ? [b.value & 31, b.value & 31] : unsignedRange(b);
  const right = operator === '&' ? unsignedRange(b) : count[1] < 32 ? count : ([0, 31] as const);
  const range = resultInterval(operator, [unsignedRange(a), right]);
  return range[1] <= I32_MAX ? range : undefined;
}

const AN_INDEX: Interval = [0, 2 ** 24];

/** The mean of other numbers, such as two times, may well have 31 bits. */
function isMovingBound(operand: Expr): boolean {
  const bits = bitsBehind(operand);
  return bits.kind === 'load' && bits.place.root.space === 'local';
}

/** `(low + high) >>> 1` or `(high - low) >>> 1`, whose neighbours on either side are the next bounds of a search. */
function isMidpoint(sum: Numeric, count: Numeric): boolean {
  if (sum.kind !== 'runtime' || count.kind !== 'constant' || count.value !== 1) return false;
  const isSum = !!sum.expr.overflow && ['+', '-'].includes(operationOf(sum.expr));
  return isSum && isIntegral(sum) && fitsSigned(sum.shape) && operandsOf(sum.expr).some(isMovingBound);
}

/** Undoes a conversion to i32, so that a chain of operations on a u32 prints without any. */
function plainBits(cx: Context, value: Numeric): Expr {
  const bits = bitsOf(cx, value);
  return bits.kind === 'convert' && scalarOf(bits.operand.type) === 'u32' ? bits.operand : bits;
}

/** Under a mask, whoever meant a shift that brings in zeros has it all the same. */
function isMasked({ parent }: ts.Node): boolean {
  if (ts.isParenthesizedExpression(parent)) return isMasked(parent);
  return ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.AmpersandToken;
}

export function bitwise(cx: Context, operator: BitwiseOperator, a: Numeric, b: Numeric): Numeric {
  if (
    operator === '>>' &&
    scalarKind(a) === 'u32' &&
    (a.kind === 'runtime' || a.scalar) &&
    !hasUnsignedOrigin(a) &&
    !isMasked(cx.node)
  ) {
    fail(cx, PROBLEMS.signedShift, '>> would treat the top bit of this u32 as a sign.');
  }
  if (a.kind === 'constant' && b.kind === 'constant') return numberConstant(BITWISE[operator](a.value, b.value));
  const [left, right] = [plainBits(cx, a), plainBits(cx, b)];
  if (operator === '<<' || operator === '>>' || operator === '>>>') {
    const count = shiftCount(convert(right, 'u32'));
    const bits = operator === '<<' ? left : convert(left, operator === '>>' ? 'i32' : 'u32');
    const shifted = isZero(count) ? bits : binary(operator === '<<' ? '<<' : '>>', bits, count);
    if (operator !== '>>>') return signed(shifted);
    return withRange(runtime(withReading(shifted)), isMidpoint(a, b) ? AN_INDEX : rangeAfter('>>', a, b));
  }
  if (operator === '|' && isZero(right)) return signed(left);
  const scalar = [left, right].some((bits) => bits.kind !== 'literal' && scalarOf(bits.type) === 'u32') ? 'u32' : 'i32';
  return signed(
    binary(operator === 'imul' ? '*' : operator, convert(left, scalar), convert(right, scalar)),
    operator === '&' ? rangeAfter('&', a, b) : undefined,
  );
}

function shiftCount(count: Expr): Expr {
  return count.kind === 'literal' ? literal('u32', Number(count.value) & 31) : binary('&', count, literal('u32', 31));
}

export function complement(cx: Context, value: Numeric): Numeric {
  return value.kind === 'constant' ? numberConstant(~value.value) : signed(unary('~', plainBits(cx, value)));
}
