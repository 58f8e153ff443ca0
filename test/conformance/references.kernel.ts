// Structs as JavaScript references. The cases run the same scripts on plain objects, for equal and unequal indices.
import { copy, kernel, localIndex, shared, struct, workgroupBarrier, type i32 } from 'typekernel';

export interface Item {
  key: i32;
  inner: { tag: i32 };
}
export const Item = struct<Item>();

export type Script = (items: Item[], i: i32, j: i32) => i32;

const fresh = (key: i32): Item => ({ key, inner: { tag: -key } });

function pick(items: Item[], index: i32): Item {
  return items[index];
}

function swap(items: Item[], i: i32, j: i32): void {
  [items[i], items[j]] = [items[j], items[i]];
}

const larger = (a: Item, b: Item): Item => (a.key > b.key ? a : b);

export const scripts = {
  seesLaterWrites(items, i, j) {
    const item = items[i];
    const { inner } = item;
    items[j].inner.tag += 100;
    pick(items, j).key *= 2;
    inner.tag++;
    return item.key + inner.tag;
  },
  sameSumIsSamePlace(items, i, j) {
    const item = items[(i + j) >> 1];
    items[(i + j) >> 1] = fresh(70);
    items[j].key++;
    return item.key;
  },
  indexIsEvaluatedOnce(items, i, j) {
    const item = items[i];
    i = j;
    item.key = 50 + i;
    for (const each of items) each.inner.tag += item.key;
    return item.inner.tag;
  },
  keepsOverwrittenValue(items, i, j) {
    const item = items[i];
    const inner = item.inner;
    item.key += 10;
    if (j > 0) items[j] = fresh(77);
    return item.key * 100 + inner.tag + item.inner.tag;
  },
  overwritesOnOneBranch(items, i, j) {
    const item = items[i];
    item.key -= j;
    if (item.key < 3) {
      items[i] = fresh(9);
      return item.key;
    }
    item.inner.tag = 4;
    items[i] = item;
    item.key++;
    return item.key;
  },
  sortsByInsertion(items, i, j) {
    swap(items, i, j);
    for (let next = 1; next < items.length; next++) {
      const held = items[next];
      let at = next - 1;
      for (; at >= 0 && items[at].key > held.key; at--) items[at + 1] = items[at];
      items[at + 1] = held;
    }
    return items[0].key;
  },
  choosesAmongSeveral(items, i, j) {
    let best = items[i];
    for (const item of items) {
      if (item.key < best.key) best = item;
      item.inner.tag = j;
    }
    return best.key * 100 + larger(items[i], items[j]).key;
  },
  localsAreReferencesToo(items, i, j) {
    let current = copy(items[i]);
    const first = current;
    first.key += 5;
    for (let turn = 0; turn <= j; turn++) {
      const next = copy(current);
      next.key += first.key;
      current = next;
    }
    items[j] = current;
    return first.key;
  },
} satisfies Record<string, Script>;

const run = (script: Script) =>
  kernel((items: Item[], i: i32, j: i32, out: i32[]) => {
    out[0] = script(items, i, j);
  });

export const scripted = {
  seesLaterWrites: run(scripts.seesLaterWrites),
  indexIsEvaluatedOnce: run(scripts.indexIsEvaluatedOnce),
  keepsOverwrittenValue: run(scripts.keepsOverwrittenValue),
  overwritesOnOneBranch: run(scripts.overwritesOnOneBranch),
  sortsByInsertion: run(scripts.sortsByInsertion),
  choosesAmongSeveral: run(scripts.choosesAmongSeveral),
  localsAreReferencesToo: run(scripts.localsAreReferencesToo),
};

/** `before` must keep its value while its owner overwrites it, past the barrier. */
export const scanOfStructs = kernel({ workgroupSize: 8 }, (items: Item[]) => {
  const tile = shared<Item>(8);
  tile[localIndex] = items[localIndex];
  for (let step = 1; step < 8; step *= 2) {
    workgroupBarrier();
    const before = tile[Math.max(localIndex - step, 0)];
    workgroupBarrier();
    if (localIndex >= step)
      tile[localIndex] = { key: before.key + tile[localIndex].key, inner: tile[localIndex].inner };
  }
  items[localIndex] = tile[localIndex];
});

export const sharedStartsZeroEachTurn = kernel({ workgroupSize: 4 }, (out: i32[]) => {
  for (let turn = 1; turn <= 3; turn++) {
    const tile = shared<i32>(6);
    tile[localIndex + 2] += turn;
    workgroupBarrier();
    out[localIndex] += tile[5 - localIndex];
  }
});
