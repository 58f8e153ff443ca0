// Tells the checker of each float that is not finite, and of each integer division by zero.
import { CARRIES } from '../../../builtins/carries.js';
import { hasSpelling } from '../../../builtins/index.js';
import { INTEGER_DIVISIONS } from '../../../builtins/operators.js';
import { read } from '../../../ir/build.js';
import { lowerLazily, type Emitter } from '../../../ir/emitter.js';
import type { Expr, Kernel } from '../../../ir/nodes.js';
import { mapOperands, rewriteBodies } from '../../../ir/rewrite.js';
import { scalarsOf } from '../../../ir/scalars-of.js';
import { isFloat, scalarOf } from '../../../ir/types.js';
import { operandsOf } from '../../../ir/walk.js';
import { callHost } from './host.js';
import { EXACT_BUILTINS } from './rounding.js';

/** Goes before builtins are expanded: an infinity that a polyfill makes and discards is not the kernel's doing. */
export const probeArithmetic = (kernel: Kernel): Kernel => rewriteBodies(kernel, (body) => lowerLazily(body, probe));

function probe(expr: Expr, out: Emitter): Expr {
  if (expr.kind === 'builtin' && INTEGER_DIVISIONS.has(expr.name)) {
    const divisor = out.temporary('divisor', expr.args[1]);
    for (const scalar of scalarsOf(divisor))
      if (scalar.kind !== 'literal' || scalar.value === 0) out.emit(callHost('zeroDivisor', [scalar], out.span));
    return { ...expr, args: [expr.args[0], divisor] };
  }
  if (!mayOverflow(expr) || (expr.kind === 'builtin' && expr.name in CARRIES)) return expr;
  const operation = mapOperands(expr, (operand) => out.temporary('t', operand));
  const operands = operandsOf(operation).map((operand) => scalarsOf(operand));
  const result = read(out.bind('t', operation));
  const isByComponent =
    expr.kind === 'builtin' ? hasSpelling('js', expr) : operandsOf(expr).every(({ type }) => type.kind !== 'matrix');
  scalarsOf(result).forEach((scalar, k) => {
    const causes = isByComponent ? operands.map((scalars) => scalars[k % scalars.length]) : operands.flat();
    out.emit(callHost('notFinite', [scalar, ...causes], out.span));
  });
  return result;
}

function mayOverflow(expr: Expr): boolean {
  if (expr.kind === 'convert') return scalarOf(expr.type) === 'f16';
  const isInexact = expr.kind === 'binary' || (expr.kind === 'builtin' && !EXACT_BUILTINS.has(expr.name));
  return isInexact && isFloat(scalarOf(expr.type));
}
