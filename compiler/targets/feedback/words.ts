// Values as the u32 words of their layout.
import { layoutOf, strideOf } from '../../analysis/layout.js';
import { binary, construct, convert, literal, member, read } from '../../ir/build.js';
import type { Expr } from '../../ir/nodes.js';
import { memberCount, memberType, U32, vectorType, type Size, type Type } from '../../ir/types.js';
import { bitcast } from '../../passes/lower/bitcast.js';
import { isTrivial, type Emitter } from '../../ir/emitter.js';
import { upTo } from '../glsl/text.js';

/** Words from one element of an array of that type to the next. */
export const strideInWords = (type: Type): number => strideOf(layoutOf(type)) / 4;

/** The type of one to four words. */
export const rowType = (words: number): Type => (words === 1 ? U32 : vectorType('u32', words as Size));

/** The word at which a field, element, column or component starts. */
export function startOfMember(type: Type, index: number): number {
  const layout = layoutOf(type);
  return (
    (layout.kind === 'struct' ? layout.fields[index].offset : index * ('stride' in layout ? layout.stride : 4)) / 4
  );
}

const isLeaf = (type: Type): type is Extract<Type, { kind: 'scalar' | 'atomic' }> =>
  type.kind === 'scalar' || type.kind === 'atomic';

/** The words of a type that are not padding. */
export function usedWords(type: Type): number[] {
  if (isLeaf(type)) return [0];
  return upTo(memberCount(type) ?? 0).flatMap((index) =>
    usedWords(memberType(type, index)).map((word) => startOfMember(type, index) + word),
  );
}

export function fromWords(type: Type, word: (index: number) => Expr): Expr {
  if (isLeaf(type))
    return type.scalar === 'bool' ? binary('!=', word(0), literal('u32', 0)) : bitcast(word(0), type.scalar);
  const parts = upTo(memberCount(type) ?? 0).map((index) =>
    fromWords(memberType(type, index), (inner) => word(startOfMember(type, index) + inner)),
  );
  return construct(type, parts);
}

/** One for each of `usedWords`. They read no memory, so they may be stored one by one. */
export function toWords(value: Expr, out: Emitter): Expr[] {
  const split = (part: Expr): Expr[] => {
    if (isLeaf(part.type)) return [part.type.scalar === 'bool' ? convert(part, 'u32') : bitcast(part, 'u32')];
    return upTo(memberCount(part.type) ?? 0).flatMap((index) => split(member(part, index)));
  };
  return split(isLeaf(value.type) || isTrivial(value) ? value : read(out.bind('value', value)));
}
