// Interval arithmetic on bigints.
import { isComparison } from '../ir/build.js';
import type { Expr, ExprOf } from '../ir/nodes.js';
import type { Span } from '../ir/span.js';
import { isBigintType, scalarOf, type ScalarKind } from '../ir/types.js';
import { operandsOf } from '../ir/walk.js';
import { isHashMultiplier } from './wraps/doubts.js';

/** Both ends are included. */
export interface Range {
  readonly low: bigint;
  readonly high: bigint;
  readonly cause?: Cause;
}

/** The product or the shift that may have taken a bigint past 128 bits. A hash's is by a large constant. */
export interface Cause {
  readonly span: Span;
  readonly isHash: boolean;
}

const worse = (a?: Cause, b?: Cause): Cause | undefined => (b?.isHash && !a?.isHash ? b : (a ?? b));

/** An end that has got this far stands for any larger one. */
const HUGE_BITS = 130n;
export const UNBOUNDED: Range = { low: -(2n ** HUGE_BITS), high: 2n ** HUGE_BITS };

const least = (...values: bigint[]): bigint => values.reduce((a, b) => (a < b ? a : b));
const most = (...values: bigint[]): bigint => values.reduce((a, b) => (a > b ? a : b));
const clamped = (value: bigint, limit: bigint): bigint => most(-limit, least(value, limit));
const magnitude = ({ low, high }: Range): bigint => most(-low, high);

export const signedRange = (bits: number): Range => ({
  low: -(2n ** BigInt(bits - 1)),
  high: 2n ** BigInt(bits - 1) - 1n,
});
export const unsignedRange = (bits: number): Range => ({ low: 0n, high: 2n ** BigInt(bits) - 1n });
export const ofType = (scalar: ScalarKind): Range =>
  (scalar[0] === 'u' ? unsignedRange : signedRange)(+scalar.slice(1));
export const isInside = (inner: Range, outer: Range): boolean => inner.low >= outer.low && inner.high <= outer.high;

/** Whether so many bits hold it: with a sign if it may be negative, and otherwise without. */
export const fits = (range: Range, bits: number): boolean =>
  isInside(range, range.low < 0n ? signedRange(bits) : unsignedRange(bits));

function between(ends: readonly bigint[], cause?: Cause): Range {
  const range = { low: clamped(least(...ends), UNBOUNDED.high), high: clamped(most(...ends), UNBOUNDED.high) };
  return cause && !fits(range, 128) ? { ...range, cause } : range;
}

export const join = (a: Range, b: Range): Range => between([a.low, a.high, b.low, b.high], worse(a.cause, b.cause));

/** What a use of its value takes a bigint to be. A hash has wrapped at 64 bits, and any other has not got past 128. */
export function asRead(range: Range, { type }: Expr): Range {
  if (fits(range, 128)) return range;
  if (range.cause?.isHash) return range.low >= 0n ? unsignedRange(64) : ofType(scalarOf(type));
  return range.low >= 0n ? unsignedRange(128) : signedRange(128);
}

export const operationOf = (expr: Expr): string =>
  expr.kind === 'builtin' ? expr.name : 'operator' in expr ? expr.operator : expr.kind;

export const isPowerOfTwo = ({ low, high }: Range): boolean => low === high && low > 0n && (low & (low - 1n)) === 0n;

/** As in `x % 2n ** 64n`. */
export const isMask = (expr: Expr, [a, b]: readonly Range[]): boolean =>
  operationOf(expr) === '%' && isBigintType(expr.type) && a.low >= 0n && isPowerOfTwo(b);

/** The positions of the bigint operands whose value counts. Of the others, the result's low bits need only the low bits. */
export function operandsByValue(expr: Expr, given: readonly unknown[]): number[] {
  const operation = operationOf(expr);
  if (isMask(expr, given as Range[])) return [];
  const isByValue = isComparison(operation) || ['/', '%', '>>', 'numberOfBigint'].includes(operation);
  const positions = isByValue ? [0, 1] : operation === '<<' || operation === 'bigintPower' ? [1] : [];
  const operands = positions.length > 0 ? operandsOf(expr) : [];
  return positions.filter((k) => operands[k] && isBigintType(operands[k].type));
}

const corners = (a: Range, b: Range, operation: (x: bigint, y: bigint) => bigint): bigint[] =>
  [a.low, a.high].flatMap((x) => [operation(x, b.low), operation(x, b.high)]);

const isMultiplier = ({ low, high }: Range): boolean => low === high && isHashMultiplier(Number(low), 'u32');

/** The range of an operation's result. `span` is its place in the source. */
export function exactRange(expr: Expr, given: readonly Range[], span: Span): Range {
  if (expr.kind === 'literal') return between([BigInt(expr.value)]);
  const [operands, byValue] = [operandsOf(expr), operandsByValue(expr, given)];
  const [a, b] = given.map((range, k) => (byValue.includes(k) ? asRead(range, operands[k]) : range));
  const cause = worse(a?.cause, b?.cause);
  switch (operationOf(expr)) {
    case 'convert':
      return a;
    case '+':
      return between([a.low + b.low, a.high + b.high], cause);
    case '-':
      return between(b ? [a.low - b.high, a.high - b.low] : [-a.low, -a.high], cause);
    case '~':
      return between([~a.low, ~a.high], cause);
    case '*':
      return between(
        corners(a, b, (x, y) => x * y),
        worse(cause, { span, isHash: [a, b].some(isMultiplier) }),
      );
    case '/': {
      const size = magnitude(a);
      if (b.low > 0n) return between(corners(a, b, (x, y) => x / y));
      return between(b.low < 0n ? [-size, size] : [a.low, a.high, 0n]);
    }
    case '%': {
      const largest = most(magnitude(b) - 1n, 0n);
      return between([clamped(a.low, largest), clamped(a.high, largest), 0n]);
    }
    case '<<':
      return shifted(a, b, b.low === b.high ? worse(cause, { span, isHash: false }) : cause);
    case '>>':
      return shifted(a, between([-b.low, -b.high]), cause);
    case '&':
      return a.low < 0n && b.low < 0n
        ? bitwise(a, b, cause)
        : between([0n, least(...[a, b].filter(({ low }) => low >= 0n).map(({ high }) => high))], cause);
    case '|':
    case '^':
      return bitwise(a, b, cause);
    case 'bigintPower': {
      const size = most(magnitude(a) ** most(least(b.high, HUGE_BITS), 0n), 1n);
      return between([a.low < 0n ? -size : 0n, size], worse(cause, { span, isHash: false }));
    }
    case 'bigintOfNumber':
      return ofNumber(expr as ExprOf<'builtin'>);
    default:
      return ofType(scalarOf(expr.type));
  }
}

function shifted(a: Range, left: Range, cause?: Cause): Range {
  const ends = corners(a, left, (x, count) => x << clamped(count, HUGE_BITS));
  // What is huge may be of any size, so it stays huge.
  return between([...ends, ...[a.low, a.high].filter((end) => end === UNBOUNDED.low || end === UNBOUNDED.high)], cause);
}

function bitwise(a: Range, b: Range, cause?: Cause): Range {
  const limit = 2n ** BigInt(most(a.high, b.high, ~a.low, ~b.low).toString(2).length);
  return between([a.low < 0n || b.low < 0n ? -limit : 0n, limit - 1n], cause);
}

function ofNumber({ args: [{ type }] }: ExprOf<'builtin'>): Range {
  return scalarOf(type) === 'f64' ? UNBOUNDED : ofType(scalarOf(type));
}
