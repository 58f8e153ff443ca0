// Interval arithmetic on bigints.
import { isComparison } from '../ir/build.js';
import type { Expr } from '../ir/nodes.js';
import type { Span } from '../ir/span.js';
import { isBigintType, scalarOf, type ScalarKind } from '../ir/types.js';
import { operandsOf, operationOf } from '../ir/walk.js';
import { isHashMultiplier } from './wraps/doubts.js';

/** Both ends are included. */
export interface Range {
  readonly low: bigint;
  readonly high: bigint;
  readonly cause?: Cause;
  /** Whether it is a quotient, or a multiple of one. */
  readonly origin?: 'quotient' | 'multiple';
}

/**
 * How a bigint may have got past 128 bits. Of two ways, the later in this list counts.
 * - `sum`: by adding numbers that fit.
 * - `converted`: as `BigInt(d)` of any double.
 * - `product`: by a product, a constant shift or power, or a sum that may double.
 * - `scaled`: by a constant factor or shift that takes many of the bits by itself.
 * - `open`: by a shift or a power that is not constant, or from a converted double. Its range says nothing of its size.
 * - `reduced`: as `a - q * b` with a quotient `q`. That is a step of Euclid's algorithm, whose numbers stay small.
 * - `hash`: by a product with a large constant.
 */
const GROWTHS = ['sum', 'converted', 'product', 'scaled', 'open', 'reduced', 'hash'] as const;

export interface Cause {
  readonly span: Span;
  readonly growth: (typeof GROWTHS)[number];
}

const rankOf = (cause?: Cause): number => (cause ? GROWTHS.indexOf(cause.growth) : -1);
const worse = (a?: Cause, b?: Cause): Cause | undefined => (rankOf(b) > rankOf(a) ? b : a);

/** An end that has got this far stands for any larger one. */
const HUGE_BITS = 200n;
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

export const join = (a: Range, b: Range): Range => ({
  ...between([a.low, a.high, b.low, b.high], worse(a.cause, b.cause)),
  origin: a.origin ?? b.origin,
});

export const isUnbounded = (range: Range): boolean => magnitude(range) === UNBOUNDED.high;

/** What a use of its value takes a bigint to be. A hash has wrapped at 64 bits, and any other has not got past 128. */
export function asRead(range: Range, { type }: Expr): Range {
  if (fits(range, 128)) return range;
  if (range.cause?.growth === 'hash') return range.low >= 0n ? unsignedRange(64) : ofType(scalarOf(type));
  return range.low >= 0n ? unsignedRange(128) : signedRange(128);
}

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

const SCALE_BITS = 32n;
const isScale = (range: Range): boolean => range.low === range.high && magnitude(range) >= 2n ** SCALE_BITS;

/** The range of an operation's result. `span` is its place in the source. */
export function exactRange(expr: Expr, given: readonly Range[], span: Span): Range {
  if (expr.kind === 'literal') return between([BigInt(expr.value)]);
  const [operands, byValue] = [operandsOf(expr), operandsByValue(expr, given)];
  const [a, b] = given.map((range, k) => (byValue.includes(k) ? asRead(range, operands[k]) : range));
  const cause = worse(a?.cause, b?.cause);
  const by = (growth: Cause['growth']): Cause | undefined => {
    const isOpen = cause?.growth === 'converted' && (growth === 'product' || growth === 'scaled');
    return worse(cause, { span, growth: isOpen ? 'open' : growth });
  };
  const bySum = (): Cause | undefined =>
    by(isUnbounded(a) && isUnbounded(b) && cause?.growth !== 'converted' ? 'product' : 'sum');
  const byCount = (): Cause | undefined => by(b.high < HUGE_BITS ? 'product' : 'open');
  switch (operationOf(expr)) {
    case 'convert':
      return a;
    case '+':
      return between([a.low + b.low, a.high + b.high], bySum());
    case '-':
      if (!b) return between([-a.low, -a.high], cause);
      return between([a.low - b.high, a.high - b.low], b.origin === 'multiple' ? by('reduced') : bySum());
    case '~':
      return between([~a.low, ~a.high], cause);
    case '*': {
      const ends = corners(a, b, (x, y) => x * y);
      const origin = [a, b].some((factor) => factor.origin === 'quotient') ? 'multiple' : undefined;
      return {
        ...between(ends, by([a, b].some(isMultiplier) ? 'hash' : [a, b].some(isScale) ? 'scaled' : 'product')),
        origin,
      };
    }
    case '/': {
      const size = magnitude(a);
      const ends = b.low > 0n ? corners(a, b, (x, y) => x / y) : b.low < 0n ? [-size, size] : [a.low, a.high, 0n];
      return { ...between(ends), origin: 'quotient' };
    }
    case '%': {
      const largest = most(magnitude(b) - 1n, 0n);
      // A residue that a loop starts small soon fills its modulus. Followed step by step, it would seem to grow for ever.
      const scale = largest < 2n ** 64n ? largest : 1n;
      return between([clamped(a.low * scale, largest), clamped(a.high * scale, largest), 0n]);
    }
    case '<<':
      return shifted(a, b, b.low >= SCALE_BITS ? by('scaled') : byCount());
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
      return between([a.low < 0n ? -size : 0n, size], byCount());
    }
    case 'bigintOfNumber':
      return scalarOf(operands[0].type) === 'f64'
        ? { ...UNBOUNDED, cause: by('converted') }
        : ofType(scalarOf(operands[0].type));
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
