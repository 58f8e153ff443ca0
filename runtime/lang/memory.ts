// Outside a kernel there is one thread, so barriers have nothing to wait for.
import type { i32, u32 } from './scalars.js';

/** An array whose length is part of its type: a struct field, or a small argument. */
export type FixedArray<T, N extends number> = T[] & { readonly __length?: N };

/**
 * A kernel's buffer that keeps each field of `T` in an array of its own, and is used just as a `T[]`. Make one with
 * `gpu.buffer(columns(type), …)`. A kernel cannot write a `Readonly<Columns<T>>`.
 */
export type Columns<T extends object> = T[] & { readonly __inColumns?: true };

type OfIntegers = {
  load(): i32 | u32;
};

/** Each update returns the value before it. An `Atomic<u32>[]` parameter takes a `Buffer<u32>`. */
export interface Atomic<T> {
  load(): T;
  store(value: number): void;
  add(value: number): T;
  sub(value: number): T;
  min(value: number): T;
  max(value: number): T;
  exchange(value: number): T;
  and(this: OfIntegers, value: number): T;
  or(this: OfIntegers, value: number): T;
  xor(this: OfIntegers, value: number): T;
  /** Stores `value` if the old value equals `expected`. It never fails spuriously. */
  compareExchange(this: OfIntegers, expected: number, value: number): T;
}

/** Zeroed memory of one thread. The length is known at build time, or from `Const` parameters. Outside a kernel, every element is the number 0. */
export function array<T>(length: number): T[] {
  return new Array<T>(length).fill(0 as T);
}

/** Zeroed memory of one workgroup. The length is known at build time, or from `Const` parameters. */
export function shared<T>(length: number): T[] {
  return array(length);
}

/** A struct, array, vector or matrix of its own, where a plain binding would be a reference. */
export function copy<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(copy) as T;
  const fields = Object.fromEntries(Object.entries(value).map(([name, field]) => [name, copy(field)]));
  return Object.setPrototypeOf(fields, Object.getPrototypeOf(value)) as T;
}

/** Waits for the workgroup, and makes its writes to shared memory visible to it. */
export function workgroupBarrier(): void {}
/** Waits for the workgroup, and makes its writes to buffers visible to it. */
export function storageBarrier(): void {}
/** Waits for the workgroup, and makes its writes to images visible to it. */
export function textureBarrier(): void {}

/** Reads shared memory, between two barriers, so that the value may steer a loop that holds barriers. */
export function workgroupUniformLoad<T>(memory: readonly T[], index: number): T {
  return copy(memory[index]);
}
