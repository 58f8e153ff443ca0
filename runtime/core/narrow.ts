// The language's 8- and 16-bit numbers as the host gets them: only a program that names one carries their code.
import * as language from '../lang/narrow.js';
import { f16 as half, type ScalarType } from '../lang/scalars.js';
import type { WebGpuBackend } from '../webgpu/backend.js';
import type { Memory } from '../webgpu/tracked.js';
import { copyUnaligned, writeUnaligned } from '../webgpu/unaligned.js';
import { addScalar, sharingScalars } from './added-scalars.js';
import type { ByteRange } from './backend.js';
import { UNALIGNED } from './layout.js';
import { mismatch } from './scalars.js';

/** As at 32 bits, a number may have the other sign's range. */
const integer = (bits: number, value: number): number =>
  Number.isInteger(value) && value >= -(2 ** (bits - 1)) && value < 2 ** bits
    ? value
    : mismatch(`${bits === 8 ? 'an' : 'a'} ${bits}-bit integer`, value);

const packByte = (view: DataView, offset: number, value: number): void => view.setUint8(offset, integer(8, value));
const packShort = (view: DataView, offset: number, value: number): void =>
  view.setUint16(offset, integer(16, value), true);

/** @internal */
type Range = ByteRange<Memory>;

/** @internal Each does the work, and says so, if a range starts or ends inside a word. Without `from`, `copy` clears. */
export interface Unaligned {
  copy(backend: WebGpuBackend, to: Range, from?: Range): boolean;
  write(backend: WebGpuBackend, to: Range, bytes: Uint8Array): boolean;
}

const splitsWord = (range?: Range): boolean => !!range && (range.offset | range.size) % 4 !== 0;

/** Gives back a type whose elements may not be whole words. */
export function allowUnaligned<T extends object>(type: T): T {
  UNALIGNED.copy = (backend, to, from) =>
    (splitsWord(to) || splitsWord(from)) && (copyUnaligned(backend, from, to), true);
  UNALIGNED.write = (backend, to, bytes) => splitsWord(to) && (writeUnaligned(backend, to, bytes), true);
  return sharingScalars(type);
}

/** Gives back what needs them. */
export function addNarrowScalars<T extends object>(user: T): T {
  addScalar('u8', Uint8Array, packByte, (view, offset) => view.getUint8(offset));
  addScalar('i8', Int8Array, packByte, (view, offset) => view.getInt8(offset));
  addScalar('u16', Uint16Array, packShort, (view, offset) => view.getUint16(offset, true));
  addScalar('i16', Int16Array, packShort, (view, offset) => view.getInt16(offset, true));
  return allowUnaligned(user);
}

/** A 16-bit float. */
export type f16 = half;
/** Rounds to the nearest 16-bit float. */
export const f16: ScalarType<f16> = /* @__PURE__ */ allowUnaligned(half);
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
