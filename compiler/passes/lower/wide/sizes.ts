// How many words each bigint takes. Two hold it in memory, and wherever its range fits them or only its low bits count.
// The others take four, so that `(a * b) % m` and `a - b < 0n` give JavaScript's answer.
import { fits, operandsByValue, UNBOUNDED, type Range } from '../../../analysis/bigint-ranges.js';
import { findBigints, leavesOf, type Ranges } from '../../../analysis/bigints.js';
import type { Source } from '../../../analysis/flows.js';
import type { Expr, Kernel } from '../../../ir/nodes.js';
import { isBigintType } from '../../../ir/types.js';
import { findInKernel, operandsOf, operationOf } from '../../../ir/walk.js';
import { feeding } from './representation.js';

export type Size = 2 | 4;

export interface Sizes {
  rangesOf(expr: Expr): Ranges;
  sizeOf(holder: Expr | Source): Size;
}

export function sizesIn(kernel: Kernel): Sizes {
  const { ranges } = findBigints(kernel);
  // What control never reaches has no range.
  const rangesOf = (expr: Expr): Ranges => ranges.get(expr) ?? (isBigintType(expr.type) ? UNBOUNDED : undefined);
  const leaves = (expr: Expr): Range[] => leavesOf(rangesOf(expr));
  const uses = findInKernel(kernel, (expr) => {
    const operands = operandsOf(expr);
    const shiftsRight = operationOf(expr) === '<<' && leaves(operands[1]).some(({ low }) => low < 0n);
    return shiftsRight ? operands : operandsByValue(expr, operands.map(rangesOf)).map((k) => operands[k]);
  });
  const long = feeding(
    kernel,
    uses.flat().filter((expr) => !leaves(expr).some(({ cause }) => cause?.growth === 'hash')),
    (expr) => leaves(expr).some((range) => !fits(range, 64)),
  );
  return { rangesOf, sizeOf: (holder) => (long.has(holder) ? 4 : 2) };
}
