// The methods of arrays, as kernels have them: `items.map(f)` is compiled as `map(items, f)`. The host has its own.
import { i32 } from './scalars.js';

/** In a helper's signature `number` is the type of whatever is passed, so these serve vectors and structs too. */
type Item = number;
type Visit<Result> = (item: Item, index: number, items: Item[]) => Result;
type Fold = (total: Item, item: Item, index: number, items: Item[]) => Item;

// The compiler implements these.

/** An array whose element type is that of what is stored in it, or a typed array of the same kind as `like`. */
declare function unfilled(length: number, like?: Item[]): Item[];
/** Some elements in a row, where they lie. */
declare function rowOf(items: Item[], start: number, length: number): Item[];
/** The same, but later writes to either are not to show in the other. */
declare function sliceOf(items: Item[], start: number, length: number): Item[];
/** Asks for room for so many more elements, or for as many as another array has. True if they may not fit. */
declare function reserve(items: Item[], more: number | Item[]): boolean;
declare function capacityOf(items: Item[]): number;
declare function setLength(items: Item[], length: number): void;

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

/** Adds an element, whose value is still to be stored, and gives its index. */
function lengthen(items: Item[], mayOverflow: boolean): number {
  const k = items.length;
  const capacity = capacityOf(items);
  if (mayOverflow && k === capacity)
    throw new RangeError(`an array grew past ${capacity} elements: raise the kernel's arrayCapacity`);
  setLength(items, k + 1);
  return k;
}

export function push(items: Item[], item: Item): number {
  const k = lengthen(items, reserve(items, 1));
  items[k] = item;
  return k + 1;
}

export function pop(items: Item[]): Item | undefined {
  const last = items.length - 1;
  const item = last < 0 ? undefined : items[last];
  setLength(items, Math.max(last, 0));
  return item;
}

export function unshift(items: Item[], item: Item): number {
  for (let k = lengthen(items, reserve(items, 1)); k > 0; k--) items[k] = items[k - 1];
  items[0] = item;
  return items.length;
}

export function shift(items: Item[]): Item | undefined {
  const item = items.length === 0 ? undefined : items[0];
  for (let k = 1; k < items.length; k++) items[k - 1] = items[k];
  setLength(items, Math.max(items.length - 1, 0));
  return item;
}

export function filter(items: Item[], matches: Visit<unknown>): Item[] {
  const kept: Item[] = [];
  const mayOverflow = reserve(kept, items);
  for (const [k, item] of items.entries()) {
    if (!matches(item, k, items)) continue;
    const last = lengthen(kept, mayOverflow);
    kept[last] = item;
  }
  return kept;
}

/** `map`, for an array whose length changes. */
export function mapGrown(items: Item[], change: Visit<Item>): Item[] {
  const changed: Item[] = [];
  reserve(changed, items);
  setLength(changed, items.length);
  for (const [k, item] of items.entries()) changed[k] = change(item, k, items);
  return changed;
}

/** Before `items[index] = …`, which may add an element. */
export function reach(items: Item[], index: number): void {
  if (index < 0 || index > items.length) throw new RangeError("a write past an array's end would leave a hole");
  const mayOverflow = reserve(items, 1);
  if (index === items.length) lengthen(items, mayOverflow);
}

/** `items.length = length`. */
export function truncate(items: Item[], length: number): void {
  if (length !== 0 && (length < 0 || length > items.length))
    throw new RangeError("an array's length can only be set lower");
  setLength(items, length);
}
