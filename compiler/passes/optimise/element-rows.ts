// How a struct lies in 16-byte rows of words.
import { layoutOf, strideOf } from '../../analysis/layout.js';
import { member, zero } from '../../ir/build.js';
import type { Expr } from '../../ir/nodes.js';
import { containsType, memberCount, type Type } from '../../ir/types.js';

const LARGEST_ELEMENT = 128;

export const rowCount = (element: Type): number => strideOf(layoutOf(element)) / 16;

export function fitsRows(element: Type): boolean {
  const isAwkward = (part: Type): boolean =>
    part.kind === 'atomic' ||
    ('scalar' in part && (part.scalar === 'f16' || part.scalar === 'bool')) ||
    (part.kind === 'array' && part.length! > 16);
  const rows = rowCount(element);
  return Number.isInteger(rows) && rows * 16 <= LARGEST_ELEMENT && !containsType(element, isAwkward);
}

/** Bytes from the start of a value to one of its members. */
export function offsetOf(type: Type, index: number): number {
  const layout = layoutOf(type);
  if (layout.kind === 'struct') return layout.fields[index].offset;
  return index * ('stride' in layout ? layout.stride : 4);
}

/** The scalars of a value that starts at that byte, each with the number of its word. */
export function wordsOf(value: Expr, offset: number): [word: number, scalar: Expr][] {
  if (value.type.kind === 'scalar') return [[offset / 4, value]];
  const members = Array.from({ length: memberCount(value.type)! }, (_, k) => k);
  return members.flatMap((k) => wordsOf(member(value, k), offset + offsetOf(value.type, k)));
}

export const hasPadding = (element: Type): boolean => wordsOf(zero(element), 0).length < rowCount(element) * 4;

export function rowsOfField(element: Type, field: number): number[] {
  const words = wordsOf(member(zero(element), field), offsetOf(element, field));
  return [...new Set(words.map(([word]) => word >> 2))];
}
