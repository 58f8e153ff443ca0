// The methods of arrays, as kernels have them: `items.map(f)` is compiled as `map(items, f)`. The host has its own.
import { i32 } from './scalars.js';

/** In a helper's signature `number` is the type of whatever is passed, so these serve vectors and structs too. */
type Item = number;
type Visit<Result> = (item: Item, index: number, items: Item[]) => Result;
type Fold = (total: Item, item: Item, index: number, items: Item[]) => Item;

// The compiler implements these three.

/** An array whose element type is that of what is stored in it, or a typed array of the same kind as `like`. */
declare function unfilled(length: number, like?: Item[]): Item[];
/** Some elements in a row, where they lie. */
declare function rowOf(items: Item[], start: number, length: number): Item[];
/** The same, but later writes to either are not to show in the other. */
declare function sliceOf(items: Item[], start: number, length: number): Item[];

/** A negative index counts from the end, and either kind stops at the ends. */
function position(index: number, length: number): number {
  const whole = i32(index);
  return whole < 0 ? Math.max(whole + length, 0) : Math.min(whole, length);
}

export function at(items: Item[], index: number): Item | undefined {
  const whole = i32(index);
  const k = whole < 0 ? whole + items.length : whole;
  return k >= 0 && k < items.length ? items[k] : undefined;
}

export function forEach(items: Item[], visit: Visit<void>): void {
  for (const [k, item] of items.entries()) visit(item, k, items);
}

export function map(items: Item[], change: Visit<Item>): Item[] {
  const changed = unfilled(items.length, items);
  for (const [k, item] of items.entries()) changed[k] = change(item, k, items);
  return changed;
}

export function from(source: Item[], change?: (item: Item, index: number) => Item): Item[] {
  const made = unfilled(source.length);
  for (const [k, item] of source.entries()) made[k] = change ? change(item, k) : item;
  return made;
}

export function fromLength(length: number, make: (nothing: undefined, index: number) => Item): Item[] {
  const made = unfilled(length);
  for (let k = 0; k < length; k++) made[k] = make(undefined, k);
  return made;
}

export function reduce(items: Item[], fold: Fold, initial?: Item): Item {
  let total = initial === undefined ? items[0] : initial;
  for (const [k, item] of items.entries()) if (initial !== undefined || k > 0) total = fold(total, item, k, items);
  return total;
}

export function reduceRight(items: Item[], fold: Fold, initial?: Item): Item {
  const last = items.length - 1;
  let total = initial === undefined ? items[last] : initial;
  for (let k = initial === undefined ? last - 1 : last; k >= 0; k--) total = fold(total, items[k], k, items);
  return total;
}

export function findIndex(items: Item[], matches: Visit<unknown>): number {
  for (const [k, item] of items.entries()) if (matches(item, k, items)) return k;
  return -1;
}

export function findLastIndex(items: Item[], matches: Visit<unknown>): number {
  for (let k = items.length - 1; k >= 0; k--) if (matches(items[k], k, items)) return k;
  return -1;
}

export function find(items: Item[], matches: Visit<unknown>): Item | undefined {
  const k = findIndex(items, matches);
  return k < 0 ? undefined : items[k];
}

export function findLast(items: Item[], matches: Visit<unknown>): Item | undefined {
  const k = findLastIndex(items, matches);
  return k < 0 ? undefined : items[k];
}

export function some(items: Item[], matches: Visit<unknown>): boolean {
  return findIndex(items, matches) >= 0;
}

export function every(items: Item[], matches: Visit<unknown>): boolean {
  return findIndex(items, (item, k) => !matches(item, k, items)) < 0;
}

export function indexOf(items: Item[], wanted: Item, start = 0): number {
  for (let k = position(start, items.length); k < items.length; k++) if (items[k] === wanted) return k;
  return -1;
}

export function lastIndexOf(items: Item[], wanted: Item, start = -1): number {
  const whole = i32(start);
  const last = whole < 0 ? whole + items.length : Math.min(whole, items.length - 1);
  for (let k = last; k >= 0; k--) if (items[k] === wanted) return k;
  return -1;
}

/** Unlike `indexOf`, it finds NaN. */
export function includes(items: Item[], wanted: Item, start = 0): boolean {
  for (let k = position(start, items.length); k < items.length; k++) {
    const item = items[k];
    if (item === wanted || (item !== item && wanted !== wanted)) return true;
  }
  return false;
}

export function fill(items: Item[], value: Item, start = 0, end = items.length): Item[] {
  const last = position(end, items.length);
  for (let k = position(start, items.length); k < last; k++) items[k] = value;
  return items;
}

export function set(items: Item[], source: Item[], offset = 0): void {
  for (const [k, item] of source.entries()) items[i32(offset) + k] = item;
}

export function reverse(items: Item[]): Item[] {
  for (let low = 0, high = items.length - 1; low < high; low++, high--) {
    const item = items[low];
    items[low] = items[high];
    items[high] = item;
  }
  return items;
}

/** A typed array's own order: by value, with NaN last. */
const byValue = (a: Item, b: Item): number => (a > b || (a !== a && b === b) ? 1 : 0);

/** An insertion sort, which is stable as JavaScript's is, and suits the few elements that one thread has. */
export function sort(items: Item[], compare: (a: Item, b: Item) => number = byValue): Item[] {
  for (let next = 1; next < items.length; next++) {
    const item = items[next];
    let k = next;
    for (; k > 0 && compare(items[k - 1], item) > 0; k--) items[k] = items[k - 1];
    items[k] = item;
  }
  return items;
}

export function toReversed(items: Item[]): Item[] {
  return map(items, (_, k) => items[items.length - 1 - k]);
}

export function toSorted(items: Item[], compare?: (a: Item, b: Item) => number): Item[] {
  return sort(
    map(items, (item) => item),
    compare,
  );
}

export function subarray(items: Item[], start = 0, end = items.length): Item[] {
  const first = position(start, items.length);
  return rowOf(items, first, Math.max(position(end, items.length) - first, 0));
}

export function slice(items: Item[], start = 0, end = items.length): Item[] {
  const first = position(start, items.length);
  return sliceOf(items, first, Math.max(position(end, items.length) - first, 0));
}
