// Maps of narrow numbers, with their elements counted in the many ways that ids, loops and division allow. Most can run as
// one long row, and many store what follows from a single byte. The rest come close to that, and must not.
import { joined, optional, print, code, type Code } from './code.js';
import type { Dice } from './dice.js';
import { ARRAYS } from './narrow.js';
import type { Argument, Program, Triple } from './programs.js';

/** Code that gives `x`, `y` and an element's number `i`, and leaves its braces open. */
interface Counting {
  readonly opening: string;
  readonly threads: Triple;
  readonly workgroupSize?: Triple;
}

function counting(dice: Dice, width: number, height: number, number: (value: number) => string): Counting {
  const [w, h, count, spare] = [number(width), number(height), width * height, dice.pick([0, 0, 1, 70])];
  const split = (id: string): string => `const x = ${id} % ${w}, y = Math.floor(${id} / ${w});`;
  const index = `const i = ${dice.pick([`y * ${w} + x`, `y * ${w} + x`, `x + ${w} * y`, `${w} * (y + 1) - (${w} - x)`])};`;
  const loop = (name: string, start: string, end: string, step = '1'): string =>
    `for (let ${name} = ${start}; ${dice.chance(80) ? `${name} < ${end}` : `${name} <= ${end} - 1`}; ${name} += ${step}) {`;
  // Mesa ends an invocation's loops after 65,535 iterations in all.
  const [some, size] = [dice.pick([count < 1000 ? 1 : 12, 7, 64, 300]), dice.pick([8, 64])];
  const inGroups = (groups: number) => ({ threads: [groups * size, 1, 1], workgroupSize: [size, 1, 1] }) as const;
  const all = dice.pick([`${w} * ${h}`, number(count)]);
  // The rows of one slice of a volume.
  const rows = [10, 9, 7, 2].find((each) => height % each === 0)!;
  const d = number(rows);
  return dice.pick<() => Counting>([
    () => ({
      opening: `const x = globalId.x, y = globalId.z * ${d} + globalId.y; if (${dice.pick(['false', `x >= ${w}`, `globalId.y >= ${d}`, `globalId.y >= ${number(2 ** 30)}`])}) return; ${index}`,
      threads: [width, rows, height / rows],
    }),
    (row = dice.pick([`Math.floor(id / ${w}) % ${d}`, `Math.floor((id % (${w} * ${d})) / ${w})`])) => ({
      opening: `const id = globalId.x, x = id % ${w}, z = ${dice.pick([`Math.floor(id / (${w} * ${d}))`, `Math.floor(Math.floor(id / ${w}) / ${d})`])}, y = z * ${d} + ${row}; ${index}`,
      threads: [count - dice.pick([0, 0, 5]), 1, 1],
    }),
    () => ({
      opening: `const { x, y } = globalId; if (x >= ${w} || y >= ${h}) return; ${index}`,
      threads: [width + spare, height + dice.int(0, 1), 1],
    }),
    () => ({
      opening: `const { x, y } = globalId; ${index}`,
      threads: [width - dice.pick([0, 0, 0, 1]) || 1, height, 1],
    }),
    () => ({ opening: `const i = globalId.x; ${split('i')}`, threads: [count - dice.pick([0, 0, 5]), 1, 1] }),
    () => ({
      opening: `${split('globalId.x')} if (${dice.pick([`y >= ${h}`, `globalId.x >= ${all}`])}) return; ${index}`,
      threads: [count + spare, 1, 1],
    }),
    () => ({
      opening: `const y = globalId.x; if (y < ${h}) { ${loop('x', dice.pick(['0', '0', '0', '1', 'y']), w)} ${index}`,
      threads: [height + spare, 1, 1],
    }),
    () => ({
      opening: `${loop('i', 'globalId.x', all, dice.pick(['threadCount.x', number(some), number(some + 1)]))} ${split('i')}`,
      threads: [some, 1, 1],
    }),
    (chunk = number(some)) => ({
      opening: `const start = globalId.x * ${chunk}; ${loop('i', 'start', `Math.min(start + ${chunk}, ${all})`)} ${split('i')}`,
      threads: [Math.ceil(count / some) + spare, 1, 1],
    }),
    (chunk = dice.pick([4, 16, 50])) => ({
      opening: `${loop('k', '0', number(chunk))} const i = globalId.x * ${number(chunk)} + k; if (i >= ${all}) ${dice.pick(['break', 'return', 'continue'])}; ${split('i')}`,
      threads: [Math.ceil(count / chunk) + spare, 1, 1],
    }),
    () => ({
      opening: `${loop('y', 'globalId.y', h, 'threadCount.y')} ${loop('x', 'globalId.x', w, 'threadCount.x')} ${index}`,
      threads: [some, dice.int(1, 3) + (height >> 8), 1],
    }),
    () => ({
      opening: `const y = workgroupId.x; ${loop('x', 'localIndex', w, `${size}`)} ${index}`,
      ...inGroups(height),
    }),
    () => ({
      opening: `${loop('i', `workgroupId.x * ${size} + localIndex`, all, `numWorkgroups.x * ${size}`)} ${split('i')}`,
      ...inGroups(3),
    }),
    () => ({
      opening: `const i = workgroupId.x * ${size} + localIndex; if (i >= ${all}) return; ${split('i')}`,
      ...inGroups(Math.ceil(count / size)),
    }),
  ])();
}

export function maps(dice: Dice): Program {
  const args: Argument[] = [{ name: 'gain', declared: 'number', value: dice.pick([0.5, 1.25, -2.5, 3]) }];
  const integer = dice.pick(['i32', 'i32', 'u32']);
  const number = (value: number): string => {
    const declared = dice.pick(['', integer, integer, integer, `Const<${integer}>`]);
    return declared ? `n${args.push({ name: `n${args.length}`, declared, value }) - 1}` : `${value}`;
  };
  // A difference of u32 has no known sign.
  const ofKnownSign = (value: string): string => (integer === 'u32' ? `((${value}) >>> 0)` : `(${value})`);
  const [width, height] = dice.pick([
    [1, 50],
    [3, 2900],
    [5, 7],
    [64, 9],
    [1027, 9],
    [2, 8280],
    [17, 530],
    [32, 270],
  ]);
  const { opening, threads, workgroupSize } = counting(dice, width, height, number);
  const channels = dice.pick([1, 1, 1, 2, 3, 4]);
  const inLoop = channels > 1 && dice.chance(50) ? number(channels) : undefined;
  const base = dice.pick([0, 0, 0, 4, 1]);
  const padding = dice.pick([0, 1, 3, 12]);
  const [w, h, pitch] = [width, height, width + padding].map(number);
  const anyPixel = (): string =>
    dice.pick([
      `y * ${pitch} + x`,
      `y * ${pitch} + x`,
      `(${h} - 1 - y) * ${pitch} + x`,
      `y * ${w} + (${w} - 1 - x)`,
      `x * ${h} + y`,
    ]);
  const start = `${inLoop ?? channels}${base ? ` + ${number(base)}` : ''}`;
  const [at, elsewhere] = [dice.chance(55) ? 'i' : anyPixel(), dice.chance(20) ? 'i' : anyPixel()].map(
    (pixel) => `(${pixel}) * ${start}`,
  );
  const source = dice.chance(60) ? at : elsewhere;

  const array = (name: string, length: number): void => {
    const [[element, Kind], seed] = [dice.pick(dice.chance(80) ? ARRAYS.slice(0, 3) : ARRAYS), dice.word() | 1];
    const data = [...Kind.from({ length }, (_, k) => (Math.imul(k + 1, seed * 40503) >> 9) % 300)];
    args.push({ name, declared: Kind.name, element, data });
  };
  array('table', 256);
  for (const name of ['from', 'to']) array(name, (width + padding) * height * channels + base);

  const channel = (c: string): Code => {
    const [own, other] = dice.many(
      2,
      () => `${dice.chance(67) ? `from[${source}` : `to[${at}`} + ${inLoop ? c : dice.int(0, channels - 1)}]`,
    );
    const target = `to[${at} + ${c}]`;
    const key = `table[${dice.pick(['x & 255', 'y & 255', `${ofKnownSign('i')} % ${number(dice.pick([1, 3, 7, 20]))}`, `${ofKnownSign(`i + ${number(dice.pick([5, 40]))}`)} % ${number(dice.pick([7, 20]))}`, '(y % 4) * 4 + (x % 4)'])}]`;
    const extra = dice.pick(['', '', '', '', ` + ${other}`, ' + x', ' + (x ^ y)', ` + ${c}`, ` + ${key}`, ` + ${key}`]);
    const stores = dice.pick([
      `${target} = 255 - ${own}${extra};`,
      `${target} = ${own} * gain${extra};`,
      `${target} = (${own} - 128) * gain + ${own}${extra};`,
      `${target} = table[${own} & 255]${extra};`,
      `${target} *= gain;`,
      `let v = ${own} * gain; if (v > 100) v = 100 - v; else v += 1${extra}; ${target} = v;`,
      `const v = ${own}; ${target} = v + 1; ${target} += Math.floor(v / ${number(7)})${extra};`,
      `let v = gain; if (${dice.pick([own, other, 'x'])} > 2) v = 2; ${target} = ${own} * v;`,
      `let v = ${own} & 255, n = 0; while (v > ${dice.pick(['0', '0', number(3)])}) { n += v & 1; v >>= 1; } ${target} = n${extra};`,
      `let n = 0; for (let k = 0; k < 5; k++) if (${own} & (1 << k)) n += ${dice.pick(['k', 'k', other])}; ${target} = n;`,
      `if (${own} > 99) ${target} = ${own} * gain; else if (${dice.pick([own, own, other])} > 9) ${target} = 7${extra};${dice.pick(['', ` else ${target} = ${own};`])}`,
      `if (${dice.pick([own, other, 'y'])} & 1) ${target} = ${own} * gain;`,
    ]);
    return optional(code`{ ${stores} }`);
  };
  const stores = inLoop
    ? [`for (let c = 0; c < ${inLoop}; c++) {`, channel('c'), '}']
    : dice.many(channels, (c) => channel(`${c}`));
  // A second output may start anywhere in a word, and at a place that the host cannot follow.
  if (dice.chance(30)) {
    const [size, first] = [dice.pick([1, 2, 3, 4]), dice.pick(['0', '1', `(${number(7)} & 2)`, '(table[0] & 1)'])];
    array('mask', width * height * size + 2);
    stores.push(...dice.many(size, (c) => optional(code`mask[i * ${`${size} + ${first} + ${c}`}] ^= x + y;`)));
  }
  const guard = dice.chance(70)
    ? 'true'
    : dice.pick([
        `x >= 1 && y >= ${number(2)}`,
        `x < ${ofKnownSign(`${w} - 2`)}`,
        `${ofKnownSign(`${at} + ${number(9)}`)} < to.length`,
        `${ofKnownSign('2 * i')} > ${number(21)}`,
      ]);
  const carried = dice.chance(8);
  const options = workgroupSize ? `{ workgroupSize: ${workgroupSize[0]} }, ` : '';
  const tree = joined(
    [
      `import { globalId, kernel, localIndex, numWorkgroups, threadCount, workgroupId } from 'typekernel';`,
      `import type { Const, i32, u32 } from 'typekernel';`,
      `export const main = kernel(${options}(${args.map(({ name, declared }) => `${name}: ${declared}`).join(', ')}) => {`,
      carried ? 'let sum = 0;' : '',
      opening.replaceAll(') {', ') {\n'),
      `if (${guard}) {`,
      ...stores,
      '}',
      carried ? `sum += from[${at}] & 1; to[${at}] += sum;` : '',
      '}\n'.repeat(opening.split('{').length - opening.split('}').length),
      '});',
    ],
    '\n',
  );
  return { tree, source: print(tree), threads, workgroupSize, args };
}
