// A quick proof that an i32 is not negative. The trait `natural` is no proof, since it survives an overflow.
import type { Expr, Variable } from '../../ir/nodes.js';

import { scalarOf } from '../../ir/types.js';

const nonNegative = new WeakSet<Variable>();

export function noteSign(variable: Variable, value: Expr): void {
  if (isNonNegative(value)) nonNegative.add(variable);
}

export function isNonNegative(expr: Expr): boolean {
  switch (expr.kind) {
    case 'literal':
      return Number(expr.value) >= 0 && Number(expr.value) < 2 ** 31;
    case 'input':
    case 'length':
    case 'imageSize':
      return true;
    case 'swizzle':
      return isNonNegative(expr.of);
    case 'convert':
      return isNonNegative(expr.operand);
    case 'load':
      return nonNegative.has(expr.place.root);
    case 'binary':
      if (expr.operator === '&') return isNonNegative(expr.left) || isNonNegative(expr.right);
      if (expr.operator !== '>>') return false;
      return (
        isNonNegative(expr.left) ||
        (scalarOf(expr.type) === 'u32' && expr.right.kind === 'literal' && expr.right.value !== 0)
      );
    default:
      return false;
  }
}
