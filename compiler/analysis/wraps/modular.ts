// Modular arithmetic, as in `(seed * 48271) % 2147483647`. Its numbers grow as large as the modulus, so that tells
// whether a product wraps, where the factors' own ranges do not.
import { isPowerOfTwo } from '../../ir/arithmetic.js';
import type { Span } from '../../ir/span.js';
import type { Facts } from '../facts.js';
import { allValuesOf } from '../intervals.js';
import type { Value } from '../values.js';
import type { Doubt } from './doubts.js';
import type { Known } from './expressions.js';

/** One that may overflow. */
export interface Product {
  readonly span: Span;
  readonly factors: readonly Known[];
}

const DEEPEST = 4;
/** How large an id or a counter is taken to be. */
const USUAL_COUNT = 2 ** 20;

const has = ({ doubts }: Known, kind: Doubt['kind']): boolean => doubts.some((doubt) => doubt.kind === kind);

export const termsOf = (sum: Value, depth = DEEPEST): Value[] =>
  depth > 0 && ['+', '-', 'convert'].includes(String(sum.operation))
    ? sum.operands.flatMap((term) => termsOf(term, depth - 1))
    : [sum];

/** The products among the terms of a remainder's dividend that are likely to have wrapped. */
export function wrappedUnder(facts: Facts, products: Map<Value, Product>, dividend: Value, divisor: Value): Product[] {
  const constantOf = (value: Value): number | undefined => {
    const [least, most] = facts.intervalOf(value);
    return least === most ? Math.abs(most) : undefined;
  };
  const modulus = constantOf(divisor);
  // The low bits are right.
  if (modulus !== undefined && isPowerOfTwo(modulus)) return [];

  const isCount = (factor: Known): boolean =>
    constantOf(factor.value) === undefined && !has(factor, 'data') && !has(factor, 'residue');
  const sizeOf = (factor: Known): number =>
    constantOf(factor.value) ??
    Math.min(
      Math.max(...facts.intervalOf(factor.value).map(Math.abs)),
      modulus!,
      isCount(factor) ? USUAL_COUNT : Infinity,
    );

  return termsOf(dividend).flatMap((term) => {
    const product = products.get(term);
    if (!product) return [];
    const [a, b] = product.factors;
    if (modulus === undefined) return has(a, 'residue') && has(b, 'residue') ? product : [];
    // As `y * width` is, which a buffer's length bounds.
    const isIndex = a.value !== b.value && [a, b].some(isCount) && !(constantOf(a.value) ?? constantOf(b.value));
    return !isIndex && sizeOf(a) * sizeOf(b) > allValuesOf(term.type)[1] ? product : [];
  });
}
