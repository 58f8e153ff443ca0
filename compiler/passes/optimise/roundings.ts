// Shorter polyfills for what a kernel does to a number just before it rounds it, or just after.
import { literalOf } from '../../builtins/forms.js';
import { builtin, literal } from '../../ir/build.js';
import type { Expr, ExprOf, Kernel, Variable } from '../../ir/nodes.js';
import { lowerExpressions } from '../../ir/emitter.js';
import { rewriteBodies } from '../../ir/rewrite.js';
import { isSingleType, scalarOf } from '../../ir/types.js';
import { allBodies, walkStatements } from '../../ir/walk.js';

const FLOORS: Partial<Record<string, string>> = {
  quotientToFloor: 'floorOfQuotient',
  quotientToFloorOfInteger: 'floorOfQuotient',
  quotientOfSmall: 'floorOfSmallQuotient',
};

/** Runs after the analyses, which know only the plain forms, and before coarsening, which hides what is rounded. */
export function fuseRoundings(kernel: Kernel): Kernel {
  const isRounded = roundedValues(kernel);
  const fuse = (expr: Expr, _: unknown, original: Expr): Expr => {
    if (expr.kind !== 'builtin' || original.kind !== 'builtin') return expr;
    const [operand] = expr.args;
    if (!operand || !isSingleType(operand.type)) return fusedClamp(expr) ?? expr;
    if (expr.name === 'wrapToI32')
      return builtin(isRounded(original.args[0]) ? 'wrapOfWhole' : 'wrapOfSmall', expr.type, operand);
    const floor = expr.name === 'floor' && operand.kind === 'builtin' && FLOORS[operand.name];
    return floor ? builtin(floor, expr.type, ...operand.args) : expr;
  };
  return rewriteBodies(kernel, (body) => lowerExpressions(body, fuse));
}

/** What `u8(x)`, `u16(x)` and a store to a `Uint8ClampedArray` do to an f32. */
function fusedClamp(expr: Expr): Expr | undefined {
  const argumentsOf = (call: Expr | undefined, name: string): readonly (Expr | undefined)[] =>
    call?.kind === 'builtin' && call.name === name && call.type.kind === 'scalar' ? call.args : [];
  const [raised, high] = argumentsOf(expr, 'min');
  const [whole, low] = argumentsOf(raised, 'max');
  const [float] = argumentsOf(whole, 'saturateToI32');
  const most = (high && literalOf(high)) ?? -1;
  if (!float || !isSingleType(float.type) || literalOf(low!) !== 0 || most < 0 || most > 2 ** 22) return undefined;
  const [unrounded] = argumentsOf(float, 'round');
  return builtin(unrounded ? 'roundedUpTo' : 'truncatedUpTo', expr.type, unrounded ?? float, literal('f32', most));
}

/** Its result is one of its arguments. */
export const isChoice = (expr: Expr): expr is ExprOf<'builtin'> & { readonly name: 'min' | 'max' | 'clamp' } =>
  expr.kind === 'builtin' && ['min', 'max', 'clamp'].includes(expr.name);

/** Tells the f32s that come straight from a rounding, so that a driver finds no sum to regroup. */
export function roundedValues(kernel: Kernel): (expr: Expr) => boolean {
  const values = new Map<Variable, Expr>();
  for (const body of allBodies(kernel))
    walkStatements(body, (each) => each.kind === 'let' && values.set(each.variable, each.value));
  const isRounded = (expr: Expr): boolean => {
    if (scalarOf(expr.type) !== 'f32') return false;
    if (expr.kind === 'load')
      return expr.place.path.length === 0 && values.has(expr.place.root) && isRounded(values.get(expr.place.root)!);
    if (expr.kind !== 'builtin') return Number.isInteger(literalOf(expr));
    if (isChoice(expr)) return expr.args.every(isRounded);
    return ['floor', 'ceil', 'round', 'trunc', 'Math.round'].includes(expr.name);
  };
  return isRounded;
}
