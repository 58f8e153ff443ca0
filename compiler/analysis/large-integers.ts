// Which integers often have more digits than an f32 holds: data, such as times and keys, and hashes. Ids and counts
// seldom do, and their kernels would pay for the care.
import { literalOf } from '../builtins/forms.js';
import { literal } from '../ir/build.js';
import { integerKindOf } from '../ir/marks.js';
import type { Expr, Kernel } from '../ir/nodes.js';
import { isSingleType } from '../ir/types.js';
import { operandsOf, operationOf } from '../ir/walk.js';
import { narrowAt } from '../memory/narrow.js';
import { mayComeFrom } from './flows.js';

export const EXACT_IN_F32 = 2 ** 24;

/** The integer that a float was made from. */
export function integerBehind(expr: Expr): Expr | undefined {
  if (expr.kind === 'literal') {
    const whole = expr.digits ?? Number(expr.value);
    return whole === (whole | 0) ? literal('i32', whole) : undefined;
  }
  const isMade = expr.kind === 'convert' || (expr.kind === 'builtin' && expr.name === 'unwrap');
  return isMade ? operandsOf(expr).slice(0, 1).find(integerKindOf) : undefined;
}

const isWideLoad = (expr: Expr): boolean =>
  expr.kind === 'load' && expr.place.root.space === 'buffer' && !narrowAt(expr.place);

function isOftenLarge(expr: Expr): boolean {
  if (isSingleType(expr.type)) return false;
  if (expr.kind === 'load') return isWideLoad(expr);
  if (expr.kind === 'literal') return Math.abs(Number(expr.value)) > EXACT_IN_F32;
  return expr.kind === 'binary' && expr.operator === '^';
}

/** As `(pixel >> 8) & 255` is. */
function isCutShort(expr: Expr): boolean {
  const [, right] = operandsOf(expr);
  const by = (right && literalOf(right)) ?? NaN;
  const operation = operationOf(expr);
  return operation === '>>'
    ? by >= 8
    : (operation === '&' || operation === 'intRemainder') && by >= 0 && by <= EXACT_IN_F32;
}

const keepsDigits = (expr: Expr): boolean => !isSingleType(expr.type) && !isCutShort(expr);

/** Makes a test of whether an integer may have all the digits of one from a buffer. */
export const wideDataIn = (kernel: Kernel): ((integer: Expr) => boolean) =>
  mayComeFrom(kernel, (expr) => !isSingleType(expr.type) && isWideLoad(expr), keepsDigits);

/** Makes a test of whether a float is such an integer, converted. */
export function largeIntegersIn(kernel: Kernel): (float: Expr) => boolean {
  const mayBeLarge = mayComeFrom(kernel, isOftenLarge, keepsDigits);
  return (float) => {
    const integer = integerBehind(float);
    return integer !== undefined && mayBeLarge(integer);
  };
}
