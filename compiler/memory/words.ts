// Values to and from what memory holds: their stored types, 32-bit words, and rows of four words.
import { slotsOf } from '../../runtime/core/layout.js';
import { SCALARS } from '../../runtime/core/scalar-table.js';
import { int } from '../ir/arithmetic.js';
import { binary, bitcast, construct, convert, extend, filled, literal, load, swizzle } from '../ir/build.js';
import type { Emitter } from '../ir/emitter.js';
import type { Expr, Place, ExprOf } from '../ir/nodes.js';
import { fromScalars, scalarsOf } from '../ir/scalars-of.js';
import { safeIndex } from '../ir/statements.js';
import {
  membersOf,
  memberType,
  scalarOf,
  U32,
  vectorType,
  isWide,
  type ScalarKind,
  type Size,
  type Type,
} from '../ir/types.js';
import { inUnits, type Address } from './address.js';
import { layoutOf, strideOf } from './layout.js';
import { unpacked } from './narrow.js';

/** Words from one element of an array of that type to the next, where each integer has a whole word. */
export const strideInWords = (type: Type): number => strideOf(layoutOf(unpacked(type))) / 4;

/** The type of one to four words. */
export const rowType = (words: number): Type => (words === 1 ? U32 : vectorType('u32', words as Size));

/** The word that each of a type's scalars is in. The others are padding. */
export const usedWords = (type: Type): number[] => slotsOf(layoutOf(unpacked(type))).map(([offset]) => offset >> 2);

/** A scalar or vector as its stored type. */
export const toStored = (value: Expr): Expr => convert(value, SCALARS[scalarOf(value.type)].stored);

export const fromStored = (stored: Expr, scalar: ScalarKind): Expr =>
  scalar === 'bool' ? binary('!=', stored, filled(stored.type, 0)) : convert(stored, scalar);

/** A scalar or vector from a word for each component. */
const decode = (words: Expr, scalar: ScalarKind): Expr => fromStored(bitcast(words, SCALARS[scalar].stored), scalar);

/** A value of 32-bit scalars, from the words of its layout. */
export function fromWords(type: Type, word: (index: number) => Expr): Expr {
  const slots = slotsOf(layoutOf(unpacked(type)));
  return fromScalars(type, (k) => decode(word(slots[k][0] / 4), slots[k][1] as ScalarKind));
}

/** One for each of `usedWords`, of a value of 32-bit scalars. Each repeats the value, so that should be cheap. */
export const toWords = (value: Expr): Expr[] => scalarsOf(value).map((scalar) => bitcast(toStored(scalar), 'u32'));

/** Reads the scalar or vector at that address in an array of rows. Those of under four words need a constant address. */
export function readRows(rows: Place, address: Address, type: Type, out: Emitter): Expr {
  const scalar = scalarOf(type);
  const components = type.kind === 'vector' ? membersOf(type) : [0];
  const size = layoutOf(memberType(rows.type)).size;
  // Alignment keeps a vector within one row.
  if (address.terms.every(({ stride }) => stride % size === 0)) {
    const row = load(extend(rows, safeIndex(inUnits(address, size))));
    const picked = components.map((k) => (address.offset % size) / 4 + k);
    return decode(picked.length === size / 4 ? row : swizzle(row, picked), scalar);
  }
  const parts = components.map((k) => {
    const word = out.temporary('at', inUnits({ ...address, offset: address.offset + 4 * k }, 4));
    const row = extend(rows, safeIndex(binary('>>', word, literal('u32', 2))));
    return decode(load(extend(row, safeIndex(binary('&', word, int(3))))), scalar);
  });
  return type.kind === 'vector' ? construct(type, parts) : parts[0];
}

/** A literal's bits, low word first. */
export function wordsOfLiteral({ type, value }: ExprOf<'literal'>): number[] {
  const scalar = scalarOf(type);
  if (typeof value === 'bigint') BITS.setBigUint64(0, value, true);
  else if (scalar === 'f64') BITS.setFloat64(0, Number(value), true);
  else if (scalar === 'f32') BITS.setFloat32(0, Number(value), true);
  else BITS.setUint32(0, Number(value), true);
  return isWide(scalar) ? [BITS.getUint32(0, true), BITS.getUint32(4, true)] : [BITS.getUint32(0, true)];
}

const BITS = new DataView(new ArrayBuffer(8));
