// Math's functions on doubles, as plain JavaScript. They use only integers, so every GPU gives these same bits.
import { vec2u } from 'typekernel';
import { expect, test } from 'vitest';
import * as library from '../../runtime/lang/wide/index.js';
import { bitsOf, doubleOf, Operands } from './operands.js';
import { FUNCTIONS, power, stepsBetween, ulpsOf } from './accuracy.js';

const [first, second] = new Operands(3).arguments(600);
const wordsOf = (bits: bigint) => vec2u(Number(bits & 0xffffffffn), Number(bits >> 32n));

function ours(name: (typeof FUNCTIONS)[number], a: number, b = 0): number {
  const { x, y } = library[`${name}F64`](wordsOf(bitsOf(a)), wordsOf(bitsOf(b)));
  return doubleOf(BigInt(x) | (BigInt(y) << 32n));
}

test.each(FUNCTIONS)('%s is within its bound of Math', (name) => {
  const far = Array.from(first, (a, i) => [doubleOf(a), doubleOf(second[i])]).filter(
    ([a, b]) => stepsBetween(ours(name, a, b), Math[name](a, b)) > ulpsOf(name),
  );
  expect(far).toEqual([]);
});

test('pow keeps its digits for a huge exponent', () => {
  expect(power(0.9999998807907139, 2488903746.335511)).toBe(1.3951759224580371e-129);
  for (let k = 22; k <= 52; k++) {
    const [base, exponent] = [1 + (-1) ** k * 2 ** -k, (530 + 5.3 * (k - 22)) * 2 ** k];
    expect(stepsBetween(ours('pow', base, exponent), power(base, exponent))).toBeLessThanOrEqual(ulpsOf('pow'));
  }
});

test('a result that a double can hold comes out exactly', () => {
  for (let n = 0; n <= 22; n++) {
    expect([ours('pow', 10, n), ours('log10', Number(`1e${n}`))]).toEqual([Number(`1e${n}`), n]);
    expect([ours('pow', -3, n), ours('cbrt', n * n * n)]).toEqual([Number((-3n) ** BigInt(n)), n]);
    expect([ours('log2', 2 ** (-48 * n - 18)), ours('hypot', 3 * n, 4 * n)]).toEqual([-48 * n - 18, 5 * n]);
  }
});
