// Kernels of bigints and doubles. No bigint whose value counts is past 128 bits, so all must give JavaScript's answer.
import { code, joined, optional, orElse, print, type Code } from './code.js';
import type { Dice } from './dice.js';
import type { Program } from './programs.js';

const THREADS = 64;
const RESULTS = 4;
const LOCALS = ['a', 'b', 'pair.first', 'pair.second', 'list[n & 1]'];
/** A local starts with 64 bits, and each statement may add to it. */
const LOCAL_BITS = 80;
const LITERALS = [0n, 1n, -1n, 3n, 8n, -16n, 1000003n, 2n ** 32n, 2n ** 63n, -(2n ** 63n), 2n ** 64n - 1n, 2n ** 64n];
const DOUBLES = [0, 0.1, -2.5, 3, 1e-310, 1e300, 2 ** 53, -1234567890.123, Infinity, NaN];

/** Its magnitude is at most 2 to the power of `bits`. */
type Sized = readonly [text: Code, bits: number];

function within(dice: Dice, [text, bits]: Sized, most: number): Sized {
  if (bits <= most) return [text, bits];
  const kept = Math.min(most, dice.pick([64, 64, 32, 63, 65, 7]));
  return [
    dice.pick([
      code`BigInt.asIntN(${kept}, ${text})`,
      code`BigInt.asUintN(${kept}, ${text})`,
      code`(${text} & ${`${2n ** BigInt(kept) - 1n}n`})`,
    ]),
    kept,
  ];
}

function bigint(dice: Dice, depth: number): Sized {
  const literal = dice.pick(LITERALS);
  if (depth <= 0) {
    return dice.choose<Sized>(
      [5, () => [code`${dice.pick(LOCALS)}`, LOCAL_BITS]],
      [4, () => [code`${dice.pick(['unsigned', 'signed'])}`, 64]],
      [2, () => [code`(${`${literal}n`})`, literal.toString(2).length]],
      [1, () => [code`BigInt(${dice.pick(['n', 'n >>> 0', 'n & 255', 'n * 1000'])})`, 42]],
    );
  }
  const any = () => bigint(dice, dice.int(0, depth - 1));
  const value = (most = 126) => within(dice, any(), most);
  const of = (
    [x, xBits]: Sized,
    operator: string,
    [y, yBits]: Sized,
    bits: (a: number, b: number) => number,
  ): Sized => [code`((${x}) ${operator} (${y}))`, bits(xBits, yBits)];
  const count = (): Sized => (dice.chance(50) ? [code`${`${dice.int(0, 70)}n`}`, 7] : within(dice, any(), 6));
  const divisor = (): Sized =>
    literal && dice.chance(50) ? [code`${`${literal}n`}`, 65] : of(value(125), '|', [code`1n`, 1], (a) => a + 1);
  const [text, bits] = dice.choose<Sized>(
    [5, () => of(any(), dice.pick(['+', '-', '&', '|', '^']), any(), (a, b) => Math.max(a, b) + 1)],
    [3, () => of(any(), '*', any(), (a, b) => a + b)],
    [2, () => of(value(), dice.pick(['/', '%']), divisor(), (a) => a)],
    [2, () => of(value(), '>>', count(), (a) => a + 64)],
    [1, () => [code`shifted(${value()[0]}, ${count()[0]})`, Infinity]],
    [1, () => of([code`0n`, 0], '-', any(), (_, b) => b)],
    [2, () => value(64)],
    [2, () => [code`(${condition(dice, depth - 1)} ? ${value(100)[0]} : ${value(100)[0]})`, 100]],
    [1, () => [code`larger(${value(100)[0]}, ${value(100)[0]})`, 100]],
    [1, () => [code`${dice.pick(['i64', 'u64'])}(${dice.chance(50) ? value()[0] : double(dice, 0)})`, 64]],
  );
  return [orElse(text, 'signed'), bits];
}

function condition(dice: Dice, depth: number): Code {
  // Plain numbers would be compared as f32.
  const side = (isBigint: boolean) =>
    isBigint ? within(dice, bigint(dice, depth), 126)[0] : code`f64(${double(dice, depth)})`;
  const isBigint = dice.chance(75);
  // TypeScript may read `<` as the start of type arguments.
  const operator = dice.pick(['<=', '>', '>=', '===', '!==']);
  return code`((${side(isBigint)}) ${operator} (${side(isBigint !== (operator.length < 3 && dice.chance(10)))}))`;
}

function double(dice: Dice, depth: number): Code {
  if (depth <= 0) return code`(${dice.pick(['x', 'x', 'y', 'y', 'n / 7', 'tenths', dice.pick(DOUBLES)])})`;
  const any = () => double(dice, dice.int(0, depth - 1));
  return orElse(
    dice.choose(
      [6, () => code`(${any()} ${dice.pick(['+', '+', '-', '*', '*', '/', '%'])} ${any()})`],
      [2, () => code`${dice.pick(['-', 'Math.abs', 'Math.sqrt', 'Math.floor', 'Math.trunc'])}(x + ${any()})`],
      [1, () => code`Math.${dice.pick(['min', 'max'])}(y, ${any()})`],
      [1, () => code`Number(${within(dice, bigint(dice, 1), 126)[0]})`],
      [1, () => code`((x * ${any()}) | 0)`],
    ),
    'x',
  );
}

function statement(dice: Dice, depth: number): Code {
  const inner = () => statement(dice, depth - 1);
  return optional(
    dice.choose(
      [
        5,
        () =>
          code`${dice.pick(LOCALS)} ${dice.pick(['=', '=', '+=', '-=', '^='])} ${within(dice, bigint(dice, 2), 66)[0]};`,
      ],
      [1, () => code`pair = { first: ${dice.pick(LOCALS)}, second: pair.first };`],
      [1, () => code`y = ${double(dice, 2)};`],
      [depth > 0 && 2, () => code`if (${condition(dice, 0)}) { ${inner()} } else { ${inner()} }`],
      [
        depth > 0 && 2,
        () =>
          code`for (let k = n & 3; k > 0; k--) { ${inner()} if (${condition(dice, 0)}) ${dice.pick(['break', 'continue'])}; ${inner()} }`,
      ],
    ),
  );
}

export function wide(dice: Dice): Program {
  const lines = [
    `import { f64, globalId, i64, kernel, u64, type i32 } from 'typekernel';`,
    'const shifted = (x: bigint, count: bigint): bigint => x << count;',
    'function larger(x: bigint, y: bigint): bigint { if (y > x) x = y; return x; }',
    'export const main = kernel((ints: readonly i32[], given: readonly f64[], words: i32[], doubles: f64[]) => {',
    'const i = globalId.x, n = ints[i], x = given[i], tenths = (n & 15) * 0.1;',
    'const signed = (BigInt(ints[i + 1]) << 32n) | BigInt(ints[i + 2] >>> 0), unsigned = BigInt.asUintN(64, signed * 77n + BigInt(n));',
    'let a = unsigned, b = 5n, y = given[i + 1], pair = { first: signed, second: 0n };',
    'const list = [unsigned, 1n];',
    ...dice.many(dice.int(1, 5), () => statement(dice, 2)),
    ...dice.many(RESULTS, (k) => {
      const parts = [0, 1, 2].map(
        (word) => `words[(i * ${RESULTS} + ${k}) * 3 + ${word}] = Number(BigInt.asIntN(32, r >> ${32 * word}n));`,
      );
      return optional(code`{ const r = ${within(dice, bigint(dice, 3), 126)[0]}; ${parts.join(' ')} }`);
    }),
    // Adding zero drops the sign of a zero, which a trial's JSON does not keep.
    optional(code`doubles[i] = ${double(dice, 2)} + y + 0;`),
    '});',
  ];
  const tree = joined(lines, '\n');
  const args = [
    { name: 'ints', declared: 'readonly i32[]', element: 'i32', data: dice.many(THREADS + 2, () => dice.word()) },
    {
      name: 'given',
      declared: 'readonly f64[]',
      element: 'f64',
      data: dice.many(THREADS + 1, () => (dice.chance(30) ? dice.pick(DOUBLES) : dice.word() / 7 + 0)),
    },
    { name: 'words', declared: 'i32[]', element: 'i32', data: new Array(THREADS * RESULTS * 3).fill(0) },
    { name: 'doubles', declared: 'f64[]', element: 'f64', data: new Array(THREADS).fill(0) },
  ] as const;
  return { tree, source: print(tree), threads: [THREADS, 1, 1], args };
}
