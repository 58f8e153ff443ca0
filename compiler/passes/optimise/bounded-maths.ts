// A sine, a remainder and a rounded quotient each have a branch for huge arguments. It is seldom taken, but a driver moves
// no work across it. Where the host can see that a usual run's arguments are small, the shader does without.
import type { KernelInterface } from '../../../runtime/core/format.js';
import { holdsTypically, type HostTerms, type Requirement } from '../../analysis/host-terms.js';
import { operandMagnitudes } from '../../analysis/magnitude-walk.js';
import { Magnitudes, type Magnitude } from '../../analysis/magnitudes.js';
import { dimensionsOf } from '../../analysis/workgroup.js';
import { MOST_ESTIMATED_BITS } from '../../builtins/operators.js';
import { LARGEST_SMALL_DIVIDEND } from '../../builtins/quotients.js';
import { LARGEST_SHORT_ANGLE } from '../../builtins/trigonometry.js';
import { builtin, convert } from '../../ir/build.js';
import { lowerExpressions } from '../../ir/emitter.js';
import type { Expr, Kernel } from '../../ir/nodes.js';
import { rewriteBodies } from '../../ir/rewrite.js';
import { F32, isSingleType } from '../../ir/types.js';
import { findInKernel, operandsOf } from '../../ir/walk.js';

interface Bounded {
  /** The builtin without the branch. */
  readonly name: string;
  readonly limit: number;
  /** The limit is on the quotient of the operands, and not on the first. */
  readonly isOfQuotient?: boolean;
}

const QUOTIENT: Bounded = { name: 'quotientOfSmall', limit: LARGEST_SMALL_DIVIDEND };
const BOUNDED: Partial<Record<string, Bounded>> = {
  'Math.sin': { name: 'sinOfShort', limit: LARGEST_SHORT_ANGLE },
  'Math.cos': { name: 'cosOfShort', limit: LARGEST_SHORT_ANGLE },
  'Math.tan': { name: 'tanOfShort', limit: LARGEST_SHORT_ANGLE },
  floatRemainder: { name: 'remainderOfSmall', limit: 2 ** MOST_ESTIMATED_BITS, isOfQuotient: true },
  quotientToFloor: QUOTIENT,
  quotientToRound: QUOTIENT,
  quotientToFloorOfInteger: QUOTIENT,
  quotientToRoundOfInteger: QUOTIENT,
};

/** Along an axis, by the number of dimensions. A limit that so large a launch would break is not worth asking for. */
const MANY_THREADS = [2 ** 24, 2 ** 12, 2 ** 9];
/** Of a limit, what is left for the rounding on the way. */
const MARGIN = 1 / 8;

const boundedForm = (expr: Expr): Bounded | undefined =>
  expr.kind === 'builtin' && isSingleType(expr.type) ? BOUNDED[expr.name] : undefined;

export const hasBoundedForms = (kernel: Kernel): boolean =>
  findInKernel(kernel, (expr) => !!boundedForm(expr)).length > 0;

/** The result is right only if `required` holds. */
export function withBoundedMaths(
  kernel: Kernel,
  described: KernelInterface,
  terms: HostTerms,
): { kernel: Kernel; required: Requirement[] } {
  if (!hasBoundedForms(kernel)) return { kernel, required: [] };
  const magnitudes = new Magnitudes(terms, MANY_THREADS[dimensionsOf(kernel) - 1]);
  const proven = new Set<Expr>();
  const required: Requirement[] = [];
  for (const [call, [a, b]] of operandMagnitudes(kernel, described, magnitudes, (expr) => !!boundedForm(expr))) {
    const { limit, isOfQuotient } = boundedForm(call)!;
    const size: Magnitude | undefined = isOfQuotient ? a && b && magnitudes.quotient(a, b) : a;
    if (!size || size.mayBeNaN) continue;
    const requires: Requirement[] = [...size.requires, [size.most, terms.constant(limit * (1 - MARGIN))]];
    if (!requires.every(holdsTypically)) continue;
    proven.add(call);
    required.push(...requires);
  }
  const bounded = (expr: Expr, _: unknown, original: Expr): Expr =>
    proven.has(original)
      ? builtin(boundedForm(expr)!.name, F32, ...operandsOf(expr).map((operand) => convert(operand, 'f32')))
      : expr;
  return { kernel: rewriteBodies(kernel, (body) => lowerExpressions(body, bounded)), required };
}
