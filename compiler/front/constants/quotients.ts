// `dim / heads` is an integer where both are literals. Where they are `Const`s, it is one if the kernel needs it to be,
// and the host then tests that nothing remains.
import { I32_MAX } from '../../analysis/intervals.js';
import { memoize } from '../../../runtime/core/layout.js';
import { spanOf, type Attempt, type Context } from '../lowering/context.js';
import { divideExactly } from '../numbers/division.js';
import { PROBLEMS } from '../problems.js';
import type { Numeric, RuntimeValue } from '../values/values.js';
import { fixedLength, sizesOf } from './sizes.js';

interface Quotients {
  /** Each goes by its formula, as text. */
  isWhole: (quotient: string) => boolean;
  readonly met: Set<string>;
}

const quotientsOf = memoize((_: Attempt): Quotients => ({ isWhole: () => false, met: new Set() }));

/** For a quotient of integers. */
export function asWholeQuotient(cx: Context, value: RuntimeValue): Numeric {
  const { parameters, limits, objects } = sizesOf(cx.attempt);
  const relied: typeof objects = new Map();
  const formula = parameters.some((each) => each.formula) ? fixedLength(cx, value, relied) : undefined;
  if (formula === undefined) return value;
  const [{ isWhole, met }, key] = [quotientsOf(cx.attempt), JSON.stringify(formula)];
  if (isWhole(key) && !met.has(key)) {
    const what = 'a quotient that serves as an integer';
    limits.push({ what, formula, least: 0, most: I32_MAX, span: spanOf(cx) });
  }
  met.add(key);
  if (!isWhole(key)) return value;
  for (const [object, span] of relied) objects.set(object, span);
  return divideExactly(cx, 'trunc', ...value.quotient!);
}

type Lowered<T> = [result: T | undefined, last: Attempt];

/** Lowers a kernel with as few whole quotients as it needs. `lower` calls its argument at the start of each attempt. */
export function withFewestWholeQuotients<T>(lower: (start: (attempt: Attempt) => void) => Lowered<T>): Lowered<T> {
  const lowerWith = (isWhole: Quotients['isWhole']): Lowered<T> =>
    lower((attempt) => (quotientsOf(attempt).isWhole = isWhole));
  const needsInteger = ([, { diagnostics }]: Lowered<T>): boolean =>
    diagnostics.some(({ code }) => code === PROBLEMS.floatAsInteger.code);
  let best = lowerWith(() => false);
  if (!needsInteger(best) || quotientsOf(best[1]).met.size === 0) return best;

  best = lowerWith(() => true);
  if (!best[0]) return best;
  let whole = [...quotientsOf(best[1]).met];
  for (const quotient of whole.toReversed()) {
    const fewer = whole.filter((each) => each !== quotient);
    const tried = fewer.length > 0 ? lowerWith((each) => fewer.includes(each)) : undefined;
    if (tried?.[0]) [best, whole] = [tried, fewer];
  }
  return best;
}
