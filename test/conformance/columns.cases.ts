import { copy, mat2x2f, vec2i, vec3f, type AnyKernel, type DataType } from 'typekernel';
import type { Case } from './case.js';
import * as k from './columns.kernel.js';

const list = <T>(length: number, at: (index: number) => T): T[] => Array.from({ length }, (_, index) => at(index));
const inColumns = (buffer: DataType<any>, data: unknown[]) => ({ buffer, data, inColumns: true });

const mote = (n: number): k.Mote => ({
  pos: vec3f(n, 2 * n, -n),
  alive: n % 3 !== 1,
  home: { cell: 7 * n, depth: n / 4 },
  marks: [n, 10 * n, 100 * n],
  age: n,
});
const wide = (n: number): k.Wide => ({
  ...mote(n),
  turn: mat2x2f(n, 2 * n, 3 * n, 4 * n),
  tile: vec2i(n, 5 * n),
  ...(Object.fromEntries([...'abcdefghkmn'].map((name, field) => [name, n * (field + 11)])) as any),
});
const NOTHING: k.Wide = { ...wide(0), pos: vec3f(), alive: false };

function asJavaScript<T>(
  name: string,
  kernel: AnyKernel,
  [type, make]: [DataType<T>, (n: number) => T],
  body: (to: T[], from: T[], i: number) => void,
): Case {
  const [to, from] = [list(5, (i) => make(i + 1)), list(5, (i) => make(i + 20))];
  const right = copy(to);
  for (let i = 0; i < 5; i++) body(right, from, i);
  const args = [inColumns(type, to), inColumns(type, from)];
  return { name, kernel, launch: { threads: 5 }, args, expect: { 0: right, 1: from } };
}

function outOfRange(step: number): Case {
  const [from, to] = [list(3, (i) => wide(i + 1)), list(4, (i) => wide(i + 20))];
  const right = copy(to);
  for (let i = 0; i < 5; i++) {
    if (!right[i + step]) continue;
    right[i + step] = copy(from[i - step] ?? NOTHING);
    if (i >= 1 && i <= 3) right[i + step].marks[i - 1] = (from[i]?.marks[i + 1] ?? 0) + 100;
  }
  const args = [inColumns(k.Wide, from), inColumns(k.Wide, to), { value: step }];
  return { kernel: k.outOfRange, launch: { threads: 5 }, args, expect: { 1: right } };
}

/** After that many threads of each of three tallies have run. */
const tally = (index: number, threads: number) => ({
  label: 5 + index,
  sum: threads * (5 + index),
  range: { low: threads && -(3 + index), high: threads && 3 + index },
  ...Object.fromEntries([...'abcdef'].map((name, field) => [name, threads * (field + 1)])),
  g: threads && 9 << index,
});

const shade = (id: number, alpha: number) => ({ tint: [1, 0.5, 2], alpha, id });

export default [
  ...Object.entries(k.narrow).map(([name, kernel]) =>
    asJavaScript(name, kernel, [k.Mote, mote], k.bodies[name as keyof typeof k.bodies]),
  ),
  ...Object.entries(k.wide).map(([name, kernel]) =>
    asJavaScript(`wide.${name}`, kernel, [k.Wide, wide], (...args) =>
      k.afterWholeCopy(k.bodies[name as keyof typeof k.bodies], ...args),
    ),
  ),
  {
    kernel: k.toColumns,
    launch: { threads: 2 },
    args: [
      { buffer: k.Wide, data: list(3, wide) },
      inColumns(
        k.Wide,
        list(3, () => wide(9)),
      ),
    ],
    expect: { 1: [wide(0), wide(1), wide(9)] },
  },
  ...[0, 1, -1].map(outOfRange),
  {
    kernel: k.reversesInWorkgroup,
    launch: { threads: 4 },
    args: [inColumns(k.Mote, list(4, mote))],
    expect: { 0: list(4, (i) => ({ ...mote(3 - i), home: { cell: 3 - ((i + 1) % 4), depth: (3 - i) / 4 } })) },
  },
  {
    kernel: k.steersBarriers,
    launch: { threads: 2 },
    args: [inColumns(k.Wide, [wide(2), wide(3)]), inColumns(k.Wide, list(2, wide))],
    expect: {
      1: [
        { ...wide(2), a: wide(2).a + 1 },
        { ...wide(3), a: wide(3).a + 2 },
      ],
    },
  },
  {
    // The third tally is out of range.
    kernel: k.countsInFields,
    launch: { threads: 6 },
    args: [inColumns(k.Tally, [tally(0, 0), tally(1, 0)])],
    expect: { 0: [tally(0, 2), tally(1, 2)] },
  },
  {
    kernel: k.halves,
    launch: { threads: 3 },
    args: [
      inColumns(
        k.Shade,
        list(3, (i) => shade(i, i)),
      ),
    ],
    expect: { 0: list(3, (i) => shade(i + 1, i + 0.5)) },
  },
] satisfies Case[];
