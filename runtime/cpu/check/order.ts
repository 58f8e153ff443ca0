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

/** Gives each number below `count` once, then -1. It keeps no list, since a launch may have millions of workgroups. */
export function eachOnce(count: number, random?: RandomWords): () => number {
  let next = 0;
  if (!random) return () => (next < count ? next++ : -1);
  const bits = Math.max(32 - Math.clz32(count - 1), 4);
  const mask = 2 ** bits - 1;
  const keys = [random(), random(), random()];
  return () => {
    while (next <= mask) {
      // Each step is one-to-one on numbers of that many bits.
      let mixed = next++;
      for (const key of keys) {
        mixed = (Math.imul(mixed, key | 1) + (key >>> 1)) & mask;
        mixed ^= mixed >>> (bits >> 1);
      }
      if (mixed < count) return mixed;
    }
    return -1;
  };
}
