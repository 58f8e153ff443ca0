// A number of 8 or 16 bits, to and from its part of a word.
import type { NarrowKind } from '../../runtime/core/format.js';
import { SCALARS } from '../../runtime/core/scalar-table.js';
import { isLiteral } from '../ir/arithmetic.js';
import { binary, builtin, construct, convert, literal, member, unary } from '../ir/build.js';
import type { Expr } from '../ir/nodes.js';
import { U32, vectorType } from '../ir/types.js';

export type SmallKind = NarrowKind | 'f16';

const PAIR = vectorType('f32', 2);

export const uint = (value: Expr | number): Expr =>
  typeof value === 'number' ? literal('u32', value) : convert(value, 'u32');

export function shifted(word: Expr, operator: '<<' | '>>', count: Expr | number): Expr {
  return isLiteral(uint(count), 0) ? word : binary(operator, word, uint(count));
}

export const onesOf = (bytes: number): Expr => uint(2 ** (8 * bytes) - 1);

/** The i32 or f16 whose lowest bit is that far up the word. */
export function extractField(word: Expr, shift: Expr, kind: SmallKind): Expr {
  const { size, range } = SCALARS[kind];
  if (!range) return convert(member(builtin('loadHalves', PAIR, shifted(word, '>>', shift)), 0), 'f16');
  if (range[0] === 0) return convert(binary('&', shifted(word, '>>', shift), onesOf(size)), 'i32');
  const spare = 32 - 8 * size;
  const up = shift.kind === 'literal' ? spare - Number(shift.value) : binary('-', uint(spare), shift);
  return shifted(convert(shifted(word, '<<', up), 'i32'), '>>', spare);
}

/** Whether this f32 is an f16 that `extractField` has read, and so needs no rounding. */
export const isExtractedHalf = (value: Expr): boolean =>
  value.kind === 'swizzle' && value.of.kind === 'builtin' && value.of.name === 'loadHalves';

/** A u32 that has the number in its lowest bits, and nothing above them. */
export function fieldBits(value: Expr, kind: SmallKind): Expr {
  if (kind !== 'f16') return binary('&', uint(value), onesOf(SCALARS[kind].size));
  // Packing rounds.
  const float = convert(value.kind === 'convert' ? value.operand : value, 'f32');
  return builtin('pack2x16float', U32, construct(PAIR, [float, literal('f32', 0)]));
}

/** The word with so many bytes of it replaced. */
export function insertField(word: Expr, bits: Expr, shift: Expr, bytes: number): Expr {
  const mask =
    shift.kind === 'literal'
      ? uint((2 ** (8 * bytes) - 1) << Number(shift.value))
      : shifted(onesOf(bytes), '<<', shift);
  return binary('|', binary('&', word, unary('~', mask)), shifted(bits, '<<', shift));
}
