// Shorter polyfills for a remainder or a power with a literal operand, as in `x % 1` and `10 ** x`.
import { literalOf } from '../../builtins/forms.js';
import { builtin } from '../../ir/build.js';
import type { Expr, ExprOf, Kernel } from '../../ir/nodes.js';
import { rewriteKernelExpressions } from '../../ir/rewrite.js';
import { F32, sameType } from '../../ir/types.js';

/** Far from where a float's reciprocal would be too small for a GPU. */
const LARGEST = 2 ** 60;

const isCall = (expr: Expr, name: string): expr is ExprOf<'builtin'> =>
  expr.kind === 'builtin' && expr.name === name && sameType(expr.type, F32);

export function isRemainderByPowerOfTwo(expr: Expr): boolean {
  const divisor = isCall(expr, 'floatRemainder') ? (literalOf(expr.args[1]) ?? 0) : 0;
  return divisor >= 1 && divisor <= LARGEST && 2 ** Math.round(Math.log2(divisor)) === divisor;
}

function hasPositiveBase(expr: Expr): boolean {
  const base = isCall(expr, 'Math.pow') ? (literalOf(expr.args[0]) ?? 0) : 0;
  return base >= 1 / LARGEST && base <= LARGEST;
}

/** Runs after the analyses, which know only the plain forms. */
export const useLiteralOperands = (kernel: Kernel): Kernel =>
  rewriteKernelExpressions(kernel, (expr) => {
    if (expr.kind !== 'builtin') return expr;
    if (isRemainderByPowerOfTwo(expr)) return builtin('remainderByPowerOfTwo', F32, ...expr.args);
    return hasPositiveBase(expr) ? builtin('powerOfPositive', F32, ...expr.args) : expr;
  });
