// Ordinary TypeScript. Each kernel runs a list of functions, which the cases also call as plain JavaScript.
import { array, copy, globalId, i32, kernel, vec2i, vec3f, type f32, type FixedArray } from 'typekernel';
import * as helpers from './helpers/index.js';
import { Cell, double, triple } from './helpers/index.js';

type Rule = (x: i32) => i32;

function each(rules: readonly Rule[]) {
  return kernel((inputs: readonly i32[], out: i32[]) => {
    for (const [index, rule] of rules.entries()) out[globalId.x * rules.length + index] = rule(inputs[globalId.x]);
  });
}

interface Box {
  low: i32;
  size: { width: i32; height: i32 };
}

const area = ({ size: { width, height: tall } }: Box, [scale, shift = 2]: readonly number[]) =>
  width * tall * scale + shift;
const divmod = (a: i32, b: i32): [i32, i32] => [Math.trunc(a / b), a % b];

function nearest(x: i32): [f32, i32] {
  if (x < 0) return [0.5, 16777217];
  return [x * 0.25, x];
}

export const destructuringRules: Rule[] = [
  (x) => area({ low: 0, size: { width: x, height: 3 } }, [5]),
  (x) => {
    let [a, b] = [x, 1];
    for (let k = 0; k < 5; k++) [a, b] = [b, a + b];
    return a * 100 + b;
  },
  (x) => {
    const [quotient, rest] = divmod(x, 4);
    const [distance, index] = nearest(x);
    return quotient * 10 + rest + i32(distance * 4) + index;
  },
  (x) => {
    const { low, ...others } = { low: x, high: x + 9, step: 3 };
    const [, second, ...tail] = [1, low, 3, others.high];
    return second + tail[1] * others.step + tail.length;
  },
  (x) => {
    let first = 0;
    let other = 0;
    ({ x: first, y: other } = vec2i(x, 4).yx);
    return first * 100 + other;
  },
  (x) => {
    const values = [x, 2, 3];
    [values[0], values[2]] = [values[2], values[0]];
    return values[0] * 100 + values[2];
  },
  (x) => {
    const base: Box = { size: { height: 2, width: x }, low: 1 };
    const moved = { ...base, low: base.low + x };
    return moved.low * 10 + moved.size.width + Math.max(...[1, x, 4]);
  },
];
export const destructuring = each(destructuringRules);

const OFFSETS = [
  [-1, 0],
  [1, 2],
  [3, 5],
] as const;
const SQUARES = Array.from({ length: 8 }, (_, k) => k * k);
const SETTINGS = { gain: 3, limits: { high: 40 } } as const satisfies object;
const PRIMES = firstPrimes(6);

function firstPrimes(count: number): number[] {
  const found: number[] = [];
  candidates: for (let n = 2; found.length < count; n++) {
    for (const prime of found) if (n % prime === 0) continue candidates;
    found.push(n);
  }
  return found;
}

export const tableRules: Rule[] = [
  (x) => {
    let sum = 0;
    for (const [dx, dy] of OFFSETS) sum += dx * x + dy;
    return sum;
  },
  (x) => SQUARES[x & 7]! + PRIMES[Math.abs(x) % PRIMES.length] + OFFSETS[Math.abs(x) % 3][x & 1],
  (x) => Math.min(x * SETTINGS.gain, SETTINGS.limits.high) as i32,
  (x) => (SQUARES[x] ?? -5) + (OFFSETS[x]?.[1] ?? 100),
  (x) => {
    const square = SQUARES[x];
    return square === undefined ? -1 : square;
  },
  (x) => {
    const counts = [0, 0, 0];
    const alias = counts;
    alias[Math.abs(x) % 3] += 5;
    return counts[0] * 100 + counts[1] * 10 + counts[2];
  },
  (x) => {
    const own = copy(SQUARES);
    own[1] = x;
    return own[1] + SQUARES[1];
  },
  (x) => double(x) + triple(x) + helpers.twice(helpers.BIAS) + helpers.Cell.Door + Cell.Both,
];
export const tables = each(tableRules);

function cost(cell: Cell): i32 {
  switch (cell) {
    case Cell.Empty:
      return 1;
    case Cell.Wall:
      return 99;
    case Cell.Door:
      return 5;
  }
}

export const jumpRules: Rule[] = [
  (x) => {
    let sum = 0;
    rows: for (let row = 0; row < 5; row++) {
      for (let column = 0; column < 5; column++) {
        if (column > row) continue rows;
        if (row * column > x) break rows;
        sum += row + column;
      }
      sum += 100;
    }
    return sum;
  },
  (x) => {
    let sum = 0;
    switch (x % 6) {
      case 0:
        sum += 1;
      // falls through
      default:
        sum += 10;
      // falls through
      case 1:
      case -1:
        sum += 100;
        if (x > 3) break;
        sum += 1000;
      // falls through
      case 2:
        sum += 10000;
    }
    return sum;
  },
  (x) => {
    let found = -1;
    search: {
      for (const prime of PRIMES) {
        if (x % prime) continue;
        found = prime;
        break search;
      }
      found = -2;
    }
    return found;
  },
  (x) => cost(x > 4 ? Cell.Door : x > 0 ? Cell.Wall : Cell.Empty),
  (x) => {
    if (x < -5) return 1;
    else if (x < 0) x += 50;
    else if (x === 0) return 2;
    else if (x === 1) x = 30;
    else if (x++ === 2) x *= 7;
    else if (x === 4) return 3;
    else x = -x;
    return x;
  },
  (x) => {
    let turns = 0;
    let left = Math.abs(x);
    do {
      if (left % 2) continue;
      turns += 10;
    } while ((turns++, left-- > 0));
    while (true) if (++turns % 7 === 0) return turns;
  },
  (x) => {
    switch (true) {
      case x < 0:
        return 1;
      case x < 3:
        return 2;
    }
    return 3;
  },
];
export const jumps = each(jumpRules);

function scaled(x: i32, factor = 3, offset: i32 = factor * 2, extra?: number): i32 {
  return x * factor + offset + (extra ?? 0);
}

function total<T extends number>(...values: T[]): number {
  let sum = 0;
  for (const value of values) sum += value;
  return sum;
}

function filled<T>(length: number, value: (index: i32) => T): T[] {
  const items = array<T>(length);
  for (let k = 0; k < length; k++) items[k] = value(k);
  return items;
}

const compose =
  (f: Rule, g: Rule): Rule =>
  (x) =>
    g(f(x));

function counter(start: i32) {
  let count = start;
  return { next: () => count++, peek: () => count };
}

function lastOf<T>(items: FixedArray<T, 3>): T {
  return items[2];
}

export const functionRules: Rule[] = [
  (x) => scaled(x) + scaled(x, 5) + scaled(x, undefined, 1) + scaled(1, 1, 1, x),
  (x) => total(x, 2, x * x),
  (x) => filled(4, (k): i32 => k * x)[3] + i32(filled<f32>(2, (k) => k + 0.5)[1] * 2),
  compose(
    compose(double, triple),
    compose((x) => x - 1, Math.abs),
  ),
  (x) => {
    let calls = 0;
    const note = (value: i32) => {
      calls = calls * 10 + value;
      return value;
    };
    const result = note(1) > x && note(2) > 0 ? note(3) : note(4) || note(5);
    return calls * 10 + result;
  },
  (x) => {
    const [a, b] = [counter(x), counter(100)];
    return a.next() * a.next() + b.next() + a.peek() + b.peek();
  },
  (x) => {
    return hoisted(x) + i32(lastOf([vec3f(1), vec3f(2), vec3f(x)]).z);
    function hoisted(y: i32): i32 {
      return x * y;
    }
  },
];
export const functions = each(functionRules);

export const orderRules: Rule[] = [
  (x) => x + x++ * 10 + x * 100 + --x * 1000,
  (x) => {
    const values = [1, 2, 3, 4];
    let k = x & 1;
    values[k] = values[++k] * 10 + k;
    values[k++] *= k;
    return values[0] + values[1] * 7 + values[2] * 49 + values[3] * 343;
  },
  (x) => {
    let y = 0;
    const z = (y = x + 1) + (y *= 2) + y;
    return z + (x && 5) + (x || 7) + i32(!x) + +(x > 2) + Number(Boolean(x));
  },
  (x) => {
    let y = x;
    y ||= 9;
    x &&= y + 1;
    return x * 100 + y;
  },
  (x) => {
    const state = { value: x };
    const bump = () => (state.value += 3);
    return vec2i(state.value, bump()).x * 100 + state.value + Math.min(state.value, bump());
  },
];
export const order = each(orderRules);
