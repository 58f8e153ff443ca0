// A sine, a remainder and a rounded quotient each have a branch for huge arguments. It is seldom taken, but a driver moves
// no work across it. Where the host can see that a usual run's arguments are small, the shader does without.
// Likewise a logarithm does without its tests for zero and the infinities.
import type { KernelInterface } from '../../../runtime/core/format.js';
import { holdsTypically, type HostTerms, type Requirement } from '../../analysis/host-terms.js';
import { operandMagnitudes } from '../../analysis/magnitude-walk.js';
import { Magnitudes, type Magnitude } from '../../analysis/magnitudes.js';
import { dimensionsOf } from '../../analysis/workgroup.js';
import { MOST_ESTIMATED_BITS } from '../../builtins/operators.js';
import { LARGEST_SMALL_DIVIDEND } from '../../builtins/quotients.js';
import { LARGEST_OF_FEW_TURNS, LARGEST_SHORT_ANGLE } from '../../builtins/trigonometry.js';
import { builtin, convert } from '../../ir/build.js';
import { lowerExpressions } from '../../ir/emitter.js';
import type { Expr, Kernel } from '../../ir/nodes.js';
import { rewriteBodies } from '../../ir/rewrite.js';
import { F32, isSingleType } from '../../ir/types.js';
import { findInKernel, operandsOf } from '../../ir/walk.js';
import { foldExpr } from './fold-expr.js';
import { isRemainderByPowerOfTwo } from './literal-operands.js';

interface Bounded {
  /** The builtin without the branch. */
  readonly name: string;
  readonly limit: number;
  /** The limit is on the quotient of the operands, and not on the first. */
  readonly isOfQuotient?: boolean;
  /** A still shorter form, for a number that only the launch moves. Arguments such as a time would soon break its limit. */
  readonly shortest?: Bounded;
  /** The argument must also be this far above zero. */
  readonly least?: number;
}

const ofAngle = (name: string): Bounded => ({
  name: `${name}OfShort`,
  limit: LARGEST_SHORT_ANGLE,
  shortest: { name: `${name}OfFewTurns`, limit: LARGEST_OF_FEW_TURNS },
});

const QUOTIENT: Bounded = { name: 'quotientOfSmall', limit: LARGEST_SMALL_DIVIDEND };
const BOUNDED: Partial<Record<string, Bounded>> = {
  'Math.sin': ofAngle('sin'),
  'Math.cos': ofAngle('cos'),
  'Math.tan': ofAngle('tan'),
  'Math.log': { name: 'log', limit: 2 ** 60, least: 2 ** -60 },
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
  expr.kind === 'builtin' && isSingleType(expr.type) && !isRemainderByPowerOfTwo(expr) ? BOUNDED[expr.name] : undefined;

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
  const proven = new Map<Expr, string>();
  const required: Requirement[] = [];
  for (const [call, [a, b]] of operandMagnitudes(kernel, described, magnitudes, (expr) => !!boundedForm(expr))) {
    const { name, limit, isOfQuotient, shortest, least } = boundedForm(call)!;
    const size: Magnitude | undefined = isOfQuotient ? a && b && magnitudes.quotient(a, b) : a;
    if (!size || size.mayBeNaN || (least && !(size.least && size.naturalIf))) continue;
    const requires: Requirement[] = [...size.requires, [size.most, terms.constant(limit * (1 - MARGIN))]];
    if (least) requires.push(...size.naturalIf!, [terms.constant(least), size.least!]);
    if (!requires.every(holdsTypically)) continue;
    const ofShortest: Requirement | undefined = shortest && [size.most, terms.constant(shortest.limit * (1 - MARGIN))];
    const isShortest = ofShortest && !size.most.followsArguments && holdsTypically(ofShortest);
    if (isShortest) requires.push(ofShortest);
    proven.set(call, isShortest ? shortest!.name : name);
    required.push(...requires);
  }
  const bounded = (expr: Expr, _: unknown, original: Expr): Expr =>
    proven.has(original)
      ? foldExpr(builtin(proven.get(original)!, F32, ...operandsOf(expr).map((operand) => convert(operand, 'f32'))))
      : expr;
  return { kernel: rewriteBodies(kernel, (body) => lowerExpressions(body, bounded)), required };
}
