// Turning a float into an integer takes up to fifteen instructions, for the sake of NaN and of huge numbers. A float that
// comes from the launch, the arguments and narrow integers is neither in a usual run, and the host can see that.
// One that is clamped needs only the test for NaN.
import type { KernelInterface } from '../../../runtime/core/format.js';
import { holdsTypically, type HostTerms, type Requirement } from '../../analysis/host-terms.js';
import { operandMagnitudes } from '../../analysis/magnitude-walk.js';
import { FITS_INTEGER, Magnitudes, type Magnitude } from '../../analysis/magnitudes.js';
import { dimensionsOf } from '../../analysis/workgroup.js';
import { literalOf, nearestByAddition, UNITS_LAST } from '../../builtins/forms.js';
import { Term } from '../../builtins/term.js';
import { builtin, convert, filled, select } from '../../ir/build.js';
import { lowerExpressions, type LowerExpr } from '../../ir/emitter.js';
import type { Expr, ExprOf, Kernel } from '../../ir/nodes.js';
import { rewriteBodies } from '../../ir/rewrite.js';
import { scalarOf, withScalar } from '../../ir/types.js';
import { findInKernel, operandsOf } from '../../ir/walk.js';
import { holdsNarrow } from '../../memory/narrow.js';
import { isMathRound, toNudgeHalves, withHalvesNudged } from './nudge-halves.js';
import { roundedValues } from './roundings.js';

/** Half of what `nearestByAddition` can take, which leaves room for rounding. */
const LARGEST_BY_ADDITION = 2 ** 21;
/** A few times a thread's id, in a typical launch. */
const TYPICAL_COORDINATE = 2 ** 13;

const isConversion = (expr: Expr): expr is ExprOf<'builtin'> =>
  expr.kind === 'builtin' &&
  ['saturateToI32', 'saturateToU32', 'wrapToI32', 'floatAsIndex', 'ifSmall'].includes(expr.name);

/** Of an `ifSmall`. */
const limitOf = (conversion: Expr): number | undefined => operandsOf(conversion).slice(1, 2).map(literalOf)[0];

export const hasConversions = (kernel: Kernel): boolean => findInKernel(kernel, isConversion).length > 0;

/** Uses the plain instruction wherever the host can vouch for the float. The result is right only if `required` holds. */
export function withPlainConversions(
  kernel: Kernel,
  described: KernelInterface,
  terms: HostTerms,
): { kernel: Kernel; required: Requirement[] } {
  if (!hasConversions(kernel)) return { kernel, required: [] };
  const found = operandMagnitudes(
    kernel,
    described,
    new Magnitudes(terms),
    (expr) => isConversion(expr) || isMathRound(expr),
  );
  const proven = new Map<Expr, Magnitude>();
  const [short, nudged] = [new Set<Expr>(), new Set<Expr>()];
  const isRounded = roundedValues(kernel);
  const isGrid = dimensionsOf(kernel) > 1;
  const hasNarrow = kernel.parameters.some(({ type }) => holdsNarrow(type));
  const required: Requirement[] = [];
  for (const [conversion, [operand]] of found) {
    const limit = limitOf(conversion);
    const ofSign = scalarOf(conversion.type) === 'u32' && !limit ? operand?.naturalIf : [];
    if (!operand || !ofSign || !isConversion(conversion)) continue;
    const most = terms.constant(limit ? limit / 2 : FITS_INTEGER);
    const requires: Requirement[] = [...operand.requires, ...ofSign, [operand.most, most]];
    if (!requires.every(holdsTypically)) continue;
    proven.set(conversion, operand);
    required.push(...requires);
    // A coordinate in a grid is short, and so is a byte times a gain. A position in a list may not be.
    const tendsToBeShort = isGrid || (hasNarrow && !operand.most.followsIntegers);
    const room = operand.most.isConstant ? LARGEST_BY_ADDITION : tendsToBeShort ? TYPICAL_COORDINATE : 0;
    if (limit || operand.most.typical > room || !isRounded(operandsOf(conversion)[0])) continue;
    short.add(conversion);
    required.push([operand.most, terms.constant(LARGEST_BY_ADDITION)]);
    const ofHalves = hasNarrow && toNudgeHalves(operandsOf(conversion)[0], (rounding) => found.get(rounding)?.[0]);
    if (!ofHalves || !ofHalves.every(holdsTypically)) continue;
    nudged.add(conversion);
    required.push(...ofHalves);
  }
  const plain: LowerExpr = (expr, out, original) => {
    const magnitude = proven.get(original);
    if (!magnitude) return expr;
    const [given, , ifSmall] = operandsOf(expr);
    const operand = nudged.has(original) ? withHalvesNudged(given) : given;
    if (ifSmall) return magnitude.mayBeNaN ? expr : ifSmall;
    const scalar = scalarOf(expr.type);
    const [zero, isShort] = [
      filled(expr.type, expr.kind === 'builtin' && expr.name === 'floatAsIndex' ? -1 : 0),
      short.has(original),
    ];
    const converted = (x: Expr): Expr => convert(isShort ? nearestByAddition(new Term(x)).expr : x, scalar);
    // Nothing shows the twin of a NaN: see lower/low-bits.ts.
    const isTwin = expr.kind === 'builtin' && expr.name === 'wrapToI32' && expr.shownBelow !== undefined;
    if (!magnitude.mayBeNaN || isTwin) return converted(operand);
    const x = out.temporary('clamped', operand);
    // The sum is positive, so its bits tell a NaN in one comparison.
    const isNaN = isShort
      ? new Term(x).add(UNITS_LAST).bits().gt(0x7f800000).expr
      : builtin('Number.isNaN', withScalar(x.type, 'bool'), x);
    return select(isNaN, zero, converted(x));
  };
  return { kernel: rewriteBodies(kernel, (body) => lowerExpressions(body, plain)), required };
}
