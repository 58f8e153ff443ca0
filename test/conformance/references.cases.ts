import { i32 } from 'typekernel';
import type { Case } from './case.js';
import * as k from './references.kernel.js';

const itemsOf = (keys: number[]): k.Item[] => keys.map((key, tag) => ({ key, inner: { tag } }));
const keys = [5, 3, 8, 1];
const indexPairs = [
  [1, 1],
  [2, 0],
  [0, 3],
];

const scripted = Object.entries(k.scripted).flatMap(([name, kernel]) =>
  indexPairs.map(([i, j]): Case => {
    const items = itemsOf(keys);
    const result = k.scripts[name as keyof typeof k.scripts](items, i, j);
    return {
      name,
      kernel,
      launch: { threads: 1 },
      args: [{ buffer: k.Item, data: itemsOf(keys) }, { value: i }, { value: j }, { buffer: i32, length: 1 }],
      expect: { 0: items, 3: [result] },
    };
  }),
);

export default [
  ...scripted,
  {
    kernel: k.scanOfStructs,
    launch: { threads: 8 },
    args: [{ buffer: k.Item, data: itemsOf([1, 2, 3, 4, 5, 6, 7, 8]) }],
    expect: { 0: itemsOf([1, 3, 6, 10, 15, 21, 28, 36]) },
  },
  {
    kernel: k.sharedStartsZeroEachTurn,
    launch: { threads: 4 },
    args: [{ buffer: i32, length: 4 }],
    expect: { 0: [6, 6, 6, 6] },
  },
] satisfies Case[];
