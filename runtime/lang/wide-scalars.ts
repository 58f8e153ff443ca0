// Numbers of 64 bits.
import type { WideKind } from '../core/format.js';
import { dataType, type DataType } from './data-type.js';

/** A 64-bit float, as JavaScript's numbers are. */
export type f64 = number & { readonly __f64?: true; readonly __f32?: true };
/** A bigint that memory holds in 64 bits, with a sign. */
export type i64 = bigint & { readonly __i64?: true };
/** A bigint that memory holds in 64 bits, without a sign. */
export type u64 = bigint & { readonly __u64?: true };

type Convertible = number | bigint | boolean;
/** A buffer's element type of 64 bits that also converts a number or a bigint. */
export type WideType<T> = DataType<T> & ((x: Convertible) => T);

const wideType = <T>(scalar: WideKind, convert: (x: Convertible) => T): WideType<T> =>
  Object.assign(convert, dataType<T>({ kind: 'scalar', scalar, size: 8, align: 8 }));

function saturate(given: Convertible, least: bigint, most: bigint): bigint {
  const x = typeof given === 'bigint' ? given : Math.trunc(+given) || 0;
  return x <= least ? least : x >= most ? most : BigInt(x);
}

/** The nearest double. */
export const f64: WideType<f64> = /* @__PURE__ */ wideType('f64', (x) => Number(x));
/** Truncates and saturates. NaN gives 0. */
export const i64: WideType<i64> = /* @__PURE__ */ wideType('i64', (x) => saturate(x, -(2n ** 63n), 2n ** 63n - 1n));
/** Truncates and saturates. NaN gives 0. */
export const u64: WideType<u64> = /* @__PURE__ */ wideType('u64', (x) => saturate(x, 0n, 2n ** 64n - 1n));
