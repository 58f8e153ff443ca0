// JavaScript's integers do not wrap at 32 bits. These marks on scalar integer expressions say which number JavaScript
// has where a kernel has only its bits. They change no result: analysis/wraps/ and passes/lower/carries/ read them.
import type { Expr, ExprOf } from './nodes.js';
import type { Span } from './span.js';
import { scalarType, type ScalarType } from './types.js';

export type IntegerKind = 'i32' | 'u32';

/** Of an operation or a conversion whose result JavaScript keeps whole. Any other operation works on bits there too. */
export interface Overflow {
  /** Whether a float that is made from it has the whole result. If not, the wrapped one is its meaning. */
  readonly widens: boolean;
  readonly span: Span;
}

/**
 * The uses that depend on a number's value, and what to call them. `saturated` is `i32(x)` of a u32. `matched` is
 * `equated` for a number of unknown sign, whose partner has no top bit. `reduced` is for a remainder.
 */
export const USE_WORDS = {
  float: 'made a float',
  compared: 'compared',
  equated: 'compared',
  matched: 'compared',
  divided: 'divided',
  reduced: 'divided',
  saturated: 'converted',
  converted: 'converted',
  printed: 'printed',
} as const;
export type Use = keyof typeof USE_WORDS;

/** The bits are taken as that type from here on. Without a use JavaScript does the same, as in `x >>> 0`. */
export interface Reading {
  readonly as: IntegerKind;
  readonly use?: { readonly kind: Use; readonly span: Span };
}

export interface Marks {
  readonly overflow?: Overflow;
  /** Of an operation on bigints: where it is written. */
  readonly written?: { readonly span: Span };
  /** Of a comparison, division or conversion to an integer: its operands are floats that are whole numbers. */
  readonly ofWholes?: boolean;
  /** Of a comparison or a division of floats: its first operand is whole, and often has more digits than an f32. */
  readonly ofLarge?: boolean;
  /** Of a `wrapToI32`, for the checked CPU: the magnitude from which the float's last digits change no result. */
  readonly shownBelow?: number;
  /** On a comparison: no other one in the shader has these operands. */
  readonly isUnmatched?: boolean;
  /** In the order in which they happen. */
  readonly readings?: readonly Reading[];
}

export const integerKindOf = ({ type }: Expr): IntegerKind | undefined =>
  type.kind === 'scalar' && (type.scalar === 'i32' || type.scalar === 'u32') ? type.scalar : undefined;

/** A conversion between i32 and u32, which keeps the bits. */
export const isReinterpretation = (expr: Expr): expr is ExprOf<'convert'> & { readonly type: ScalarType } =>
  expr.kind === 'convert' && integerKindOf(expr) !== undefined && integerKindOf(expr.operand) !== undefined;

export const bitsBehind = (expr: Expr): Expr =>
  isReinterpretation(expr) && !expr.overflow ? bitsBehind(expr.operand) : expr;

/** Marks an integer as read in its own type. The mark goes inside any reinterpretations, since builders fold those. */
export function withReading(expr: Expr, use?: Reading['use'], as = integerKindOf(expr)): Expr {
  if (!as || expr.kind === 'literal') return expr;
  if (isReinterpretation(expr) && !expr.overflow) return { ...expr, operand: withReading(expr.operand, use, as) };
  const { readings = [] } = expr;
  return readings.at(-1)?.as === as ? expr : { ...expr, readings: [...readings, { as, use }] };
}

/**
 * An integer with its `+`, `-` and `*` done again in a type that does not wrap. `widen` takes an integer to that type.
 * It sees no further back than a variable.
 */
export function unwrappedIn(integer: Expr, widen: (integer: Expr) => Expr): Expr {
  const bits = bitsBehind(integer);
  const { overflow, readings = [] } = bits;
  const isWhole = overflow && readings.every(({ use }) => use);
  const [again, unmarked] = [
    (operand: Expr) => unwrappedIn(operand, widen),
    { overflow: undefined, readings: undefined },
  ];
  if (isWhole && isReinterpretation(bits)) return again(bits.operand);
  if (isWhole && bits.kind === 'binary') {
    const [left, right] = [again(bits.left), again(bits.right)];
    return { ...bits, ...unmarked, type: left.type, left, right };
  }
  if (isWhole && bits.kind === 'unary') {
    const operand = again(bits.operand);
    return { ...bits, ...unmarked, type: operand.type, operand };
  }
  const as = readings.at(-1)?.as ?? integerKindOf(bits)!;
  return widen(as === integerKindOf(bits) ? bits : { kind: 'convert', type: scalarType(as), operand: bits });
}
