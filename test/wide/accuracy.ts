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
