// A log holds 32-bit scalars, so a 64-bit number goes there as a struct of words. runtime/core/wide.ts prints those.
import { binary, builtin, construct, convert, literal, member } from '../../ir/build.js';
import { upTo } from '../../ir/collections.js';
import type { Expr } from '../../ir/nodes.js';
import { containsType, F64, isWideType, membersOf, scalarOf, U32, type StructType } from '../../ir/types.js';
import type { Context } from '../lowering/context.js';
import { temporary } from '../lowering/emit.js';

/** No interface can have these names. */
function wordsNamed(name: 'number' | 'bigint', words: readonly Expr[]): Expr {
  const type: StructType = { kind: 'struct', name, fields: words.map((_, k) => ({ name: `${name}${k}`, type: U32 })) };
  return construct(type, words);
}

export function loggedWords(cx: Context, given: Expr): Expr {
  const { type } = given;
  if (!containsType(type, isWideType)) return given;
  const value = temporary(cx, given, 'logged');
  if (type.kind === 'array' || type.kind === 'struct') {
    const parts = membersOf(type).map((k) => loggedWords(cx, member(value, k)));
    if (type.kind === 'array') return construct({ kind: 'array', element: parts[0].type, length: type.length }, parts);
    return construct({ ...type, fields: type.fields.map((field, k) => ({ ...field, type: parts[k].type })) }, parts);
  }
  const scalar = scalarOf(type);
  if (scalar === 'f64')
    return wordsNamed(
      'number',
      upTo(2).map((k) => builtin('wordOfDouble', U32, value, literal('u32', k))),
    );
  const wordAt = (k: number): Expr => {
    const bits = binary('&', binary('>>', value, literal(scalar, 32 * k)), literal(scalar, 0xffffffff));
    return builtin('saturateToU32', U32, builtin('numberOfBigint', F64, bits));
  };
  return wordsNamed('bigint', [...upTo(4).map(wordAt), convert(binary('<', value, literal(scalar, 0)), 'u32')]);
}
