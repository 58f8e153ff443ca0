// Which uses of a bigint that may be past 128 bits get a warning.
import { diagnostic, type Diagnostic } from '../diagnostics/diagnostic.js';
import type { Expr } from '../ir/nodes.js';
import type { Span } from '../ir/span.js';
import { operationOf } from '../ir/walk.js';
import { isInside, isPowerOfTwo, signedRange, type Range } from './bigint-ranges.js';
import { PROBLEMS } from './problems.js';

/** Room for a long sum of products, times 100. That passes 128 bits only if the factors nearly fill 64, as residues do. */
const NEAR = signedRange(168);

function isSuspect(operation: string, operands: readonly Range[], position: number): boolean {
  const [range, right] = [operands[position], operands[1]];
  const isReduced = operation === '%' && position === 0 && !isPowerOfTwo(right);
  const isHashed = isReduced || (operation === '>>' && right.low > 1n);
  switch (range.cause?.growth) {
    case 'hash':
    case 'scaled':
      return true;
    case 'product':
      return isHashed || !isInside(range, NEAR);
    case 'open':
      return isHashed;
    case 'sum':
      return isReduced && !isInside(right, signedRange(64));
    default:
      return false;
  }
}

/** For the operand at that position, whose value counts. */
export function doubtOf(use: Expr, operands: readonly Range[], position: number, at: Span): Diagnostic | undefined {
  if (!isSuspect(operationOf(use), operands, position)) return undefined;
  const { span, growth } = operands[position].cause!;
  const message =
    growth === 'hash'
      ? "This product wraps at 64 bits, which JavaScript's does not, and its value is then used."
      : 'This bigint may grow past 128 bits, where it wraps, and its value is then used.';
  const fix =
    'If it is meant to wrap, or stays small, write BigInt.asUintN(64, x) or BigInt.asIntN(128, x). If not, take the remainder after each step, or compute in f64.';
  return diagnostic(PROBLEMS.wrappedProduct, span, message, { notes: [{ message: 'it is used here', span: at }], fix });
}
