// JavaScript's standard classes, as build-time code has them. The host has its own.

/** Stands where a key was deleted, so that an iteration keeps its place. */
const DELETED = {};

class Walk {
  #index = 0;

  constructor(
    private readonly keys: readonly unknown[],
    private readonly itemAt: (index: number) => unknown,
  ) {}

  next(): { done: boolean; value?: unknown } {
    while (this.keys[this.#index] === DELETED) this.#index++;
    return this.#index < this.keys.length ? { done: false, value: this.itemAt(this.#index++) } : { done: true };
  }
  [Symbol.iterator](): this {
    return this;
  }
}

const positionOf = (keys: readonly unknown[], key: unknown): number =>
  key === key ? keys.indexOf(key) : keys.findIndex((each) => each !== each);

export class Map {
  readonly #keys: unknown[] = [];
  readonly #values: unknown[] = [];
  #size = 0;

  constructor(entries?: Iterable<readonly [unknown, unknown]> | null) {
    for (const [key, value] of entries ?? []) this.#put(key, value);
  }

  #put(key: unknown, value: unknown): void {
    const position = positionOf(this.#keys, key);
    if (position < 0) this.#size++;
    this.#values[position < 0 ? this.#keys.push(key === 0 ? 0 : key) - 1 : position] = value;
  }
  get size(): number {
    return this.#size;
  }
  has(key: unknown): boolean {
    return positionOf(this.#keys, key) >= 0;
  }
  get(key: unknown): unknown {
    const position = positionOf(this.#keys, key);
    return position < 0 ? undefined : this.#values[position];
  }
  set(key: unknown, value: unknown): this {
    this.#put(key, value);
    return this;
  }
  delete(key: unknown): boolean {
    const position = positionOf(this.#keys, key);
    if (position < 0) return false;
    this.#keys[position] = DELETED;
    this.#size--;
    return true;
  }
  clear(): void {
    this.#keys.fill(DELETED);
    this.#size = 0;
  }
  keys(): Walk {
    return new Walk(this.#keys, (index) => this.#keys[index]);
  }
  values(): Walk {
    return new Walk(this.#keys, (index) => this.#values[index]);
  }
  entries(): Walk {
    return new Walk(this.#keys, (index) => [this.#keys[index], this.#values[index]]);
  }
  forEach(visit: (value: unknown, key: unknown, map: this) => void, receiver?: unknown): void {
    for (const [key, value] of this.entries() as Iterable<unknown[]>) visit.call(receiver, value, key, this);
  }
  [Symbol.iterator](): Walk {
    return this.entries();
  }
}

export class Set {
  readonly #map = new Map();

  constructor(items?: Iterable<unknown> | null) {
    for (const item of items ?? []) this.add(item);
  }

  get size(): number {
    return this.#map.size;
  }
  has(item: unknown): boolean {
    return this.#map.has(item);
  }
  add(item: unknown): this {
    this.#map.set(item, item);
    return this;
  }
  delete(item: unknown): boolean {
    return this.#map.delete(item);
  }
  clear(): void {
    this.#map.clear();
  }
  keys(): Walk {
    return this.#map.keys();
  }
  values(): Walk {
    return this.#map.keys();
  }
  entries(): Walk {
    return this.#map.entries();
  }
  forEach(visit: (item: unknown, key: unknown, set: this) => void, receiver?: unknown): void {
    this.#map.forEach((_, item) => visit.call(receiver, item, item, this));
  }
  [Symbol.iterator](): Walk {
    return this.keys();
  }
}

export class WeakMap extends Map {}
export class WeakSet extends Set {}

/** What a class that extends `Array` is given as its base. The compiler sends indices and array methods to the field. */
export class ArrayBase {
  readonly #elements: unknown[];

  constructor(...items: unknown[]) {
    this.#elements = new Array(...items);
  }

  get length(): number {
    return this.#elements.length;
  }
  [Symbol.iterator](): Iterable<unknown> {
    return this.#elements.values();
  }
}

export const bind =
  (callee: (...args: unknown[]) => unknown, receiver?: unknown, ...first: unknown[]) =>
  (...rest: unknown[]): unknown =>
    callee.call(receiver, ...first, ...rest);
