// Values as the 32-bit words of their layout, for shaders that reach memory through textures and varyings.
import { layoutOf } from '../../analysis/layout.js';
import { memberCount, memberType, type ScalarKind, type Type } from '../../ir/types.js';
import type { GlslPrinter } from './printer.js';
import { call, upTo } from './text.js';

const FROM_WORD: Partial<Record<ScalarKind, string>> = { f32: 'uintBitsToFloat', i32: 'int', bool: 'bool' };
const TO_WORD: Partial<Record<ScalarKind, string>> = { f32: 'floatBitsToUint', i32: 'uint', bool: 'uint' };

const converted = (name: string | undefined, text: string): string => (name ? call(name, [text]) : text);

/** Each member's type, and the word at which it starts. */
function membersOf(type: Type): { type: Type; start: number }[] {
  const layout = layoutOf(type);
  return upTo(memberCount(type) ?? 0).map((index) => ({
    type: memberType(type, index),
    start:
      (layout.kind === 'struct' ? layout.fields[index].offset : index * ('stride' in layout ? layout.stride : 4)) / 4,
  }));
}

/** A value of that type, from the `uint` expressions that `word` gives. */
export function fromWords(printer: GlslPrinter, type: Type, word: (index: number) => string): string {
  if (type.kind === 'scalar' || type.kind === 'atomic') return converted(FROM_WORD[type.scalar], word(0));
  const parts = membersOf(type).map(({ type, start }) => fromWords(printer, type, (index) => word(start + index)));
  return printer.construct(type, parts);
}

/** A `uint` expression for each word of a value, except its padding. `value` must need no parentheses. */
export function toWords(printer: GlslPrinter, type: Type, value: string): Map<number, string> {
  if (type.kind === 'scalar' || type.kind === 'atomic') return new Map([[0, converted(TO_WORD[type.scalar], value)]]);
  return new Map(
    membersOf(type).flatMap((member, index) =>
      [...toWords(printer, member.type, printer.member(type, value, index))].map(
        ([word, text]) => [member.start + word, text] as const,
      ),
    ),
  );
}
