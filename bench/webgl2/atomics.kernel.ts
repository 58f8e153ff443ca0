import { globalId, kernel, type Atomic, type u32 } from 'typekernel';

export const count = kernel((keys: readonly u32[], bins: Atomic<u32>[]) => {
  bins[keys[globalId.x] & 255].add(1);
});

export const append = kernel((keys: readonly u32[], length: Atomic<u32>[], list: u32[]) => {
  const key = keys[globalId.x];
  if (key & 256) list[length[0].add(1)] = key;
});

export const rank = kernel((keys: readonly u32[], bins: Atomic<u32>[], ranks: u32[]) => {
  ranks[globalId.x] = bins[keys[globalId.x] & 65535].add(1);
});

/** No key is 0. */
export const insert = kernel((keys: readonly u32[], table: Atomic<u32>[]) => {
  const key = keys[globalId.x];
  for (let slot = key & (table.length - 1); ; slot = (slot + 1) & (table.length - 1)) {
    const found = table[slot].compareExchange(0, key);
    if (found === 0 || found === key) break;
  }
});
