// Kernels of short, dense integer formulas. A driver's peephole rules fire on these, and seldom in a long program.
import { code, joined, optional, orElse, print, type Code } from './code.js';
import type { Dice } from './dice.js';
import type { Program } from './programs.js';

const FORMULAS = 16;
const THREADS = 512;
// TypeScript may read `<` and `<<` as the start of type arguments, so those two stand in helpers.
const ORDERS = ['<=', '>', '>='];

function operand(dice: Dice, depth: number): Code {
  return dice.chance(20) ? code`(${dice.word()})` : formula(dice, depth);
}

function condition(dice: Dice, depth: number): Code {
  const [left, right] = [formula(dice, dice.int(0, depth)), operand(dice, dice.int(0, depth))];
  const order = dice.pick(ORDERS);
  return dice.choose(
    [3, () => code`((${left}) ${order} (${right}))`],
    [3, () => code`((${left} >>> 0) ${order} (${right} >>> 0))`],
    [1, () => code`(${left} === ${right})`],
    [1, () => code`(${condition(dice, 0)} ${dice.pick(['&&', '||'])} ${condition(dice, 0)})`],
  );
}

/** An i32 that is not a constant. */
function formula(dice: Dice, depth: number): Code {
  if (depth <= 0) return code`${dice.pick(['a', 'a', 'b', 'b', 'c'])}`;
  const x = () => formula(dice, dice.int(depth - 2, depth - 1));
  const y = () => operand(dice, dice.int(0, depth - 1));
  const extreme = dice.pick(['Math.min', 'Math.max']);
  const divisor = dice.pick([2, 3, 7, 8, -1, -2, -5]);
  const [vector, axis] = [dice.pick(['vec2i', 'vec2i', 'vec2u']), dice.pick(['x', 'y'])];
  const pair = () => code`${vector}(vec2i(${x()}, ${y()}))`;
  const chosen = dice.choose(
    [2, () => code`(${pair()}.${dice.pick(['add', 'sub', 'mul', 'div', 'mod', 'shr', 'xor'])}(${pair()}).${axis} | 0)`],
    [2, () => code`(${dice.pick(['min', 'max'])}(${pair()}, ${pair()}).${axis} | 0)`],
    [1, () => code`${dice.pick(['abs', ''])}(vec2i(${x()}, ${y()}).neg()).${axis}`],
    [1, () => code`(select(${pair()}, ${pair()}.yx, ${pair()}.${dice.pick(['lt', 'ge'])}(${pair()})).${axis} | 0)`],
    // Inexact, but far from a half.
    [1, () => code`(Math.round(((${x()} & 255) * 0.1 - (${y()} & 255) / 5) * 10) | 0)`],
    [3, () => code`(-${x()} | 0)`],
    [1, () => code`(~${x()})`],
    [1, () => code`i32(${condition(dice, 0)})`],
    [1, () => code`(${condition(dice, 0)} ? ${dice.int(-1, 1)} : ${dice.int(-1, 1)})`],
    [2, () => code`(Math.abs(${x()}) | 0)`],
    [1, () => code`Math.sign(${x()})`],
    [3, () => code`${extreme}(${x()}, ${y()})`],
    [3, () => code`${extreme}(${y()}, ${x()})`],
    [2, () => code`(${extreme}(${x()} >>> 0, ${y()} >>> 0) | 0)`],
    [1, () => code`clamp(${x()}, ${y()}, ${y()})`],
    [3, () => code`((${y()} ${dice.pick(['+', '-', '&', '|', '^', '>>', '>>>'])} ${x()}) | 0)`],
    [2, () => code`((${x()} ${dice.pick(['+', '-', '&', '>>', '>>>'])} ${y()}) | 0)`],
    [1, () => code`Math.imul(${x()}, ${y()})`],
    [1, () => code`((${x()} ${dice.pick(['/', '%'])} ${divisor}) | 0)`],
    [1, () => code`(ints[${x()}] | 0)`],
    [1, () => code`(ints[${x()} >>> 0] | 0)`],
    [4, () => code`(${condition(dice, 1)} ? ${x()} : ${y()})`],
    // A load keeps the branches from becoming a select.
    [2, () => code`(${condition(dice, 0)} ? ${y()} : ${condition(dice, 0)} ? ints[c & 255] : ${x()})`],
    [2, () => code`${dice.pick(['smaller', 'larger', 'shifted'])}(${x()}, ${y()})`],
  );
  return orElse(chosen, 'a', 'b', 'c');
}

export function formulas(dice: Dice): Program {
  const width = dice.pick([THREADS, THREADS, 32]);
  const lines = [
    `import { abs, clamp, globalId, i32, kernel, max, min, select, vec2i, vec2u } from 'typekernel';`,
    'const smaller = (x: i32, y: i32): i32 => (x < y ? x : y);',
    'const shifted = (x: i32, y: i32): i32 => x << y;',
    'function larger(x: i32, y: i32): i32 { if (y > x) x = y; return x; }',
    'export const main = kernel((ints: readonly i32[], out: i32[]) => {',
    `const thread = ${width < THREADS ? `globalId.y * ${width} + ` : ''}globalId.x;`,
    // Each formula loads numbers of its own, since a driver does not fuse a value that is used twice.
    ...dice.many(FORMULAS, (k) => {
      const inputs = ['a', 'b', 'c'].map((name, n) => `${name} = ints[thread + ${3 * k + n}]`).join(', ');
      return optional(code`{ const ${inputs}; out[thread * ${FORMULAS} + ${k}] = ${formula(dice, dice.int(2, 4))}; }`);
    }),
    '});',
  ];
  const tree = joined(lines, '\n');
  const ints = dice.many(THREADS + 3 * FORMULAS, () => dice.word());
  const args = [
    { name: 'ints', declared: 'readonly i32[]', element: 'i32', data: ints },
    { name: 'out', declared: 'i32[]', element: 'i32', data: new Array(THREADS * FORMULAS).fill(0) },
  ] as const;
  return { tree, source: print(tree), threads: [width, THREADS / width, 1], args };
}
