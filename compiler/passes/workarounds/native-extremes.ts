// An integer `min` or `max` takes a detour only in case an operand is a negated number (builtins/ordering.ts). This gives
// the shaders' own function to those whose operands cannot be.
import { flowsOf, ingredientsOf, sourceOf, type Source } from '../../analysis/flows.js';
import { literalOf } from '../../builtins/forms.js';
import { builtin } from '../../ir/build.js';
import type { Expr, Kernel } from '../../ir/nodes.js';
import { rewriteBodies } from '../../ir/rewrite.js';
import { isInteger, scalarOf } from '../../ir/types.js';
import { lowerExpressions, type LowerExpr } from '../../ir/emitter.js';

const EXTREMES = ['min', 'max', 'clamp'];

const holdsIntegers = ({ type }: Expr): boolean =>
  (type.kind === 'scalar' || type.kind === 'vector') && isInteger(scalarOf(type));

const isSmallFactor = (expr: Expr): boolean => (literalOf(expr) ?? -1) >>> 0 < 2 ** 31;

/** A driver also finds negations in `k - a`, `~a + 1`, `a * k` and `a / k`, once it knows `k`. */
function negates(expr: Expr): boolean {
  if (!holdsIntegers(expr)) return false;
  if (expr.kind === 'unary') return true;
  if (expr.kind === 'builtin') return !EXTREMES.includes(expr.name) && expr.args.some(holdsIntegers);
  if (expr.kind !== 'binary') return false;
  if (expr.operator === '-') return literalOf(expr.right) === undefined;
  return expr.operator === '^' || (expr.operator === '*' && !isSmallFactor(expr.left) && !isSmallFactor(expr.right));
}

function negatedSources(kernel: Kernel): Set<Source> {
  const negated = new Set<Source>();
  const readers = new Map<Source, Set<Source>>();
  for (const { into, value } of flowsOf(kernel)) {
    const visit = (expr: Expr): void => {
      const source = sourceOf(expr);
      if (source) readers.set(source, (readers.get(source) ?? new Set()).add(into));
      else if (negates(expr)) negated.add(into);
      else ingredientsOf(expr).forEach(visit);
    };
    visit(value);
  }
  for (const source of negated) for (const reader of readers.get(source) ?? []) negated.add(reader);
  return negated;
}

/** Runs after the passes that know `min` and `max` by name, and before `expandBuiltins`. */
export function useNativeExtremes(kernel: Kernel): Kernel {
  let negated: Set<Source> | undefined;
  const known = new Map<Expr, boolean>();
  const mayBeNegated = (expr: Expr): boolean => {
    const source = sourceOf(expr);
    if (source) return (negated ??= negatedSources(kernel)).has(source);
    if (!known.has(expr)) known.set(expr, negates(expr) || ingredientsOf(expr).some(mayBeNegated));
    return known.get(expr)!;
  };
  const lower: LowerExpr = (expr, _, original) => {
    if (expr.kind !== 'builtin' || !EXTREMES.includes(expr.name) || !holdsIntegers(expr)) return expr;
    if (mayBeNegated(original)) return expr;
    const [a, b, high] = expr.args;
    const first = builtin(expr.name === 'min' ? 'nativeMin' : 'nativeMax', expr.type, a, b);
    return high ? builtin('nativeMin', expr.type, first, high) : first;
  };
  return rewriteBodies(kernel, (body) => lowerExpressions(body, lower));
}
