// What the front end would have worked out, had a `Const` been a literal. Here it gets a form in which the other passes,
// and WebGPU, see a constant.
import { isIntegerScalar } from '../../analysis/facts.js';
import { I32_MAX } from '../../analysis/intervals.js';
import { int } from '../../ir/arithmetic.js';
import { binary, builtin, literal, select, zero } from '../../ir/build.js';
import { sizeOf } from '../../ir/clone.js';
import { isConst, isKnownToDriver } from '../../ir/formulas.js';
import type { Block, Expr, ExprOf } from '../../ir/nodes.js';
import { rewriteExpr } from '../../ir/rewrite.js';
import { F32, I32, sameType } from '../../ir/types.js';
import { blocksOf, fallsThrough, someExpr, walkExpr } from '../../ir/walk.js';
import { foldExpr } from './fold-expr.js';

const MOST_OPERATIONS = 6;

/** A literal, a `Const`, or a short sum or product of such. WebGPU works these out, unless a `let` comes between. */
export function isPlainConstant(value: Expr): boolean {
  if (!isKnownToDriver(value)) return false;
  let operations = 0;
  walkExpr(value, (expr) => {
    if (expr.kind === 'literal' || isConst(expr)) return;
    const isPlain =
      expr.kind === 'convert' || (expr.kind === 'binary' && ['+', '-', '*', '>>', '&'].includes(expr.operator));
    operations += isPlain && isIntegerScalar(expr.type) ? 1 : Infinity;
  });
  return operations <= MOST_OPERATIONS;
}

/** Whether it is better repeated than named. */
export const followsFromConst = (value: Expr): boolean =>
  (isPlainConstant(value) || !!quotientIn(value)) && someExpr(value, isConst);

/** `useRanges` makes these where it has proven their operands positive. */
export const isPlainDivision = (expr: Expr): boolean =>
  expr.kind === 'binary' && ['/', '%'].includes(expr.operator) && isIntegerScalar(expr.type);

/** For an expression whose operands are already simplified. */
export function foldOnConsts(expr: Expr): Expr {
  if (expr.kind === 'call') return inlinedOnConsts(expr);
  if (expr.kind === 'binary') return comparedAsIntegers(expr);
  // As a difference it stays a constant expression of WGSL, for any value.
  const isNegation = expr.kind === 'unary' && expr.operator === '-' && isIntegerScalar(expr.type);
  return isNegation && followsFromConst(expr.operand) ? binary('-', zero(expr.type), expr.operand) : expr;
}

function integerIn(float: Expr): Expr | undefined {
  if (!sameType(float.type, F32)) return undefined;
  if (float.kind === 'literal') return float.value === (Number(float.value) | 0) ? int(float.value) : undefined;
  return float.kind === 'convert' && sameType(float.operand.type, I32) ? float.operand : undefined;
}

/** Of `size / 2` or `dim / heads`, which are floats. */
function quotientIn(expr: Expr): [dividend: Expr, divisor: Expr] | undefined {
  if (expr.kind !== 'binary' || expr.operator !== '/') return undefined;
  const [dividend, divisor] = [expr.left, expr.right].map(integerIn);
  return dividend && divisor && [dividend, divisor].every(isPlainConstant) ? [dividend, divisor] : undefined;
}

/** `k < size / 2` is `k < Math.ceil(size / 2)`, which makes a counting loop. */
function comparedAsIntegers(expr: ExprOf<'binary'>): Expr {
  const { operator, left, right } = expr;
  if (!['<', '<=', '>', '>='].includes(operator)) return expr;
  const [compared, [a, b] = []] = [integerIn(left), quotientIn(right)];
  if (!compared || !a || !b || !someExpr(right, isConst)) return expr;
  const roundsUp = operator === '<' || operator === '>=';
  const rounded = builtin(roundsUp ? 'ceilDivide' : 'floorDivide', I32, a, b);
  if (b.kind !== 'literal') {
    // By zero the quotient is infinite, or NaN, which fails every comparison.
    const isAbove = binary(operator.startsWith('<') ? '>' : '>=', a, int(0));
    const extreme = select(isAbove, int(I32_MAX), int(~I32_MAX));
    return binary(operator, compared, select(binary('==', b, int(0)), extreme, rounded));
  }
  // WebGPU can work this out, unlike a call.
  const half = binary('>>', a, literal('u32', 1));
  if (b.value === 2) return binary(operator, compared, roundsUp ? binary('-', a, half) : half);
  return Number(b.value) > 0 ? binary(operator, compared, rounded) : expr;
}

const LARGEST_INLINED = 40;

/** With literals, the front end would have worked out a helper such as `ceilDiv(size, 4)`. Its result may bound a loop. */
function inlinedOnConsts(call: ExprOf<'call'>): Expr {
  const { callee, args, type } = call;
  if (!isIntegerScalar(type) || !args.every(isKnownToDriver) || !args.some((arg) => someExpr(arg, isConst)))
    return call;
  const values = new Map(callee.parameters.map((parameter, k) => [parameter, args[k]]));
  const resolved = (root: Expr): Expr | undefined => {
    const value = rewriteExpr(root, (expr) =>
      expr.kind === 'load' && expr.place.path.length === 0 ? (values.get(expr.place.root) ?? expr) : foldExpr(expr),
    );
    const isSmall = sizeOf([{ kind: 'return', value, span: callee.span }]) <= LARGEST_INLINED;
    return isSmall && isKnownToDriver(value) && !someExpr(value, isPlainDivision) ? value : undefined;
  };
  const resultOf = ([first, ...rest]: Block): Expr | undefined => {
    if (first?.kind === 'return') return resolved(first.value!);
    const value = first?.kind === 'let' ? resolved(first.value) : first?.kind === 'if' && resolved(first.condition);
    if (!value) return undefined;
    if (first.kind === 'let') return (values.set(first.variable, value), resultOf(rest));
    const [then, otherwise] = blocksOf(first);
    const ifTrue = !fallsThrough(then) && resultOf(then);
    const ifFalse = ifTrue && resultOf([...otherwise, ...rest]);
    return ifFalse ? resolved(select(value, ifTrue, ifFalse)) : undefined;
  };
  return resultOf(callee.body) ?? call;
}
