// In `let product = 1; … product *= k; … doubles[i] = product`, JavaScript's product never wraps. So an integer that may
// grow past 32 bits on its way to an f64 is an f64 all the way.
import { mayComeFrom } from '../../../analysis/flows.js';
import { binary, builtin, convert, isComparison } from '../../../ir/build.js';
import { bitsBehind, integerKindOf, isReinterpretation, unwrappedIn } from '../../../ir/marks.js';
import type { Expr, Kernel } from '../../../ir/nodes.js';
import { containsType, F64, I32, isDoubleType, isInteger, scalarOf, type Type } from '../../../ir/types.js';
import { findInKernel, operandsOf, someExpr } from '../../../ir/walk.js';
import { isOwnScalar, onDoubleOperands, promotedFrom } from './promote.js';
import { represent } from './representation.js';
import { wideKindOf } from './whole-integers.js';

const quotient = (rounding: string) => (a: Expr, b: Expr) => builtin(rounding, F64, binary('/', a, b));

const DIVISIONS: Partial<Record<string, (a: Expr, b: Expr) => Expr>> = {
  intDivide: quotient('trunc'),
  floorDivide: quotient('floor'),
  ceilDivide: quotient('ceil'),
  intRemainder: (a, b) => builtin('floatRemainder', F64, a, b),
};

const isIntegerType = (type: Type): boolean => type.kind === 'scalar' && isInteger(type.scalar);
const isDivision = (expr: Expr): boolean => expr.kind === 'builtin' && expr.name in DIVISIONS;
/** As in `x | 0`, where JavaScript wraps too. */
const isCut = (expr: Expr): boolean => (bitsBehind(expr).readings ?? []).some(({ use }) => !use);

function isPromotable(expr: Expr): boolean {
  if (!containsType(expr.type, isIntegerType) || isCut(expr)) return false;
  switch (expr.kind) {
    case 'load':
      return isOwnScalar(expr.place);
    case 'binary':
    case 'unary':
      return expr.overflow !== undefined;
    case 'builtin':
      return isDivision(expr) || ['abs', 'min', 'max'].includes(expr.name);
    default:
      return isReinterpretation(expr) || ['select', 'call', 'construct', 'member'].includes(expr.kind);
  }
}

const readsLocal = (expr: Expr): boolean =>
  someExpr(expr, (part) => part.kind === 'load' && part.place.root.space === 'local');

/** A counter's steps are left to its carry, which is exact for as long as a loop can run. */
const mayGrow = (expr: Expr): boolean =>
  expr.kind === 'binary' &&
  isPromotable(expr) &&
  (expr.operator === '*' || !expr.overflow!.widens || operandsOf(expr).every(readsLocal));

/** It depends on an integer's value, and not only on its bits. */
function isDecision(expr: Expr): boolean {
  const isOfValue =
    expr.kind === 'binary'
      ? isComparison(expr.operator)
      : expr.kind === 'convert'
        ? !isIntegerType(expr.type)
        : isDivision(expr);
  return isOfValue && integerKindOf(operandsOf(expr)[0]) !== undefined;
}

/** Runs after `keepIntegersWhole`, so that an index which also feeds an f64 stays an integer. */
export function promoteGrowingIntegers(kernel: Kernel): Kernel {
  const seeds = findInKernel(kernel, (expr) => wideKindOf(expr) && operandsOf(expr)[0]);
  const promoted = promotedFrom(kernel, seeds, {
    isPromotable,
    isDecision,
    mayDiffer: mayComeFrom(kernel, mayGrow, isPromotable),
  });
  if (promoted.size === 0) return kernel;
  const asDouble = (value: Expr): Expr =>
    isDoubleType(value.type) ? value : unwrappedIn(value, (part) => convert(part, 'f64'));
  return represent(kernel, {
    leafType: (leaf, holder) => (isIntegerType(leaf) && promoted.has(holder) ? F64 : leaf),
    keepsType: isCut,
    lower(original, given) {
      const takesDoubles =
        (isDecision(original) || wideKindOf(original)) && given.some(({ type }) => isDoubleType(type));
      if (!promoted.has(original) && !takesDoubles) return undefined;
      const operands = given.map(asDouble);
      if (original.kind === 'convert')
        return isReinterpretation(original) ? operands[0] : convert(operands[0], scalarOf(original.type));
      const divide = original.kind === 'builtin' && DIVISIONS[original.name];
      return divide
        ? divide(operands[0], operands[1])
        : onDoubleOperands(original, operands, isIntegerType(original.type));
    },
    convert: (value, to) =>
      isDoubleType(to)
        ? asDouble(value)
        : convert(isDoubleType(value.type) ? builtin('wrapToI32', I32, value) : value, scalarOf(to)),
  });
}
