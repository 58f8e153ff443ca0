import { expect, test } from 'vitest';
import { Bounded, exact, float, madeWhole, OPERATORS, Undecided, type Traced } from './rounding.js';

const operator = (name: string) => (a: Traced, b: Traced) => OPERATORS[name](a, b) as Traced;
const [add, subtract, multiply, divide, less] = ['+', '-', '*', '/', '<'].map(operator);
const input = (value: number) => new Bounded(Math.fround(value), true);

test('integers, and floats that fit an f32, get no allowance', () => {
  expect(float(subtract(16777217, 16777216)).error).toBe(0);
  expect(exact(multiply(100000, 100000))).toBe(1e10);
  expect(exact(divide(add(input(2.5), 3), 4))).toBe(1.375);
});

test('the bound covers f32 arithmetic in any grouping, and no more than a few roundings', () => {
  const [a, b, c] = [2 ** 24, -(2 ** 24), 0.5];
  const sum = float(add(add(input(a), input(b)), input(c)));
  expect(Math.abs(Math.fround(a + Math.fround(b + c)) - sum.value)).toBeLessThanOrEqual(sum.error);

  const product = float(multiply(input(1234.5), 0.1));
  expect(Math.abs(Math.fround(1234.5 * Math.fround(0.1)) - product.value)).toBeLessThanOrEqual(product.error);
  expect(product.error).toBeLessThan(product.value * 2 ** -21);
});

test('a quotient of whole numbers has one right floor, and other floats near a step have none', () => {
  expect(exact(madeWhole(Math.floor, divide(input(41), 41)))).toBe(1);
  expect(exact(madeWhole(Math.round, divide(100000000, 41)))).toBe(2439024);
  expect(() => madeWhole(Math.floor, multiply(input(10), 0.1))).toThrow(Undecided);
  expect(() => less(input(0.1), 0.1)).toThrow(Undecided);
  expect(less(input(0.1), 0.1001)).toBe(true);
});
