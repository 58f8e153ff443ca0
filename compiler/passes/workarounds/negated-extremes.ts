// NVIDIA's drivers fuse one integer `min` or `max` into the next, and lose a negation on the way: `max(c, max(b, -a))`
// comes out as `max(c, max(b, a))`. They find the same chain in comparisons and selects. So one whose operand may be
// negated takes the opposite extreme, and gives the operand that is left over, which leaves nothing to fuse.
import { mayComeFrom } from '../../analysis/flows.js';
import { literalOf } from '../../builtins/forms.js';
import { Term } from '../../builtins/term.js';
import { binary, builtin } from '../../ir/build.js';
import { isKnownToDriver } from '../../ir/formulas.js';
import { functionCaller } from '../../ir/functions.js';
import type { Expr, Kernel } from '../../ir/nodes.js';
import { rewriteKernelExpressions } from '../../ir/rewrite.js';
import { isInteger } from '../../ir/types.js';

const EXTREMES = ['min', 'max', 'clamp'];

const holdsIntegers = ({ type }: Expr): boolean => 'scalar' in type && isInteger(type.scalar);

const isSmallFactor = (expr: Expr): boolean => (literalOf(expr) ?? -1) >>> 0 < 2 ** 31;

/** A driver also finds negations in `k - a`, `~a + 1`, `a * k` and `a / k`, once it knows `k`. */
function negates(expr: Expr): boolean {
  if (!holdsIntegers(expr) || isKnownToDriver(expr)) return false;
  if (expr.kind === 'unary') return true;
  if (expr.kind === 'builtin') return !EXTREMES.includes(expr.name) && expr.args.some(holdsIntegers);
  if (expr.kind === 'call') return expr.callee.operation !== undefined && expr.args.some(holdsIntegers);
  if (expr.kind !== 'binary') return false;
  if (expr.operator === '-') return literalOf(expr.right) === undefined && !isKnownToDriver(expr.right);
  return expr.operator === '^' || (expr.operator === '*' && !isSmallFactor(expr.left) && !isSmallFactor(expr.right));
}

const magnitude = (x: Term): Expr => (x.scalar === 'u32' ? x : x.unless(x.lt(0), x.neg())).expr;

/**
 * Runs after `expandBuiltins`, since polyfills have extremes too, and before `addLaunchPrologue`, whose products would
 * make every thread's id a suspect.
 */
export function protectNegatedExtremes(kernel: Kernel): Kernel {
  const mayBeNegated = mayComeFrom(kernel, negates);
  const call = functionCaller(kernel.span);
  const leftOver = (name: string, ...args: Expr[]): Expr =>
    call(name, args, ([a, b]) => binary('^', binary('^', a, b), builtin(name === 'min' ? 'max' : 'min', a.type, a, b)));
  return rewriteKernelExpressions(kernel, (expr) => {
    if (expr.kind !== 'builtin' || !holdsIntegers(expr)) return expr;
    // To those drivers, their own `abs(x)` is `max(x, -x)`.
    if (expr.name === 'abs') return call('abs', expr.args, ([x]) => magnitude(new Term(x)));
    if (!EXTREMES.includes(expr.name) || !mayBeNegated(expr)) return expr;
    const [a, b, high] = expr.args;
    return high ? leftOver('min', leftOver('max', a, b), high) : leftOver(expr.name, a, b);
  });
}
