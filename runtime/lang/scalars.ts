import { dataType, scalarLayout, type DataType } from './data-type.js';
import { fromHalfBits, toHalfBits } from './half.js';
import type { NarrowKind, ScalarKind, WideKind } from '../core/format.js';

// Of the assignments between these, tsc rejects only float to integer.
/** A 32-bit float. */
export type f32 = number & { readonly __f32?: true };
/** A 16-bit float. */
export type f16 = number & { readonly __f16?: true; readonly __f32?: true };
/** A signed 32-bit integer. */
export type i32 = number & { readonly __i32?: true; readonly __f32?: never };
/** An unsigned 32-bit integer. */
export type u32 = number & { readonly __u32?: true; readonly __f32?: never };

/** The scalar that a type is stored as: `number` is an f32, and an enum an i32. */
export type ScalarName<T> = [AddedName<T>] extends [never]
  ? [T] extends [bigint]
    ? 'i64'
    : WordName<T>
  : AddedName<T>;

type AddedKind = NarrowKind | WideKind;
type AddedName<T> = { [K in AddedKind]: `__${K}` extends keyof T ? K : never }[AddedKind];

type WordName<T> = '__u32' extends keyof T
  ? 'u32'
  : '__i32' extends keyof T
    ? 'i32'
    : '__f16' extends keyof T
      ? 'f16'
      : '__f32' extends keyof T
        ? 'f32'
        : [T] extends [boolean]
          ? 'bool'
          : `${number}` extends `${T & number}`
            ? 'f32'
            : 'i32';

/** A buffer's element type that also converts a number. */
export type ScalarType<T> = DataType<T> & ((x: number | boolean) => T);

export const saturateToI32 = (x: number): number => Math.min(Math.max(x, -0x80000000), 0x7fffffff) | 0;
export const saturateToU32 = (x: number): number => Math.min(Math.max(x, 0), 0xffffffff) >>> 0;

function scalarType<T>(scalar: ScalarKind, convert: (x: number) => number): ScalarType<T> {
  return Object.assign((x: number | boolean) => convert(Number(x)) as T, dataType<T>(scalarLayout(scalar)));
}

/** Rounds to a 32-bit float. */
export const f32: ScalarType<f32> = /* @__PURE__ */ scalarType('f32', (x) => Math.fround(x));
/** Rounds to a 16-bit float. */
export const f16: ScalarType<f16> = /* @__PURE__ */ scalarType('f16', (x) => fromHalfBits(toHalfBits(x)));
/** Truncates and saturates. NaN gives 0. */
export const i32: ScalarType<i32> = /* @__PURE__ */ scalarType('i32', saturateToI32);
/** Truncates and saturates. NaN gives 0. */
export const u32: ScalarType<u32> = /* @__PURE__ */ scalarType('u32', saturateToU32);
/** The element type of a buffer of booleans, each stored as four bytes. */
export const bool: DataType<boolean> = /* @__PURE__ */ dataType(/* @__PURE__ */ scalarLayout('bool'));
