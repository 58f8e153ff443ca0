// Kernels that store to narrow typed arrays, in the patterns that decide how threads share words.
import { code, joined, optional, print, type Code } from './code.js';
import type { Dice } from './dice.js';
import type { Argument, Program, Triple } from './programs.js';

export const ARRAYS = [
  ['u8', Uint8Array],
  ['u8', Uint8ClampedArray],
  ['i8', Int8Array],
  ['u16', Uint16Array],
  ['i16', Int16Array],
] as const;

/** Some are long enough for an invocation with several groups. */
const LAUNCHES: readonly Triple[] = [
  [21, 1, 1],
  [70, 1, 1],
  [8300, 1, 1],
  [12, 5, 1],
  [531, 3, 1],
  [6, 3, 2],
  [5, 9, 1],
  [8, 3, 2],
  [101, 9, 5],
];

const TURNED = [
  '(globalId.x * height + globalId.y)',
  '(globalId.y * width + width - 1 - globalId.x)',
  '((height - 1 - globalId.y) * width + globalId.x)',
];

/** A buffer, and an index of it for a number from 0 to `step` − 1. No two threads share one of an output. */
interface Memory {
  readonly name: string;
  readonly step: number;
  at(position: number | string): string;
}

export function narrow(dice: Dice): Program {
  const threads = dice.pick(LAUNCHES);
  // Such a kernel is a plain map, which never leaves its buffers.
  const isDense = dice.chance(30);
  const spare = dice.pick([0, 0, 1, 3]);
  const [width, height, depth] = [threads[0] - spare, threads[1], threads[2]];
  const count = width * height * depth;
  const args: Argument[] = [
    { name: 'width', declared: 'i32', value: width },
    { name: 'height', declared: 'i32', value: height },
    { name: 'base', declared: 'i32', value: dice.int(0, 5) },
  ];
  const memory = (name: string, isInput: boolean): Memory => {
    const [[element, Kind], step] = [dice.pick(ARRAYS), dice.pick([1, 1, 1, 2, 3, 4])];
    // Sometimes it ends before the last threads' elements.
    const length = count * step + (isDense ? 14 : dice.pick([-3, 0, 6, 6]));
    const seed = dice.word() | 1;
    const data = [...Kind.from({ length }, (_, k) => Math.imul(k + 1, seed * 40503) >> 9)];
    args.push({ name, declared: isInput ? `Readonly<${Kind.name}>` : Kind.name, element, data });
    const first =
      dice.pick([
        'i',
        'i',
        'i',
        'i',
        `(${count - 1} - i)`,
        '(Math.floor(i / 5) * 5 + (i % 5))',
        ...(height > 1 && depth === 1 && !isDense ? TURNED : []),
      ]) + (step > 1 ? ` * ${step}` : '');
    const offset = dice.pick(['', '', ' + base', ' + 1']);
    return { name, step, at: (position) => `${name}[${first}${offset} + ${position}]` };
  };
  const inputs = dice.many(dice.int(1, 2), (k) => memory(`in${k}`, true));
  const outputs = dice.many(dice.pick([1, 1, 2, 3]), (k) => memory(`out${k}`, false));

  const own = (output = dice.pick(outputs)): string => output.at(dice.int(0, output.step - 1));
  // Out of range, JavaScript reads undefined.
  const value = (level: number): Code =>
    dice.choose(
      [4, () => code`(${dice.pick(inputs).at(dice.int(isDense ? 0 : -2, 3))} | 0)`],
      [1, () => code`(${own()} | 0)`],
      [1, () => code`${dice.pick([isDense ? 'base' : 'i', 'sum', '200', '(-70)'])}`],
      [level > 0 && 6, () => code`(${value(level - 1)} ${dice.pick(['+', '-', '^', '* 3 +'])} ${value(level - 1)})`],
    );
  const statement = (level: number): Code =>
    dice.choose(
      [5, () => code`${own()} ${dice.pick(['=', '=', '=', '+=', '^='])} ${value(2)};`],
      [1, () => code`${own()} = (${value(1)} & 1023) * 0.25;`],
      [
        3,
        (output = dice.pick(outputs)) =>
          code`for (let c = 0; c < ${output.step}; c++) ${output.at('c')} = ${value(1)} + c;`,
      ],
      [
        1,
        () => code`for (let c = 0; c < ${dice.pick(['5', 'base + 7'])}; c++) sum += ${dice.pick(inputs).at('c')} | 0;`,
      ],
      [level > 0 && 1, () => code`if (${value(0)} & 4) return;`],
      [level > 0 && 2, () => code`if (${value(0)} & 1) { ${statement(0)} } else { ${optional(statement(0))} }`],
    );

  const lines = [
    `import { globalId, kernel, type i32 } from 'typekernel';`,
    `export const main = kernel((${args.map(({ name, declared }) => `${name}: ${declared}`).join(', ')}) => {`,
    spare > 0 || dice.chance(30) ? 'if (globalId.x >= width) return;' : '',
    `const i = ${depth > 1 ? `(globalId.z * ${height} + globalId.y) * width + ` : height > 1 ? 'globalId.y * width + ' : ''}globalId.x;`,
    'let sum = 0;',
    ...dice.many(dice.int(0, 3), () => optional(statement(1))),
    code`${own()} = ${value(1)} + sum;`,
    '});',
  ];
  const tree = joined(lines, '\n');
  return { tree, source: print(tree), threads, args };
}
