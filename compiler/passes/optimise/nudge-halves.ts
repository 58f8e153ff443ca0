// `nearestByAddition` takes a half to the even side, and `Math.round` takes it up. With its last bit set, a positive half
// goes up there too, and no other number changes sides. That one instruction stands for the five of `Math.round`.
import type { Requirement } from '../../analysis/host-terms.js';
import type { Magnitude } from '../../analysis/magnitudes.js';
import { literalOf } from '../../builtins/forms.js';
import { Term } from '../../builtins/term.js';
import type { Expr, ExprOf } from '../../ir/nodes.js';
import { mapOperands } from '../../ir/rewrite.js';
import { isChoice } from './roundings.js';

export const isMathRound = (expr: Expr): expr is ExprOf<'builtin'> & { readonly name: 'Math.round' } =>
  expr.kind === 'builtin' && expr.name === 'Math.round';

/**
 * What a run must meet for `withHalvesNudged`, if the host can tell. `whole` is a short, rounded float on its way to
 * `nearestByAddition`. `isRaised`: every negative number in it ends up as zero or more.
 */
export function toNudgeHalves(
  whole: Expr,
  operandOf: (rounding: Expr) => Magnitude | undefined,
  isRaised = false,
): readonly Requirement[] | undefined {
  if (isMathRound(whole)) {
    const x = operandOf(whole);
    // A coordinate is negative too often for a run to be asked otherwise.
    const ofSign = isRaised ? [] : !x?.most.followsIntegers && x?.naturalIf;
    return x && !x.mayBeNaN && ofSign ? [...x.requires, ...ofSign] : undefined;
  }
  if (!isChoice(whole)) return [];
  const lows = whole.name === 'max' ? whole.args : whole.name === 'clamp' ? [whole.args[1]] : [];
  const raises = lows.some((low) => Number(literalOf(low)) >= 0);
  const isUpperEnd = (k: number): boolean => whole.name === 'clamp' && k === 2;
  const parts = whole.args.map((arg, k) => toNudgeHalves(arg, operandOf, isRaised || (raises && !isUpperEnd(k))));
  return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

export function withHalvesNudged(whole: Expr): Expr {
  if (isMathRound(whole)) return new Term(whole.args[0]).bits().or(1).asFloat().expr;
  return isChoice(whole) ? mapOperands(whole, withHalvesNudged) : whole;
}
