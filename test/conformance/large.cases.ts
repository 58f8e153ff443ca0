import { f32, i32 } from 'typekernel';
import type { Case } from './case.js';
import * as k from './large.kernel.js';

const range = (length: number) => Array.from({ length }, (_, index) => index);

const branch = (x: number) => ({ c: { d: { leaf: { at: [x, 0.5], on: x > 1, ids: [x, -x | 0] }, w: 2 } } });
const grow = (n: number) => ({ n, a: { b: [branch(n), branch(n + 1)] } });

function weigh({ n, a }: ReturnType<typeof grow>, side: number): number {
  const { leaf, w } = a.b[side].c.d;
  return leaf.on ? w * leaf.at[0] + leaf.ids[side] : n;
}

const changed = range(3).map((x) => {
  const deep = grow(x + 1);
  deep.a.b[x % 2].c.d.leaf.ids[1] += 100;
  deep.a.b[1 - (x % 2)] = branch(x + 1);
  return deep;
});

const nested = (flat: number[]): unknown =>
  flat.length === 1 ? flat[0] : [flat.slice(0, flat.length / 2), flat.slice(flat.length / 2)].map(nested);

function sumOfCube(x: number): number {
  const cube = range(64).map((n) => 64 * x + n);
  cube[32 * x + 16 + 4 * x + 2] = -1;
  return cube.copyWithin(32 * (1 - x), 32 * x + 16, 32 * x + 32).reduce((sum, value, n) => sum + n * value, 0);
}

const CARDS = range(18).map((n) => ({ rank: (n * 11) % 19, at: [n, -n - 1] }));

export default [
  {
    kernel: k.deepStructs,
    launch: { threads: 3 },
    args: [{ value: grow(4) }, { value: 2 }, { buffer: k.Deep, data: [1, 2, 3].map(grow) }, { buffer: f32, length: 3 }],
    expect: {
      2: changed,
      3: changed.map(
        (deep, x) => weigh(deep, x % 2) + (x === 1 ? 60_000 + 100_000 * (3 * 5 - 5) : 30_000) + (x < 2 ? 2 : 0),
      ),
    },
  },
  {
    kernel: k.sixDimensions,
    launch: { threads: 2 },
    args: [
      { buffer: k.Cube, data: range(2).map((x) => ({ cells: nested(range(64).map((n) => 64 * x + n)) })) },
      { buffer: i32, length: 2 },
    ],
    expect: { 1: range(2).map(sumOfCube) },
  },
  {
    kernel: k.manySwaps,
    launch: { threads: 3 },
    args: [{ buffer: k.Card, data: CARDS }],
    expect: { 0: range(3).flatMap((x) => CARDS.slice(6 * x, 6 * x + 6).sort((a, b) => a.rank - b.rank)) },
  },
] satisfies Case[];
