// Integers of 8 and 16 bits. Only memory is this narrow: code computes with them as i32.
import type { NarrowKind } from '../core/format.js';
import { dataType } from './data-type.js';
import type { ScalarType } from './scalars.js';

/** An unsigned byte, as an element or a field. */
export type u8 = number & { readonly __u8?: true; readonly __f32?: never };
/** A signed byte, as an element or a field. */
export type i8 = number & { readonly __i8?: true; readonly __f32?: never };
/** An unsigned 16-bit integer, as an element or a field. */
export type u16 = number & { readonly __u16?: true; readonly __f32?: never };
/** A signed 16-bit integer, as an element or a field. */
export type i16 = number & { readonly __i16?: true; readonly __f32?: never };

function narrowType<T>(scalar: NarrowKind, size: number, least: number): ScalarType<T> {
  const most = least + 2 ** (8 * size) - 1;
  const saturate = (x: number | boolean): T => (Math.min(Math.max(Number(x), least), most) | 0) as T;
  return Object.assign(saturate, dataType<T>({ kind: 'scalar', scalar, size, align: size }));
}

/** Truncates and saturates. NaN gives 0. */
export const u8: ScalarType<u8> = /* @__PURE__ */ narrowType('u8', 1, 0);
/** Truncates and saturates. NaN gives 0. */
export const i8: ScalarType<i8> = /* @__PURE__ */ narrowType('i8', 1, -0x80);
/** Truncates and saturates. NaN gives 0. */
export const u16: ScalarType<u16> = /* @__PURE__ */ narrowType('u16', 2, 0);
/** Truncates and saturates. NaN gives 0. */
export const i16: ScalarType<i16> = /* @__PURE__ */ narrowType('i16', 2, -0x8000);
