// Most kernels begin by sending away the threads outside a box: `if (x >= width || y < 1) return`.
import { AffineAnalysis } from '../../analysis/affine.js';
import { isIntegerScalar } from '../../analysis/facts.js';
import { isLiteral, plus } from '../../ir/arithmetic.js';
import { allOf, unary } from '../../ir/build.js';
import type { Block, Expr, Kernel } from '../../ir/nodes.js';
import { someExpr } from '../../ir/walk.js';
import { foldExpr } from './fold-expr.js';

/** Of `globalId` along one axis: it is at least each of `starts`, and below each of `ends`. The host knows them all. */
export interface Limits {
  readonly starts: Expr[];
  readonly ends: Expr[];
}

export function conjunctsOf(test: Expr): Expr[] {
  if (test.kind === 'binary' && test.operator === '&&') return [test.left, test.right].flatMap(conjunctsOf);
  if (test.kind !== 'unary' || test.operand.kind !== 'binary' || test.operand.operator !== '||')
    return [foldExpr(test)];
  return [test.operand.left, test.operand.right].flatMap((part) => conjunctsOf(unary('!', part)));
}

/** The host follows only sums and products. */
export const isBeyondHost = (expr: Expr): boolean =>
  expr.kind === 'binary'
    ? !['+', '-', '*'].includes(expr.operator)
    : expr.kind === 'builtin' ||
      expr.kind === 'select' ||
      (expr.kind === 'convert' && !isIntegerScalar(expr.operand.type));

/**
 * Takes the limits on those axes out of the branches that hold all of a structured body's effects. For a thread
 * within the limits, the result does what the body does; any other thread does nothing. `takeOther` may take out further tests.
 */
export function withoutOpeningGuards(
  kernel: Kernel,
  limits: ReadonlyMap<number, Limits>,
  takeOther?: (test: Expr) => boolean,
): Block {
  const affine = new AffineAnalysis(kernel);

  const takeLimit = (test: Expr): boolean => {
    if (test.kind !== 'binary' || !['<', '<=', '>', '>='].includes(test.operator) || !isIntegerScalar(test.left.type))
      return false;
    const sides = [test.left, test.right].map((side) => affine.of(side, 'globalId'));
    const [small, large] = test.operator.startsWith('<') ? sides : sides.toReversed();
    if (!small || !large) return false;
    const isStrict = test.operator.length === 1;
    for (const [axis, { starts, ends }] of limits) {
      for (const [id, limit] of [
        [small, large],
        [large, small],
      ]) {
        const isId = id.every((term, k) => isLiteral(term, Number(k === axis)));
        if (!isId || !limit.slice(0, 3).every((term) => isLiteral(term, 0)) || someExpr(limit[3], isBeyondHost))
          continue;
        if (id === small) ends.push(plus(limit[3], isStrict ? 0 : 1));
        else starts.push(plus(limit[3], isStrict ? 1 : 0));
        return true;
      }
    }
    return false;
  };

  const strip = (block: Block): Block => {
    const [opening, guard] = [block.slice(0, -1), block.at(-1)];
    if (guard?.kind !== 'if' || guard.otherwise.length > 0 || !opening.every((each) => 'variable' in each))
      return block;
    const tests = conjunctsOf(guard.condition).filter((test) => !takeLimit(test) && !takeOther?.(test));
    const then = strip(guard.then);
    return [...opening, ...(tests.length === 0 ? then : [{ ...guard, condition: allOf(tests), then }])];
  };
  return strip(kernel.body);
}
