// The methods of arrays, as kernels have them: `items.map(f)` is compiled as `map(items, f)`. The host has its own.
import { i32 } from './scalars.js';

/** In a helper's signature `number` is the type of whatever is passed, so these serve vectors and structs too. */
type Item = number;
type Visit<Result> = (item: Item, index: number, items: Item[]) => Result;
type Fold = (total: Item, item: Item, index: number, items: Item[]) => Item;

// The compiler implements these.

/** An array of some length, or as long as another and perhaps of its kind. It takes the type of what is stored in it. */
declare function unfilled(like: number | Item[], keepsKind?: true, keepsHoles?: true): Item[];
/** Some elements in a row, where they lie. `start` and `end` are as the caller wrote them. */
declare function rowOf(items: Item[], first: number, length: number, start: number, end: number): Item[];
/** The same, but later writes to either are not to show in the other. */
declare function sliceOf(items: Item[], first: number, length: number, start: number, end: number): Item[];
/** Asks for room for so many more elements, or for as many as another array has. True if they may not fit. */
declare function reserve(items: Item[], more: number | Item[]): boolean;
/** `items[index]`, or undefined at a negative index. */
declare function optionalAt(items: Item[], index: number): Item | undefined;
declare function holdsIntegers(items: Item[]): boolean;
declare function holdsUndefined(items: Item[]): boolean;
/** Whether some elements may never have been written. Those are undefined. */
declare function holdsHoles(items: Item[]): boolean;
declare function isHole(items: Item[], index: number): boolean;
/** An element that is known to be no hole. */
declare function held(items: Item[], item: Item): Item;
declare function capacityOf(items: Item[]): number;
declare function setLength(items: Item[], length: number): void;

/** A negative index counts from the end, and either kind stops at the ends. */
function position(index: number, length: number): number {
  const whole = i32(index);
  return whole < 0 ? Math.max(whole + length, 0) : Math.min(whole, length);
}

/** `isHole`, for an array that holds some. */
export const isUndefinedAt = (items: Item[], index: number): boolean => items[index] === undefined;

export function at(items: Item[], index: number): Item | undefined {
  const whole = i32(index);
  const k = whole < 0 ? whole + items.length : whole;
  return optionalAt(items, k < items.length ? k : -1);
}

export function forEach(items: Item[], visit: Visit<void>): void {
  // What a visit adds is not visited.
  const { length } = items;
  for (const [k, item] of items.entries()) if (k < length && !isHole(items, k)) visit(held(items, item), k, items);
}

export function map(items: Item[], change: Visit<Item>): Item[] {
  const changed = unfilled(items, true, true);
  for (const [k, item] of items.entries()) if (!isHole(items, k)) changed[k] = change(held(items, item), k, items);
  return changed;
}

export function from(source: Item[], change?: (item: Item, index: number) => Item): Item[] {
  const made = unfilled(source);
  for (const [k, item] of source.entries()) made[k] = change ? change(item, k) : item;
  return made;
}

export function fromLength(length: number, make: (nothing: undefined, index: number) => Item): Item[] {
  const made = unfilled(length);
  for (let k = 0; k < made.length; k++) made[k] = make(undefined, k);
  return made;
}

/** Where `reduce` starts without an initial value. One that is given counts even if it is undefined. */
function firstTotal(items: Item[], index: number): Item {
  if (holdsHoles(items) ? index < 0 : items.length === 0)
    throw new TypeError('reduce of an empty array needs an initial value');
  return held(items, items[index]);
}

export function reduce(items: Item[], fold: Fold, initial?: Item): Item {
  const hasInitial = arguments.length > 2;
  const first = holdsHoles(items) ? findIndex(items, (_, k) => !isHole(items, k)) : 0;
  let total = hasInitial ? initial! : firstTotal(items, first);
  for (const [k, item] of items.entries())
    if ((hasInitial || k > first) && !isHole(items, k)) total = fold(total, held(items, item), k, items);
  return total;
}

export function reduceRight(items: Item[], fold: Fold, initial?: Item): Item {
  const hasInitial = arguments.length > 2;
  const last = holdsHoles(items) ? findLastIndex(items, (_, k) => !isHole(items, k)) : items.length - 1;
  let total = hasInitial ? initial! : firstTotal(items, last);
  for (let k = hasInitial ? last : last - 1; k >= 0; k--)
    if (!isHole(items, k)) total = fold(total, held(items, items[k]), k, items);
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
  return optionalAt(items, findIndex(items, matches));
}

export function findLast(items: Item[], matches: Visit<unknown>): Item | undefined {
  return optionalAt(items, findLastIndex(items, matches));
}

export function some(items: Item[], matches: Visit<unknown>): boolean {
  return findIndex(items, (item, k) => !isHole(items, k) && matches(held(items, item), k, items)) >= 0;
}

export function every(items: Item[], matches: Visit<unknown>): boolean {
  return findIndex(items, (item, k) => !isHole(items, k) && !matches(held(items, item), k, items)) < 0;
}

export function indexOf(items: Item[], wanted: Item, start = 0): number {
  for (let k = position(start, items.length); k < items.length; k++)
    if (!isHole(items, k) && items[k] === wanted) return k;
  return -1;
}

export function lastIndexOf(items: Item[], wanted: Item, start?: number): number {
  const whole = arguments.length > 2 ? i32(start ?? 0) : -1;
  const last = whole < 0 ? whole + items.length : Math.min(whole, items.length - 1);
  for (let k = last; k >= 0; k--) if (!isHole(items, k) && items[k] === wanted) return k;
  return -1;
}

/** Unlike `indexOf`, it finds NaN. */
export function includes(items: Item[], wanted: Item, start = 0): boolean {
  for (let k = position(start, items.length); k < items.length; k++) {
    const item = items[k];
    if (isHole(items, k) ? wanted === undefined : item === wanted || (item !== item && wanted !== wanted)) return true;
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
  const isAfter = (a: Item, b: Item): boolean =>
    holdsHoles(items) || holdsUndefined(items)
      ? b !== undefined && (a === undefined || compare(a, b) > 0)
      : compare(a, b) > 0;
  for (let next = 1; next < items.length; next++) {
    const item = items[next];
    let k = next;
    for (; k > 0 && isAfter(items[k - 1], item); k--) items[k] = items[k - 1];
    items[k] = item;
  }
  return items;
}

export function toReversed(items: Item[]): Item[] {
  return reverse(copyOf(items));
}

export function toSorted(items: Item[], compare?: (a: Item, b: Item) => number): Item[] {
  return sort(copyOf(items), compare);
}

export function copyOf(items: Item[]): Item[] {
  const copied = unfilled(items, true, true);
  for (const [k, item] of items.entries()) if (!isHole(items, k)) copied[k] = held(items, item);
  return copied;
}

export function filledFrom(items: Item[], source: Item[]): Item[] {
  set(items, source);
  return items;
}

function replaced(items: Item[], index: number, value: Item): Item[] {
  const k = i32(index) < 0 ? i32(index) + items.length : i32(index);
  if (k < 0 || k >= items.length) throw new RangeError('the index is out of range');
  const changed = copyOf(items);
  changed[k] = value;
  return changed;
}
export { replaced as with };

export function copyWithin(items: Item[], target: number, start: number, end = items.length): Item[] {
  const [to, first] = [position(target, items.length), position(start, items.length)];
  const count = Math.min(position(end, items.length) - first, items.length - to);
  for (let step = 0; step < count; step++) {
    const k = to > first ? count - 1 - step : step;
    items[to + k] = items[first + k];
  }
  return items;
}

export const keys = (items: Item[]): Item[] => from(items, (_, k) => k);
export const values = (items: Item[]): Item[] => items;

export function entries(items: Item[]): Item[] {
  return from(items, (item, k) => [k, item] as never);
}

export function concat(items: Item[], other: Item | Item[]): Item[] {
  return Array.isArray(other) ? [...items, ...other] : [...items, other];
}

/** No elements give an infinity, which an integer cannot hold. */
function firstOf(items: Item[], infinity: number): Item {
  if (!holdsIntegers(items)) return infinity;
  if (items.length === 0) throw new RangeError('Math.min or Math.max of no integers is infinite');
  return items[0];
}

/** `Math.max(other, ...items)`. */
export function largest(items: Item[], other = firstOf(items, -Infinity)): Item {
  return reduce(items, (most, item) => Math.max(most, item), other);
}

export function least(items: Item[], other = firstOf(items, Infinity)): Item {
  return reduce(items, (most, item) => Math.min(most, item), other);
}

export function norm(items: Item[]): Item {
  return reduce(items, (total, item) => Math.hypot(total, item), 0);
}

export function subarray(items: Item[], start = 0, end = items.length): Item[] {
  const first = position(start, items.length);
  return rowOf(items, first, Math.max(position(end, items.length) - first, 0), start, end);
}

export function slice(items: Item[], start = 0, end = items.length): Item[] {
  const first = position(start, items.length);
  return sliceOf(items, first, Math.max(position(end, items.length) - first, 0), start, end);
}

/** Adds elements, whose values are still to be stored, and gives the index of the first. */
function lengthen(items: Item[], mayOverflow: boolean, count = 1): number {
  const k = items.length;
  const capacity = capacityOf(items);
  if (mayOverflow && count > capacity - k)
    throw new RangeError(`an array grew past ${capacity} elements: raise the kernel's arrayCapacity`);
  setLength(items, k + count);
  return k;
}

/** Gives a new array its length. `size` is that too, or an array that is as long. */
export function extend(items: Item[], length: number, size: number | Item[]): void {
  lengthen(items, reserve(items, size), Math.max(i32(length), 0));
}

export function append(items: Item[], more: Item[]): void {
  const count = more.length;
  const first = lengthen(items, reserve(items, more), count);
  for (const [k, item] of more.entries()) if (k < count) items[first + k] = item;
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
    if (isHole(items, k) || !matches(held(items, item), k, items)) continue;
    const last = lengthen(kept, mayOverflow);
    kept[last] = held(items, item);
  }
  return kept;
}

export function flat(items: (Item | Item[])[]): Item[] {
  const all: Item[] = [];
  for (const [k, element] of items.entries()) {
    if (isHole(items as Item[], k)) continue;
    const item = held(items as Item[], element as Item) as Item | Item[];
    if (Array.isArray(item)) append(all, item);
    else push(all, item);
  }
  return all;
}

export function splice(items: Item[], start?: number, given?: number, ...added: Item[]): Item[] {
  const { length } = items;
  const count = arguments.length === 2 ? length : (given ?? 0);
  const first = position(start ?? 0, length);
  const end = first + Math.min(Math.max(i32(count), 0), length - first);
  const removed = copyOf(rowOf(items, first, end - first, 0, count));
  const shift = added.length - (end - first);
  lengthen(items, added.length > 0 && reserve(items, added), Math.max(shift, 0));
  copyWithin(items, end + shift, end, length);
  set(items, added, first);
  setLength(items, length + shift);
  return removed;
}

export function toSpliced(items: Item[], start?: number, count?: number, ...added: Item[]): Item[] {
  const changed = [...items];
  changed.splice(start ?? 0, arguments.length === 2 ? items.length : (count ?? 0), ...added);
  return changed;
}

/** Before a write at a constant index, for which there is room. */
export function cover(items: Item[], length: number): void {
  setLength(items, Math.max(items.length, length));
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
