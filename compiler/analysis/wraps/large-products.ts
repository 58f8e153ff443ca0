// Which comparisons and quotients get the whole result of a product of data, as in `Math.floor((a[i] * 100) / total)`.
// A remainder does not, nor the `Math.abs` before one: a hash must come out the same wherever its key comes from.
// The whole result costs some ten operations for each one on the way, so it is kept only where wrapping is likely or
// that cost is small.
import { literalOf } from '../../builtins/forms.js';
import { INTEGER_DIVISIONS } from '../../builtins/operators.js';
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { isComparison } from '../../ir/build.js';
import { cached } from '../../ir/collections.js';
import { bitsBehind, integerKindOf, isReinterpretation, type Reading } from '../../ir/marks.js';
import type { Block, Expr, Func, Kernel } from '../../ir/nodes.js';
import {
  blocksOf,
  calledFunctions,
  expressionsOf,
  findInKernel,
  operandsOf,
  operationOf,
  walkExpr,
} from '../../ir/walk.js';
import { narrowAt } from '../../memory/narrow.js';
import { mayComeFrom } from '../flows.js';
import { wideDataIn } from '../large-integers.js';
import { findWraps } from './index.js';

/** A product of narrow numbers whose range ends between these is near the end of an i32, or past it. */
const [LIKELY, UNBOUNDED] = [2 ** 28, 2 ** 35];

export const ORDERINGS = ['min', 'max', 'abs'];

/** The reading of an operand of a comparison or a division. */
export function valueReading(operand: Expr): Reading | undefined {
  const { readings = [] } = bitsBehind(operand);
  const kind = readings.length === 1 && readings[0].use?.kind;
  return kind === 'compared' || kind === 'divided' ? readings[0] : undefined;
}

const isDivided = (operand: Expr): boolean => valueReading(operand)?.use!.kind === 'divided';
const isQuotient = (expr: Expr): boolean =>
  INTEGER_DIVISIONS.has(operationOf(expr)) && operationOf(expr) !== 'intRemainder';

/** As `word * 256 + byte` does. */
const joinsParts = (product: Expr): boolean =>
  operandsOf(product).some((factor) => [2 ** 8, 2 ** 16].includes(literalOf(factor)!));

/** As by `x | 0`. */
const isCut = ({ readings = [] }: Expr): boolean => readings.some(({ use }) => !use);

/** Whether the whole numbers of its ingredients reach its own. */
const passesOn = (expr: Expr): boolean =>
  !isCut(expr) &&
  (!!expr.overflow ||
    isReinterpretation(expr) ||
    ['load', 'call', 'select', 'construct', 'member', ...ORDERINGS].includes(operationOf(expr)) ||
    isQuotient(expr));

/** The most loops that each expression lies in. */
function loopDepths(kernel: Kernel): Map<Expr, number> {
  const depths = new Map<Expr | Func, number>();
  const note = (key: Expr | Func, depth: number): unknown => depths.set(key, Math.max(depths.get(key) ?? 0, depth));
  const visit = (block: Block, outer: number): void => {
    for (const statement of block) {
      const depth = outer + Number(statement.kind === 'loop');
      for (const root of expressionsOf(statement))
        walkExpr(root, (expr) =>
          [expr, ...(expr.kind === 'call' ? [expr.callee] : [])].forEach((key) => note(key, depth)),
        );
      for (const inner of blocksOf(statement)) visit(inner, depth);
    }
  };
  visit(kernel.body, 0);
  for (const func of [...calledFunctions(kernel.body)].reverse()) visit(func.body, depths.get(func)!);
  return depths as Map<Expr, number>;
}

export function usesOfLargeProducts(kernel: Kernel): Set<Expr> {
  const { overflows, productSizes, warnings } = findWraps(kernel);
  const isNarrowData = mayComeFrom(kernel, (expr) => expr.kind === 'load' && !!narrowAt(expr.place));
  const isWideData = wideDataIn(kernel);
  const sizeOf = ({ overflow }: Expr): number => (overflow && productSizes.get(overflow)) ?? 0;
  const mayWrap = (expr: Expr): boolean => sizeOf(expr) > 0 && overflows.has(expr.overflow!);
  const isLikely = (expr: Expr): boolean =>
    sizeOf(expr) >= LIKELY && (sizeOf(expr) <= UNBOUNDED || joinsParts(expr)) && isNarrowData(expr);
  const isLarge = (expr: Expr): boolean => isLikely(expr) || (mayWrap(expr) && isWideData(expr));
  const reachedBy = (isSeed: (expr: Expr) => boolean): ((expr: Expr) => boolean) =>
    mayComeFrom(kernel, (expr) => isSeed(expr) && !isCut(expr), passesOn);

  const hasLarge = reachedBy(isLarge);
  const hasOverflow = reachedBy(({ overflow }) => overflows.has(overflow!));
  const hasTotal = reachedBy(
    (expr) => operationOf(expr) === '+' && overflows.has(expr.overflow!) && operandsOf(expr).every(isWideData),
  );
  let depths: Map<Expr, number> | undefined;
  const depthOf = (expr: Expr): number => (depths ??= loopDepths(kernel)).get(expr)!;
  // A mean is such a total. In a loop it is more likely the middle of a search.
  const mayBeWrapped = (operand: Expr): boolean =>
    (hasLarge(operand) && hasOverflow(operand)) || (isDivided(operand) && hasTotal(operand) && depthOf(operand) === 0);
  const candidates = findInKernel(kernel, (expr) => {
    const operation = operationOf(expr);
    const isUse = isComparison(operation) || isQuotient(expr) || ORDERINGS.includes(operation);
    const operands = isUse ? operandsOf(expr) : [];
    if (operation === 'abs' && !operands.some(isDivided)) return undefined;
    return operands.every(integerKindOf) && operands.some((each) => valueReading(each) && mayBeWrapped(each)) && expr;
  });
  if (candidates.length === 0) return new Set();

  // What has a warning is a hash, or has been told how to say what it means.
  const hasWarning = reachedBy(({ overflow }) => !!overflow && warnings.has(overflow.span));
  const hasLikely = reachedBy(isLikely);
  // An index is small, and other passes learn from the tests of it.
  const hasIndex = mayComeFrom(
    kernel,
    ({ kind }) => kind === 'input' || kind === 'length',
    (expr) => expr.kind === 'swizzle' || passesOn(expr),
  );
  const deeperThan = new Map<number, (expr: Expr) => boolean>();
  return new Set(
    candidates.filter((use) => {
      const operands = operandsOf(use);
      // A division costs as much again, but a comparison in a loop would take several times as long.
      const isSlow = operands.some(isDivided);
      const depth = isSlow ? depthOf(use) : 0;
      const isCostly = cached(deeperThan, depth, () =>
        reachedBy((expr) => mayWrap(expr) && !isLikely(expr) && depthOf(expr) > depth),
      );
      const isWorthIt = isSlow || operands.some(hasLikely) || (depthOf(use) === 0 && !operands.some(hasIndex));
      return isWorthIt && !operands.some((operand) => isCostly(operand) || hasWarning(operand));
    }),
  );
}

export function wrappedShorts(kernel: Kernel): Diagnostic[] {
  const { shorts, warnings } = findWraps(kernel);
  if (shorts.size === 0) return [];
  const whole = new Set([...usesOfLargeProducts(kernel)].flatMap(operandsOf).map(valueReading));
  const left = [...shorts].filter(([reading, { span }]) => !whole.has(reading) && !warnings.has(span));
  return [...new Map(left.map(([, warning]) => [warning.span, warning])).values()];
}
