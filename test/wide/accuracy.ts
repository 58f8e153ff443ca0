// The bounds that docs/64-bit.md gives for Math's functions on an f64.
import { bitsOf } from './operands.js';

export const FUNCTIONS = [
  ...(['exp', 'expm1', 'log', 'log2', 'log10', 'log1p', 'pow', 'cbrt', 'hypot'] as const),
  ...(['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2'] as const),
  ...(['sinh', 'cosh', 'tanh', 'asinh', 'acosh', 'atanh'] as const),
];

/** From JavaScript's result, which is itself not always the nearest double. */
export const ulpsOf = (name: string): number => (name === 'pow' ? 4 : 2);

/** How many doubles apart. A NaN is far from every number, and so is a zero from the other. */
export function stepsBetween(a: number, b: number): number {
  return Number.isNaN(a) === Number.isNaN(b) ? Math.abs(Number(bitsOf(a) - bitsOf(b))) : Infinity;
}

const POINT = 1300n;
const ONE = 1n << POINT;
const toFixed = (x: number): bigint => BigInt(x * 2 ** 60) << (POINT - 60n);

/** `base ** exponent`. Past an exponent of 2³¹ Node 20's is off by up to hundreds of ULP, so series give those. */
export function power(base: number, exponent: number): number {
  const given = base ** exponent;
  if (!(Math.abs(exponent) > 2 ** 31) || !Number.isFinite(given) || [0, 1].includes(Math.abs(given))) return given;
  const shortfall = ONE - toFixed(Math.abs(base));
  let logarithm = 0n;
  for (let n = 1n, term = shortfall; n < 12n; n++, term = (term * shortfall) >> POINT) logarithm -= term / n;
  const root = (logarithm * toFixed(exponent)) >> (POINT + 16n);
  let result = 0n;
  for (let n = 1n, term = ONE; n < 20n; term = ((term * root) >> POINT) / n++) result += term;
  for (let k = 0; k < 16; k++) result = (result * result) >> POINT;
  const spare = result.toString(2).length - 100;
  return Math.sign(given) * Number(result >> BigInt(spare)) * 2 ** -99 * 2 ** (spare + 99 - Number(POINT));
}
