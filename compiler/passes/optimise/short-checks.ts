// One unsigned comparison checks both ends of an index. NVIDIA's drivers may take it for a signed one of the same
// numbers (workarounds/mixed-comparisons.ts), so it gets a copy of the length that no driver can tell is the same.
import { binary, convert, literal, read, sizeOfImage, startOf } from '../../ir/build.js';
import { isLiteral } from '../../ir/arithmetic.js';
import { cached } from '../../ir/collections.js';
import { Emitter } from '../../ir/emitter.js';
import { sameExpr } from '../../ir/equal.js';
import { bitsBehind, integerKindOf } from '../../ir/marks.js';
import type { Expr, ExprOf, Kernel, Variable } from '../../ir/nodes.js';
import { mapExpressions, mapOperands, rewriteStatements } from '../../ir/rewrite.js';

/** `index < buffer.length`, in either type. */
function upperTest(expr: Expr): { index: Expr; length: ExprOf<'length'> } | undefined {
  if (expr.kind !== 'binary' || expr.operator !== '<' || !integerKindOf(expr.left)) return undefined;
  const length = bitsBehind(expr.right);
  const isOfBuffer = length.kind === 'length' && !length.isStart && length.buffer.space === 'buffer';
  return isOfBuffer ? { index: expr.left, length } : undefined;
}

function bothEnds(expr: Expr): ReturnType<typeof upperTest> {
  if (expr.kind !== 'binary') return undefined;
  if (expr.operator !== '&&') return integerKindOf(expr.left) === 'u32' ? upperTest(expr) : undefined;
  const [{ left }, upper] = [expr, upperTest(expr.right)];
  const isLower = left.kind === 'binary' && left.operator === '>=' && isLiteral(left.right, 0);
  return isLower && upper && sameExpr(left.left, upper.index) ? upper : undefined;
}

/** Runs between `guardBounds` and the workarounds for comparisons. It also asks each image for its size just once. */
export function shortenChecks(kernel: Kernel): Kernel {
  const out = new Emitter(kernel.span);
  const known = new Map<Variable, Expr>();
  const endOf = (length: ExprOf<'length'>): Expr =>
    cached(known, length.buffer, () => {
      const zero = binary('>>', convert(startOf(length.buffer), 'u32'), literal('u32', 31));
      return read(out.bind('limit', binary('|', convert(length, 'u32'), zero)));
    });
  const shorten = (expr: Expr): Expr => {
    if (expr.kind === 'imageSize' && sameExpr(expr, sizeOfImage(expr.image)))
      return cached(known, expr.image, () => read(out.bind('size', expr)));
    const test = bothEnds(expr);
    if (!test) return mapOperands(expr, shorten);
    return { ...binary('<', convert(shorten(test.index), 'u32'), endOf(test.length)), isUnmatched: true };
  };
  const body = rewriteStatements(kernel.body, (statement) => mapExpressions(statement, shorten));
  return { ...kernel, body: [...out.statements, ...body] };
}
