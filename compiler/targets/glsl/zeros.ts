import { layoutOf } from '../../analysis/layout.js';
import { memberCount, memberType, type Type } from '../../ir/types.js';
import { literalText } from './literals.js';
import type { GlslPrinter } from './printer.js';
import { call, upTo } from './text.js';

/** Bytes up to which a zero is written out in full. A larger one is filled in by a function, to keep shaders short. */
const WRITTEN_OUT = 128;

export function zeroText(printer: GlslPrinter, type: Type): string {
  if ('scalar' in type) {
    const zero = literalText(type.scalar, type.scalar === 'bool' ? false : 0, true);
    return type.kind === 'vector' || type.kind === 'matrix' ? call(printer.type(type), [zero]) : zero;
  }
  if (type.kind === 'struct' || printer.inConstant || layoutOf(type).size <= WRITTEN_OUT) {
    const parts = upTo(memberCount(type) ?? 0).map((index) => zeroText(printer, memberType(type, index)));
    return printer.construct(type, parts);
  }
  const name = printer.helper(printer.type(type), printer.nameFor(`zero ${printer.type(type)}`, 'zeros'), '', () => [
    `${printer.declare(type, 'result')};`,
    `for (int k = 0; k < ${memberCount(type)}; k++) {`,
    `  ${printer.member(type, 'result', 'k')} = ${zeroText(printer, memberType(type))};`,
    '}',
    'return result;',
  ]);
  return call(name, []);
}
