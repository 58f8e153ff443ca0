// The language's 8- and 16-bit integers as the host gets them: a program that names one also carries their packing.
import * as language from '../lang/narrow.js';
import type { ScalarType } from '../lang/scalars.js';
import { addScalar } from './added-scalars.js';
import { mismatch } from './scalars.js';

/** As at 32 bits, a number may have the other sign's range. */
const integer = (bits: number, value: number): number =>
  Number.isInteger(value) && value >= -(2 ** (bits - 1)) && value < 2 ** bits
    ? value
    : mismatch(`${bits === 8 ? 'an' : 'a'} ${bits}-bit integer`, value);

const packByte = (view: DataView, offset: number, value: number): void => view.setUint8(offset, integer(8, value));
const packShort = (view: DataView, offset: number, value: number): void =>
  view.setUint16(offset, integer(16, value), true);

/** Gives back what needs them. */
export function addNarrowScalars<T>(user: T): T {
  addScalar('u8', Uint8Array, packByte, (view, offset) => view.getUint8(offset));
  addScalar('i8', Int8Array, packByte, (view, offset) => view.getInt8(offset));
  addScalar('u16', Uint16Array, packShort, (view, offset) => view.getUint16(offset, true));
  addScalar('i16', Int16Array, packShort, (view, offset) => view.getInt16(offset, true));
  return user;
}

/** An unsigned byte, as an element or a field. */
export type u8 = language.u8;
/** Truncates and saturates. NaN gives 0. */
export const u8: ScalarType<u8> = /* @__PURE__ */ addNarrowScalars(language.u8);
/** A signed byte, as an element or a field. */
export type i8 = language.i8;
/** Truncates and saturates. NaN gives 0. */
export const i8: ScalarType<i8> = /* @__PURE__ */ addNarrowScalars(language.i8);
/** An unsigned 16-bit integer, as an element or a field. */
export type u16 = language.u16;
/** Truncates and saturates. NaN gives 0. */
export const u16: ScalarType<u16> = /* @__PURE__ */ addNarrowScalars(language.u16);
/** A signed 16-bit integer, as an element or a field. */
export type i16 = language.i16;
/** Truncates and saturates. NaN gives 0. */
export const i16: ScalarType<i16> = /* @__PURE__ */ addNarrowScalars(language.i16);
