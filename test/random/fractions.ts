// Inexact floats, and vectors of them. Each is truly a whole number of tenths, hundredths or the like, and so few of
// them that no target's rounding errors come near half of one. Rounded to that unit, it is the same everywhere.
import { code, joined, orElse, type Code } from './code.js';
import { condition } from './conditions.js';
import { small } from './numbers.js';
import { num, type Num, type Scope } from './scope.js';

/** A few dozen roundings, of 3 * 2 ** -23 each, stay below a quarter of a unit. */
const MOST_UNITS = 2 ** 14;

interface Fraction {
  readonly text: Code;
  readonly denominator: number;
  /** At least the magnitude of the value, and of every term in it. */
  readonly size: number;
}

const units = ({ denominator, size }: Fraction): number => denominator * size;
const divisorOf = (a: number, b: number): number => (b === 0 ? a : divisorOf(b, a % b));

const sum = (text: Code, a: Fraction, b: Fraction): Fraction => ({
  text,
  denominator: (a.denominator * b.denominator) / divisorOf(a.denominator, b.denominator),
  size: a.size + b.size,
});

const product = (text: Code, a: Fraction, b: Fraction): Fraction => ({
  text,
  denominator: a.denominator * b.denominator,
  size: Math.max(a.size, 1) * Math.max(b.size, 1),
});

function leaf(scope: Scope): Fraction {
  const whole = small(scope, 1);
  const [scale, denominator, factor] = scope.dice.pick([
    ['* 0.1', 10, 0.1],
    ['* -0.3', 10, 0.3],
    ['* 1.2', 5, 1.2],
    ['/ 3', 3, 1 / 3],
    ['/ 7', 7, 1 / 7],
  ] as const);
  return { text: code`(${whole} ${scale})`, denominator, size: Math.max(...whole.range.map(Math.abs)) * factor };
}

function vector(scope: Scope, length: number, depth: number): Fraction {
  const { dice } = scope;
  if (depth <= 0) {
    const components = dice.many(dice.pick([1, length]), () => leaf(scope));
    const texts = components.map(({ text }) => text);
    const text = code`vec${length}f(${joined(texts, ', ')})`;
    return { ...components.reduce((a, b) => sum(text, a, b)), text };
  }
  const a = vector(scope, length, depth - 1);
  const b = dice.chance(50) ? vector(scope, length, 0) : leaf(scope);
  return dice.choose(
    [3, () => sum(code`${a.text}.${dice.pick(['add', 'sub'])}(${b.text})`, a, b)],
    [2, () => product(code`${a.text}.mul(${b.text})`, a, b)],
    [2, () => sum(code`${dice.pick(['min', 'max'])}(${a.text}, ${b.text})`, a, b)],
    [1, () => ({ ...a, text: code`abs(${a.text}.neg())` })],
    [1, () => ({ ...a, text: code`${a.text}.${'wzyx'.slice(-length)}` })],
  );
}

function fraction(scope: Scope, depth: number): Fraction {
  const { dice } = scope;
  if (depth <= 0) return leaf(scope);
  const [a, b] = [fraction(scope, depth - 1), fraction(scope, dice.int(0, depth - 1))];
  const length = dice.int(2, 4);
  const component = (): Fraction => {
    const all = vector(scope, length, dice.int(1, 2));
    return { ...all, text: code`${all.text}.${'xyzw'[dice.int(0, length - 1)]}` };
  };
  const dot = (): Fraction => {
    const [u, v] = dice.many(2, () => vector(scope, length, 0));
    const term = product(code`dot(${u.text}, ${v.text})`, u, v);
    return { ...term, size: term.size * length };
  };
  const mixed = (): Fraction => {
    const both = sum(code`mix(${a.text}, ${b.text}, 0.2)`, a, b);
    return { ...both, denominator: both.denominator * 5, size: both.size * 2 };
  };
  const made = dice.choose(
    [4, () => sum(code`(${a.text} ${dice.pick(['+', '-'])} ${b.text})`, a, b)],
    [3, () => product(code`(${a.text} * ${b.text})`, a, b)],
    [2, () => sum(code`Math.${dice.pick(['min', 'max'])}(${a.text}, ${b.text})`, a, b)],
    [1, () => sum(code`(${condition(scope, 0)} ? ${a.text} : ${b.text})`, a, b)],
    [1, () => ({ ...a, text: code`${dice.pick(['-', 'Math.abs', 'Math.fround'])}(${a.text})` })],
    [1, mixed],
    [4, component],
    [2, dot],
  );
  return units(made) <= MOST_UNITS ? made : a;
}

/** A fraction, counted in its own unit. */
export function countedFraction(scope: Scope, depth: number): Num {
  const made = fraction(scope, Math.min(depth, 2));
  const most = Math.ceil(units(made));
  return num(code`(Math.round(${made.text} * ${made.denominator}) | 0)`, 'i32', [-most, most]);
}

/** The threshold lies halfway between two values that the fraction can have. */
export function fractionTest(scope: Scope): Code {
  const { text, denominator } = fraction(scope, 1);
  const threshold = (scope.dice.int(-3, 9) + 0.5) / denominator;
  return orElse(code`(${text} ${scope.dice.pick(['<=', '>', '>='])} ${threshold})`, 'true', 'false');
}
