// Seeded orders for threads and workgroups.

/** Gives the next of a sequence of random u32. */
export type RandomWords = () => number;

export function seededWords(seed: number): RandomWords {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const once = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
    return (twice ^ (twice >>> 16)) >>> 0;
  };
}

export function shuffle(items: Int32Array, random: RandomWords): void {
  for (let last = items.length - 1; last > 0; last--) {
    const other = random() % (last + 1);
    const item = items[last];
    items[last] = items[other];
    items[other] = item;
  }
}

/** Neighbours are shuffled among themselves and run together, since jumping about in memory is several times slower. */
const BLOCK = 1024;

/** Gives each number below `count` once, then -1. */
export function eachOnce(count: number, random?: RandomWords): () => number {
  let next = 0;
  if (!random) return () => (next < count ? next++ : -1);
  const size = Math.min(count, BLOCK);
  const [blocks, within] = [Math.ceil(count / size), size].map((length) => Int32Array.from({ length }, (_, k) => k));
  shuffle(blocks, random);
  return () => {
    while (next < blocks.length * size) {
      const at = next % size;
      if (at === 0) shuffle(within, random);
      const number = blocks[(next++ - at) / size] * size + within[at];
      if (number < count) return number;
    }
    return -1;
  };
}
