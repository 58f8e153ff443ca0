// Kernels whose narrow stores have an index in a mixed radix of ids and counters. No two threads share an element, but the
// order of the digits, their padding and the buffer's start decide whether they share a word.
import { code, joined, optional, print, type Code } from './code.js';
import type { Dice } from './dice.js';
import { ARRAYS } from './narrow.js';
import type { Argument, Program, Triple } from './programs.js';

interface Digit {
  readonly text: string;
  readonly count: number;
  /** The loop or branch that the store needs around it. */
  readonly around?: string;
}

const WORKGROUPS: readonly Triple[] = [
  [8, 1, 1],
  [16, 1, 1],
  [6, 1, 1],
  [4, 3, 1],
  [8, 2, 1],
];

export function digits(dice: Dice): Program {
  const workgroupSize = dice.chance(50) ? dice.pick(WORKGROUPS) : undefined;
  const groups = [dice.int(1, 3), dice.pick([1, 1, 2])];
  const threads: Triple = workgroupSize
    ? [groups[0] * workgroupSize[0], groups[1] * workgroupSize[1], 1]
    : [dice.pick([5, 8, 12, 22, 600]), dice.pick([1, 1, 3]), dice.pick([1, 1, 1, 2])];
  const args: Argument[] = [];
  const number = (value: number): string => {
    const declared = dice.pick(['', 'i32', 'i32', 'Const<i32>']);
    return declared ? `n${args.push({ name: `n${args.length}`, declared, value }) - 1}` : `${value}`;
  };

  let counters = 0;
  const counter = (count: number): Digit => {
    const name = `k${counters++}`;
    const test = dice.pick([() => `< ${number(count)}`, () => `<= ${number(count - 1)}`])();
    return { text: name, count, around: `for (let ${name} = 0; ${name} ${test}; ${name}++)` };
  };
  /** The id as it is, behind a guard, or as the start of a loop. */
  const spread = ({ text, count }: Digit): Digit => {
    const [name, fewer, more] = [`k${counters++}`, dice.int(1, count), dice.int(1, 3 * count + 2)];
    const loop = (start: string, bound: string, step: string): string =>
      `for (let ${name} = ${start}; ${name} < ${bound}; ${name} += ${step})`;
    return dice.choose<Digit>(
      [5, () => ({ text, count })],
      [1, () => ({ text: `(${count - 1} - ${text})`, count })],
      [2, () => ({ text, count: fewer, around: `if (${text} < ${number(fewer)})` })],
      [3, () => ({ text: name, count: more, around: loop(text, number(more), number(count + dice.pick([0, 0, 1]))) })],
      [
        2,
        (size = dice.int(2, 8), chunk = number(size), end = `${text} * ${chunk} + ${chunk}`) => ({
          text: name,
          count: count * size,
          around: loop(`${text} * ${chunk}`, dice.pick([end, `Math.min(${end}, ${number(count * size - 3)})`]), '1'),
        }),
      ],
    );
  };
  const along = (id: string, extents: readonly number[]): Digit[] =>
    extents.flatMap((count, k) => (count > 1 ? { text: `${id}.${'xyz'[k]}`, count } : []));
  const ids = (): Digit[] => {
    if (!workgroupSize || dice.chance(35)) return along('globalId', threads);
    const index = { text: 'localIndex', count: workgroupSize[0] * workgroupSize[1] };
    return [...(dice.chance(50) ? [index] : along('localId', workgroupSize)), ...along('workgroupId', groups)];
  };

  const stores = (name: string): Code[] => {
    const [first, ...others] = ids();
    const list = [spread(first), ...others.map((each) => (dice.chance(25) ? spread(each) : each))];
    if (dice.chance(50)) list.splice(dice.pick([0, 0, dice.int(0, list.length)]), 0, counter(dice.int(2, 5)));
    if (dice.chance(10)) list.reverse();
    // This digit is written out, as channels and planes are.
    const copies = { text: '@', count: dice.pick([1, 1, 1, 2, 3]) };
    list.splice(dice.pick([0, list.length]), 0, copies);

    let step = 1;
    const terms = list.map(({ text, count }) => {
      const term = step === 1 ? text : `${text} * ${number(step)}`;
      step *= count;
      if (step > 1) step = dice.pick([step, step, step + 1, 4 * Math.ceil(step / 4), 4 * Math.ceil(step / 4)]);
      return term;
    });
    const base = dice.pick([0, 0, 0, 4, 1, 2]);
    const index = [...terms, ...(base ? [number(base)] : [])].join(' + ');
    const [element, Kind] = dice.pick(ARRAYS);
    const data = [...Kind.from({ length: step + base - dice.pick([0, 0, 0, 5]) }, (_, k) => k * 37)];
    args.push({ name, declared: Kind.name, element, data });

    const nest = list.flatMap(({ around }) => around ?? []).join(' ');
    const each = dice.many(copies.count, (copy) => {
      const at = index.replace('@', `${copy}`);
      const store = `${name}[${at}] ${dice.pick(['=', '=', '=', '+='])} (${at}) * 7 + seed;`;
      return dice.chance(15) ? `if ((seed + ${at}) & 2) ${store}` : store;
    });
    return dice.chance(70) ? [code`${nest} { ${each.join(' ')} }`] : each.map((store) => code`${nest} { ${store} }`);
  };

  const size = workgroupSize && workgroupSize[0] * workgroupSize[1];
  const exchange = `const tile = shared<i32>(${size}); tile[localIndex] = seed; workgroupBarrier(); seed += tile[0];`;
  const body = [
    'let seed = globalId.x * 3;',
    size ? exchange : dice.chance(25) ? `for (let k = 0; k < ${number(70)}; k++) seed += k;` : '',
    dice.chance(15) ? 'if (seed % 7 === 3) return;' : '',
    ...dice.many(dice.pick([1, 1, 1, 2]), (k) => stores(`out${k}`).map(optional)).flat(),
  ];
  const options = workgroupSize ? `{ workgroupSize: [${workgroupSize.join(', ')}] }, ` : '';
  const lines = [
    `import { globalId, kernel, localId, localIndex, shared, workgroupBarrier, workgroupId } from 'typekernel';`,
    `import type { Const, i32 } from 'typekernel';`,
    `export const main = kernel(${options}(${args.map(({ name, declared }) => `${name}: ${declared}`).join(', ')}) => {`,
    ...body,
    '});',
  ];
  const tree = joined(lines, '\n');
  return { tree, source: print(tree), threads, workgroupSize, args };
}
