// Sums and products of i32 that leave out what plainly changes nothing.
import { binary, literal } from './build.js';
import type { Expr } from './nodes.js';

export const int = (value: Expr | number): Expr => (typeof value === 'number' ? literal('i32', value) : value);

export const isLiteral = (expr: Expr, value: number): boolean => expr.kind === 'literal' && expr.value === value;

export function plus(left: Expr | number, right: Expr | number): Expr {
  const [a, b] = [int(left), int(right)];
  if (a.kind === 'literal' && b.kind === 'literal') return int(Number(a.value) + Number(b.value));
  return isLiteral(a, 0) ? b : isLiteral(b, 0) ? a : binary('+', a, b);
}

export function times(left: Expr | number, right: Expr | number): Expr {
  const [a, b] = [int(left), int(right)];
  if (a.kind === 'literal' && b.kind === 'literal') return int(Math.imul(Number(a.value), Number(b.value)));
  if (isLiteral(a, 0) || isLiteral(b, 0)) return int(0);
  // A literal goes last, so that equal products are spelled alike.
  return a.kind === 'literal' ? times(b, a) : isLiteral(b, 1) ? a : binary('*', a, b);
}

export const isPowerOfTwo = (number: number): boolean => Number.isInteger(Math.log2(number));
