import type { Buffer } from '../core/api.js';
import type { Contents, Data, Shape } from '../core/host-types.js';
import type { Atomic, StructType } from '../lang/index.js';

/** A struct that is stored field by field. */
export interface ColumnsType<T> {
  readonly struct: StructType<T>;
}

type Plain<Field> = [Field] extends [Atomic<infer S>] ? S : Field;

/** Structs in a device's memory, each field in a buffer of its own. A `Columns<T>` parameter takes one. */
export interface ColumnsBuffer<T, L = Shape<T>> extends Disposable {
  readonly __columns: (layout: L) => L;
  readonly type: ColumnsType<T>;
  readonly length: number;
  /** Replaces elements from `start` on. The data is copied before this returns. */
  write(data: Data<T>, start?: number): void;
  /** The contents as of this call, whatever is run or written before it resolves. */
  read(start?: number, count?: number): Promise<Contents<T>>;
  /** The same memory, from `start` up to `end`. */
  subarray(start: number, end?: number): ColumnsBuffer<T, L>;
  /** One field of every element: a plain buffer over the same memory. */
  column<Name extends keyof T & string>(name: Name): Buffer<Plain<T[Name]>>;
  /** Frees the memory, once the work already asked for is done. On a subarray, it ends only that view. */
  dispose(): void;
}

/** A buffer of columns of any struct. */
export interface AnyColumnsBuffer extends Disposable {
  readonly __columns: (layout: never) => unknown;
  readonly length: number;
}

/** Any buffer that a `Columns<E>` parameter takes. */
export type ColumnsOf<E> = { readonly __columns: (layout: Shape<E>) => Shape<E> };
