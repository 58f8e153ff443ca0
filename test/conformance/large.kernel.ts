// Types that are deep, and code that is long.
import {
  array,
  copy,
  globalId,
  kernel,
  struct,
  vec2f,
  type Const,
  type f32,
  type FixedArray,
  type i32,
} from 'typekernel';

interface Leaf {
  at: vec2f;
  on: boolean;
  ids: FixedArray<i32, 2>;
}
export interface Deep {
  n: i32;
  a: { b: FixedArray<{ c: { d: { leaf: Leaf; w: f32 } } }, 2> };
}
export const Deep = struct<Deep>();

type Pair<T> = FixedArray<T, 2>;
export interface Cube {
  cells: Pair<Pair<Pair<Pair<Pair<Pair<i32>>>>>>;
}
export const Cube = struct<Cube>();

const branch = (x: i32): Deep['a']['b'][0] => ({
  c: { d: { leaf: { at: vec2f(x, 0.5), on: x > 1, ids: [x, -x] }, w: 2 } },
});
const grow = (n: i32): Deep => ({ n, a: { b: [branch(n), branch(n + 1)] } });
const TABLE: readonly Deep[] = [grow(10), grow(20)];

function weigh(deep: Deep, k: i32): f32 {
  const { leaf, w } = deep.a.b[k].c.d;
  return leaf.on ? w * leaf.at.x + leaf.ids[k] : deep.n;
}

export const deepStructs = kernel((given: Deep, length: Const<i32>, items: Deep[], out: f32[]) => {
  const { x } = globalId;
  const held = copy(items[x]);
  held.a.b[x % 2].c.d.leaf.ids[1] += 100;
  held.a.b[1 - (x % 2)] = grow(x).a.b[1];
  const list = array<Deep>(length);
  list[x % length] = copy(given);
  list[x % length].a.b[1].c.d.w = 3;
  out[x] = weigh(held, x % 2) + 1000 * weigh(TABLE[x % 2], 0) + 100_000 * weigh(list[1], 1) + held.a.b[x].c.d.w;
  items[x] = held;
});

export const sixDimensions = kernel((cubes: readonly Cube[], out: i32[]) => {
  const { x } = globalId;
  const cube = copy(cubes[x].cells);
  cube[x][1][0][x][1][0] = -1;
  cube[1 - x][0] = copy(cube[x][1]);
  let sum = 0;
  for (let k = 0; k < 64; k++) sum += k * cube[k >> 5][(k >> 4) & 1][(k >> 3) & 1][(k >> 2) & 1][(k >> 1) & 1][k & 1];
  out[x] = sum;
});

export interface Card {
  rank: f32;
  at: vec2f;
}
export const Card = struct<Card>();

/** A sorting network, which is written out. */
export const manySwaps = kernel((cards: Card[]) => {
  const order = (i: i32, j: i32): void => {
    const [a, b] = [6 * globalId.x + i, 6 * globalId.x + j];
    if (cards[a].rank <= cards[b].rank) return;
    const held = cards[a];
    cards[a] = cards[b];
    cards[b] = held;
  };
  order(0, 5);
  order(1, 3);
  order(2, 4);
  order(1, 2);
  order(3, 4);
  order(0, 3);
  order(2, 5);
  order(0, 1);
  order(2, 3);
  order(4, 5);
  order(1, 2);
  order(3, 4);
});
