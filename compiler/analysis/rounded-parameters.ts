// A `number` that the host passes is an f32, which is a surprise where the kernel goes on in f64 or uses all 32 bits.
import { literalOf } from '../builtins/forms.js';
import { diagnostic, type Diagnostic } from '../diagnostics/diagnostic.js';
import { integerKindOf } from '../ir/marks.js';
import type { Expr, Kernel, Variable } from '../ir/nodes.js';
import { containsType, isDoubleType, isSingleType } from '../ir/types.js';
import { collect, findInKernel, operandsOf, operationOf } from '../ir/walk.js';
import { narrowAt } from '../memory/narrow.js';
import { mayComeFrom } from './flows.js';
import { wideDataIn } from './large-integers.js';
import { PROBLEMS } from './problems.js';
import { isHashMultiplier } from './wraps/doubts.js';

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

/** The integers of which every bit counts: what a hash multiplies, what masks data, and what a buffer of u32 is given. */
function usesOfBits(kernel: Kernel): { hashed: Expr[]; whole: Expr[] } {
  const isMultiplier = (expr: Expr): boolean => isHashMultiplier(literalOf(expr) ?? 0, 'i32');
  const isData = wideDataIn(kernel);
  const operandsBeside = (operators: string[], isPartner: (other: Expr) => boolean): Expr[] =>
    findInKernel(
      kernel,
      (expr) => operators.includes(operationOf(expr)) && integerKindOf(expr) && operandsOf(expr),
    ).flatMap(([a, b]) => [...(isPartner(b) ? [a] : []), ...(isPartner(a) ? [b] : [])]);
  const stored = collect(
    kernel.body,
    (each) =>
      each.kind === 'store' &&
      each.place.root.space === 'buffer' &&
      integerKindOf(each.value) === 'u32' &&
      !narrowAt(each.place) &&
      each.value,
  );
  return {
    hashed: operandsBeside(['*'], isMultiplier),
    whole: [...stored, ...operandsBeside(['&', '|', '^'], isData)],
  };
}

const isCopy = (expr: Expr): boolean => ['load', 'call', 'select', 'convert', 'wrapToI32'].includes(operationOf(expr));

/** A seed, a mask or a packed colour is seldom below 2^24. */
export function roundedBits(kernel: Kernel): Diagnostic[] {
  const parameters = kernel.parameters.filter(({ plainNumbers = [] }) => plainNumbers.length > 0);
  if (parameters.length === 0) return [];
  const { hashed, whole } = usesOfBits(kernel);
  const isMixed = (expr: Expr): boolean => isCopy(expr) || ['+', '^'].includes(operationOf(expr));
  return parameters
    .filter((parameter) => {
      const isRead = (expr: Expr): boolean => isSingleType(expr.type) && readsPlainNumber(expr, parameter);
      return hashed.some(mayComeFrom(kernel, isRead, isMixed)) || whole.some(mayComeFrom(kernel, isRead, isCopy));
    })
    .map(({ name, span }) =>
      diagnostic(
        PROBLEMS.roundedComparison,
        span,
        `A number in ${name} is used as 32 bits, but is passed as an f32, which rounds what is past 16,777,216.`,
      ),
    );
}
