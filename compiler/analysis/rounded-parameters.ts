// A `number` that the host passes is an f32, which is a surprise where the kernel goes on in f64.
import { diagnostic, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { Expr, Kernel, Variable } from '../ir/nodes.js';
import { containsType, isDoubleType, isSingleType } from '../ir/types.js';
import { findInKernel } from '../ir/walk.js';
import { mayComeFrom } from './flows.js';
import { PROBLEMS } from './problems.js';

export function readsPlainNumber(expr: Expr, parameter: Variable): boolean {
  if (expr.kind !== 'load' || expr.place.root !== parameter) return false;
  const fields = expr.place.path.flatMap((step) => (step.kind === 'field' ? step.field : []));
  return (parameter.plainNumbers ?? []).some((way) => fields.every((field, k) => field === way[k]));
}

/** `f32(x)` says that the digits may go. */
const passesOn = (expr: Expr): boolean =>
  containsType(expr.type, isSingleType) && !(expr.kind === 'builtin' && expr.name === 'Math.fround');

export function roundedParameters(kernel: Kernel): Diagnostic[] {
  const widened = findInKernel(kernel, (expr) => expr.kind === 'convert' && isDoubleType(expr.type) && expr.operand);
  return kernel.parameters
    .filter(({ plainNumbers = [] }) => plainNumbers.length > 0)
    .filter((parameter) => widened.some(mayComeFrom(kernel, (expr) => readsPlainNumber(expr, parameter), passesOn)))
    .map(({ name, span }) =>
      diagnostic(
        PROBLEMS.roundedParameter,
        span,
        `A number in ${name} is passed as an f32, and so has lost digits before it meets an f64.`,
      ),
    );
}
