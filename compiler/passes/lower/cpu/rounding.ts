// JavaScript computes in doubles, and rounding every step to f32 makes a loop several times slower. So fast code leaves
// a rounding out where a GPU may too, by fusing operations: on the way into a product, a quotient or a root, and from
// a product, or a sum of products, into a sum. Everything else sees rounded values: a sum that takes another sum, a
// comparison, a conversion, a builtin, a variable that changes, memory.
import { builtin, isComparison } from '../../../ir/build.js';
import type { Block, Expr, ExprOf, Variable } from '../../../ir/nodes.js';
import { mapExpressions, mapOperands, rewriteBodies, rewriteStatements } from '../../../ir/rewrite.js';
import { isFloat, scalarOf, type ScalarKind } from '../../../ir/types.js';
import { operandsOf, walkExpressions } from '../../../ir/walk.js';
import type { Pass } from '../../run.js';

/** A number is a multiple of `grain`, a power of two, and at most `size` from zero. An integer is not negative. */
interface Bound {
  readonly size: number;
  readonly grain: number;
}

interface Result {
  readonly expr: Expr;
  /** For an f32 that is not rounded yet: the kind of operation that made it. */
  readonly slack?: 'product' | 'sum';
  readonly bound?: Bound;
}

const ROOTS: ReadonlySet<string> = new Set(['sqrt', 'inverseSqrt']);
/** The builtins whose float result needs no rounding. */
export const EXACT_BUILTINS: ReadonlySet<string> = new Set(
  'abs min max clamp saturate sign step floor ceil trunc round Math.round Math.fround bitcastToF32'.split(' '),
);

/** Takes scalars. Afterwards a float operation means that of doubles, and only `Math.fround` rounds. */
export const placeRoundings = ({ everyStep }: { everyStep: boolean }): Pass =>
  function placeRoundings(kernel) {
    return rewriteBodies(kernel, (body) => roundIn(body, everyStep));
  };

const isRounded = (scalar: ScalarKind): boolean => isFloat(scalar) && scalar !== 'f64';
const round = (expr: Expr): Expr => builtin('Math.fround', expr.type, expr);
const rounded = ({ expr, slack }: Result): Expr => (slack ? round(expr) : expr);

function roundIn(body: Block, everyStep: boolean): Block {
  const decisive = everyStep ? undefined : decisiveValues(body);
  const known = new Map<Variable, Result>();
  const exactly = (expr: Expr): Expr => rounded(visit(expr));
  const inexact = (expr: Expr, slack: Result['slack']): Result =>
    everyStep || scalarOf(expr.type) === 'f16' ? { expr: round(expr) } : { expr, slack };

  function visit(expr: Expr): Result {
    switch (expr.kind) {
      case 'literal':
        return { expr, bound: boundOfLiteral(expr) };
      case 'load': {
        const value = known.get(expr.place.root);
        return { expr: mapOperands(expr, exactly), slack: value?.slack, bound: value?.bound };
      }
      case 'unary': {
        const { expr: operand, slack } = visit(expr.operand);
        return { expr: { ...expr, operand }, slack };
      }
      case 'binary':
        return visitBinary(expr);
      case 'convert':
        return visitConversion(expr);
      case 'builtin': {
        if (ROOTS.has(expr.name) && isRounded(scalarOf(expr.type)))
          return inexact({ ...expr, args: [visit(expr.args[0]).expr] }, 'product');
        if (expr.name === 'Math.fround') return { expr: exactly(expr.args[0]) };
        const call = mapOperands(expr, exactly);
        return isRounded(scalarOf(expr.type)) && !EXACT_BUILTINS.has(expr.name) ? inexact(call, 'sum') : { expr: call };
      }
      default:
        return { expr: mapOperands(expr, exactly) };
    }
  }

  function visitBinary(expr: ExprOf<'binary'>): Result {
    const [left, right] = [visit(expr.left), visit(expr.right)];
    const scalar = scalarOf(expr.type);
    const bound = boundOfBinary(expr, left.bound, right.bound);
    if (!isRounded(scalar) || (scalar === 'f32' && fitsF32(bound)))
      return { expr: { ...expr, left: rounded(left), right: rounded(right) }, bound };
    const isSum = expr.operator === '+' || expr.operator === '-';
    const operand = (each: Result): Expr => (isSum && each.slack === 'sum' ? round(each.expr) : each.expr);
    const isProduct = !isSum || (left.slack === 'product' && right.slack === 'product');
    return inexact({ ...expr, left: operand(left), right: operand(right) }, isProduct ? 'product' : 'sum');
  }

  function visitConversion(original: ExprOf<'convert'>): Result {
    const operand = visit(original.operand);
    const [from, to] = [scalarOf(original.operand.type), scalarOf(original.type)];
    const expr = { ...original, operand: rounded(operand) };
    const bound = from === 'bool' ? { size: 1, grain: 1 } : isFloat(from) ? undefined : operand.bound;
    if (to === 'f64') return { expr };
    if (!isFloat(to)) return { expr, bound: isBothSigns(bound) ? bound : undefined };
    return to === 'f32' && (from === 'f16' || fitsF32(bound)) ? { expr, bound } : { expr: round(expr) };
  }

  return rewriteStatements(body, (statement) => {
    if (statement.kind === 'let') {
      const found = visit(statement.value);
      const result = found.slack && decisive?.has(statement.variable) ? { expr: round(found.expr) } : found;
      known.set(statement.variable, result);
      return { ...statement, value: result.expr };
    }
    // A buffer of f32 rounds by itself.
    const isForBuffer = statement.kind === 'store' && statement.place.root.view?.of.space === 'buffer';
    return mapExpressions(statement, isForBuffer ? (expr) => visit(expr).expr : exactly);
  });
}

/** The values that a comparison, a conversion or a builtin sees rounded. Every other use must see the same. */
function decisiveValues(body: Block): Set<Variable> {
  const found = new Set<Variable>();
  walkExpressions(body, (expr) => {
    const decides =
      expr.kind === 'convert' ||
      (expr.kind === 'binary' && isComparison(expr.operator)) ||
      (expr.kind === 'builtin' && !ROOTS.has(expr.name));
    if (decides) for (const operand of operandsOf(expr)) if (operand.kind === 'load') found.add(operand.place.root);
  });
  return found;
}

/** Whether every such number is an f32 already, as small integers and their halves and quarters are. */
const fitsF32 = (bound?: Bound): boolean =>
  bound !== undefined && bound.size <= bound.grain * 2 ** 24 && bound.grain >= 2 ** -126;

/** Whether such an integer is the same number as an i32 and as a u32. */
const isBothSigns = (bound?: Bound): boolean => bound !== undefined && bound.size < 2 ** 31;

function boundOfLiteral({ type, value }: ExprOf<'literal'>): Bound | undefined {
  if (!Number.isFinite(value) || (Number(value) < 0 && !isFloat(scalarOf(type)))) return undefined;
  let grain = 1;
  while (!Number.isInteger(Number(value) / grain)) grain /= 2;
  return { size: Math.abs(Number(value)), grain };
}

function boundOfBinary({ operator, type, right }: ExprOf<'binary'>, a?: Bound, b?: Bound): Bound | undefined {
  if (operator === '&') return [b, a].find(isBothSigns);
  if (operator === '>>') {
    const size = a?.size ?? (scalarOf(type) === 'u32' ? 2 ** 32 - 1 : undefined);
    return size === undefined
      ? undefined
      : { size: size >>> (right.kind === 'literal' ? Number(right.value) : 0), grain: 1 };
  }
  if (!a || !b || operator === '/' || !isFloat(scalarOf(type))) return undefined;
  if (operator === '*') return { size: a.size * b.size, grain: a.grain * b.grain };
  return { size: a.size + b.size, grain: Math.min(a.grain, b.grain) };
}
