import { upTo } from '../../ir/collections.js';
import { layoutOf } from '../../memory/layout.js';
import { memberCount, memberType, type Type } from '../../ir/types.js';
import { literalText } from './literals.js';
import type { GlslPrinter } from './printer.js';
import { braced, call } from '../text.js';
import { sizeText } from './constants.js';
import { lengthFormula } from '../../ir/formulas.js';

/** A large zero is filled in by loops. Drivers take seconds over one that is written out, or copied whole. */
export const isLarge = (type: Type): boolean => layoutOf(type).size > 128;

export function zeroText(printer: GlslPrinter, type: Type): string {
  if ('scalar' in type) {
    const zero = literalText(type.scalar, type.scalar === 'bool' ? false : 0, true);
    return type.kind === 'vector' || type.kind === 'matrix' ? call(printer.type(type), [zero]) : zero;
  }
  if (printer.inConstant || !isLarge(type)) {
    const parts = upTo(memberCount(type) ?? 0).map((index) => zeroText(printer, memberType(type, index)));
    return printer.construct(type, parts);
  }
  const name = printer.nameFor(`zero ${printer.type(type)}`, 'zeros');
  const body = [`${printer.declare(type, 'result')};`, ...zeroingLines(printer, type, 'result'), 'return result;'];
  return call(printer.helper(name, braced(`${printer.type(type)} ${name}()`, body).join('\n')), []);
}

/** Statements that zero the printed place. Their counters are `k1`, `k2` and so on. */
export function zeroingLines(printer: GlslPrinter, type: Type, place: string, depth = 1): string[] {
  if (!isLarge(type)) return [`${place} = ${zeroText(printer, type)};`];
  if (type.kind === 'struct') {
    return type.fields.flatMap((field, k) => zeroingLines(printer, field.type, printer.member(type, place, k), depth));
  }
  const k = `k${depth}`;
  const element = zeroingLines(printer, memberType(type), printer.member(type, place, k), depth + 1);
  return braced(
    `for (int ${k} = 0; ${k} < ${memberCount(type) ?? `(${sizeText(lengthFormula(type))})`}; ${k}++)`,
    element,
  );
}
