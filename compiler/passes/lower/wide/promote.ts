// JavaScript works out `i / n` and `a[i] * 0.1` in doubles, and a kernel in f32. So what flows into an f64 is promoted: it
// is worked out in f64 from its sources on, which are memory, vectors and `f32(x)`. So is what flows out of one, as into
// a local's field that is declared `number`.
import { mayComeFrom, sourceOf, type Source } from '../../../analysis/flows.js';
import { onDoubles } from '../../../builtins/wide.js';
import { convert, isComparison } from '../../../ir/build.js';
import type { Expr, Kernel, Place } from '../../../ir/nodes.js';
import { mapOperands } from '../../../ir/rewrite.js';
import { containsType, F64, isDoubleType, isFloat, isSingleType, memberType, scalarOf } from '../../../ir/types.js';
import { findInKernel, isComponent, operandsOf } from '../../../ir/walk.js';
import { feeding, represent } from './representation.js';

/** Whether its scalars can change their type, since neither the host nor another thread sees them. */
export const isOwnScalar = (place: Place): boolean =>
  ['value', 'local', 'constant'].includes(place.root.space) && !isComponent(place);

/** Whether it has an f32 that could as well be an f64. */
function isPromotable(expr: Expr): boolean {
  if (!containsType(expr.type, isSingleType)) return false;
  switch (expr.kind) {
    case 'load':
      return isOwnScalar(expr.place) || (expr.place.root.asDoubles !== undefined && !isComponent(expr.place));
    case 'builtin':
      return onDoubles(expr.name) !== undefined;
    case 'convert':
      return scalarOf(expr.operand.type) !== 'f16';
    default:
      return expr.kind !== 'swizzle';
  }
}

/** Whether a double might give another number. */
function rounds(expr: Expr): boolean {
  if (!isPromotable(expr)) return false;
  if (expr.kind === 'load') return expr.place.root.space === 'constant' || expr.place.root.asDoubles !== undefined;
  if (expr.kind === 'literal') return expr.digits !== undefined;
  return expr.kind === 'binary' || expr.kind === 'builtin' || expr.kind === 'convert';
}

const isNarrowing = (expr: Expr): boolean =>
  expr.kind === 'convert' && isSingleType(expr.type) && isDoubleType(expr.operand.type);

/** It makes a boolean or an integer of an f32, and so shows the last digit. */
const isDecision = (expr: Expr): boolean =>
  (expr.kind === 'binary'
    ? isComparison(expr.operator)
    : expr.kind === 'builtin' && !!onDoubles(expr.name) && !isFloat(scalarOf(expr.type))) &&
  isSingleType(operandsOf(expr)[0].type);

type Rules = Record<'isPromotable' | 'isDecision' | 'mayDiffer', (expr: Expr) => boolean>;

/** What feeds the seeds, and what feeds each decision that any of that reaches. */
export function promotedFrom(kernel: Kernel, given: readonly Expr[], rules: Rules): Set<Expr | Source> {
  const seeds = [...given];
  const undecided = new Set(findInKernel(kernel, (expr) => rules.isDecision(expr) && expr));
  for (;;) {
    const promoted = feeding(kernel, seeds, (expr) => rules.isPromotable(expr) && rules.mayDiffer(expr));
    // In `for (let t = 0; t < 1; t += 0.1)`, the test must see the same t as the body.
    const isSeed = (expr: Expr): boolean => rules.isPromotable(expr) && promoted.has(sourceOf(expr) ?? expr);
    const isReached = mayComeFrom(kernel, isSeed, rules.isPromotable);
    const reached = [...undecided].filter((decision) => operandsOf(decision).some(isReached));
    if (reached.length === 0) return promoted;
    for (const decision of reached) undecided.delete(decision);
    seeds.push(...reached.flatMap(operandsOf));
  }
}

/** The same operation on these operands, which become doubles. */
export function onDoubleOperands(original: Expr, operands: readonly Expr[], givesDouble: boolean): Expr {
  const rest = [...operands];
  const operation = mapOperands(original, () => convert(rest.shift()!, 'f64'));
  return givesDouble ? { ...operation, type: F64, overflow: undefined, readings: undefined } : operation;
}

export function promoteToDoubles(kernel: Kernel): Kernel {
  const wasDouble = mayComeFrom(kernel, isNarrowing, isPromotable);
  const seeds = findInKernel(kernel, (expr) =>
    expr.kind === 'convert' && isDoubleType(expr.type) ? expr.operand : wasDouble(expr) && expr,
  );
  const promoted = promotedFrom(kernel, seeds, {
    isPromotable,
    isDecision,
    mayDiffer: mayComeFrom(kernel, rounds, isPromotable),
  });
  return represent(kernel, {
    leafType: (leaf, holder) => (isSingleType(leaf) && promoted.has(holder) ? F64 : leaf),
    lower(original, operands) {
      const isPromoted = promoted.has(original);
      if (original.kind === 'convert' && (isPromoted || isDoubleType(original.type)))
        return convert(operands[0], 'f64');
      if (!isPromoted && !(isDecision(original) && operands.some(({ type }) => isDoubleType(type)))) return undefined;
      return original.kind === 'literal' ? convert(original, 'f64') : onDoubleOperands(original, operands, isPromoted);
    },
    convert: (value, to) => convert(value, scalarOf(to)),
    complete: (changed, { asDoubles }) =>
      asDoubles ? { ...changed, contents: asDoubles(memberType(changed.type)) } : changed,
  });
}
