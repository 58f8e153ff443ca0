// A kernel with literals gets the variants that suit them. One with `Const` parameters gets those for several ranges of
// values, each with the condition under which the runtime considers it.
import type { Formula } from '../../../runtime/constants/format.js';
import { namesIn } from '../../../runtime/constants/formula.js';
import { defaultWorkgroupSizes } from '../../analysis/workgroup.js';
import { cached } from '../../ir/collections.js';
import { formulaOf, operation, threadsIn } from '../../ir/formulas.js';
import type { Kernel, Variable } from '../../ir/nodes.js';
import { offsetOf } from '../../memory/layout.js';
import { sharingsOf } from '../../passes/lower/packed/index.js';
import { threadsToFill } from '../../passes/lower/packed/whole-groups.js';
import { FEWEST_INVOCATIONS } from '../../passes/optimise/cost/shapes.js';
import { hasLongLoop } from '../../passes/optimise/loops.js';
import { assumeValues } from '../../passes/optimise/typical-values.js';
import { runPasses } from '../../passes/run.js';
import {
  allAt,
  constantsOf,
  flagValues,
  lengthNames,
  loopsIn,
  mentions,
  passesToFix,
  strideNames,
  type Values,
} from './deciding-constants.js';
import { variantsOf, type Variant } from './variants.js';

/** By how many `Const`s have ranges of their own. Each stands for the values down to the one before, and the last for all above too. */
const TYPICAL_VALUES = [
  [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 28, 31, 32, 40, 48, 56, 64, 128, 1024],
  [2, 4, 8, 16, 32, 64, 1024],
];
/** Each stands for the workgroups up to the next, and the first for all below too. */
const TYPICAL_THREADS = [1, 2, 4].map((tile) => tile * FEWEST_INVOCATIONS);

/** They stand for the strides that fill no whole words: the odd ones, and twice those. */
const [ODD_STRIDE, EVEN_STRIDE] = [7, 6];

interface Range {
  readonly values: Values;
  readonly when: Formula;
}

const ANY: Range = { values: [], when: 1 };
const both = (a: Formula, b: Formula): Formula => operation('*', a, b);
const within = (value: Formula, above: number | undefined, most: number | undefined): Formula =>
  both(above ? operation('<', above, value) : 1, most ? operation('<=', value, most) : 1);

function workgroupRanges({ workgroupSize: sides = [1, 1, 1] }: Kernel): Range[] {
  const threads = formulaOf(threadsIn(sides));
  if (typeof threads === 'number') return [ANY];
  const fixed = sides.filter((side) => typeof side === 'number');
  return TYPICAL_THREADS.map((typical, k) => {
    const side = (typical / fixed.reduce((a, b) => a * b, 1)) ** (1 / (3 - fixed.length));
    const next = TYPICAL_THREADS.at(k + 1);
    return {
      values: namesIn(threads).map((name) => [name, 4 * Math.ceil(side / 4)]),
      when: within(threads, k > 0 ? typical - 1 : undefined, next && next - 1),
    };
  });
}

/** Halves the values until the cost model makes the same `choices` for the least and the greatest of each range. */
function lengthRanges(names: readonly string[], choices: (values: Values) => string): Range[] {
  if (names.length === 0) return [ANY];
  const axes = names.length > TYPICAL_VALUES.length ? [names] : names.map((name) => [name]);
  const typical = TYPICAL_VALUES[axes.length - 1];
  const valuesAt = (corner: readonly number[]): Values =>
    axes.flatMap((axis, k) => axis.map((name) => [name, typical[corner[k]]] as const));
  const split = (low: readonly number[], high: readonly number[]): Range[] => {
    const widths = high.map((end, k) => end - low[k]);
    const k = widths.indexOf(Math.max(...widths));
    const middle = (low[k] + high[k]) >> 1;
    if (choices(valuesAt(low)) !== choices(valuesAt(high)))
      return [...split(low, high.with(k, middle)), ...split(low.with(k, middle + 1), high)];
    const whens = axes.map((axis, k) => {
      const largest = (axis as readonly Formula[]).reduce((a, b) => operation('max', a, b));
      return within(largest, typical[low[k] - 1], high[k] + 1 < typical.length ? typical[high[k]] : undefined);
    });
    return [{ values: valuesAt(high), when: whens.reduce(both) }];
  };
  return split(
    axes.map(() => 0),
    axes.map(() => typical.length - 1),
  );
}

const restricted = (ranges: readonly Range[], when: Formula): Range[] =>
  ranges.map((range) => ({ ...range, when: both(range.when, when) }));

/** A `Const` that says how many narrow numbers each thread stores decides which threads share a word. */
function withStrides(lengths: readonly Range[], kernel: Kernel, names: readonly string[]): readonly Range[] {
  const [workgroupSize] = defaultWorkgroupSizes(kernel);
  const sharings = kernel.wholeWorkgroups ? undefined : sharingsOf({ ...kernel, workgroupSize });
  const stridedBy = (name: string): Variable[] =>
    sharings?.small.indices.flatMap(({ buffer, lane }) => (lane && mentions(lane.step, name) ? buffer : [])) ?? [];
  const name = names.find((each) => stridedBy(each).length > 0);
  if (!name || hasLongLoop(assumeValues(new Map(allAt(names, ODD_STRIDE)))(kernel).body)) return lengths;
  const inWord = Math.max(...stridedBy(name).map(({ type }) => threadsToFill(offsetOf(type, 1))));
  const withRest = (divisor: number, rest: number): Formula => operation('==', operation('&', name, divisor - 1), rest);
  const partial: Range[] = [
    { values: [[name, ODD_STRIDE]], when: withRest(2, 1) },
    { values: [[name, EVEN_STRIDE]], when: withRest(4, 2) },
  ];
  return [...partial.slice(0, Math.log2(inWord)), ...restricted(lengths, withRest(inWord, 0))];
}

/** What a variant's passes have made of the loops, whatever their typical counts. */
const loopsOf = (typical: Kernel, { passes }: Variant): string =>
  loopsIn(runPasses(typical, passes()).body, ({ typicalCount, unrollsLater }, count) =>
    typicalCount === undefined ? count : [unrollsLater, typicalCount === Infinity],
  );

/** Gives the variants for typical values, by keys that are equal only where the cost model has made the same choices. */
function variantFinder(kernel: Kernel, names: readonly string[], flagged: Values) {
  const known = new Map<string, Map<string, Variant>>();
  return (given: Values): Map<string, Variant> =>
    cached(known, String(given), () => {
      const assume = assumeValues(new Map([...allAt(names, 64), ...given]));
      const first = [...passesToFix(flagged), assume];
      const typical = runPasses(kernel, first);
      return new Map(
        variantsOf(typical, true).map((each) => {
          const { passes, sharing, ...shape } = each;
          const loops = shape.isFallback || loopsOf(typical, each);
          const key = JSON.stringify([shape, sharing?.grouping, sharing?.neighbours, flagged, loops]);
          return [key, { ...each, passes: (require) => [...first, ...passes(require)] }];
        }),
      );
    });
}

/** Like `variantsOf`, whose order it keeps among the variants that apply to any one set of values. */
export function variantsForConstants(kernel: Kernel, optimize: boolean): Variant[] {
  const { names, flags } = constantsOf(kernel);
  if (!optimize || names.length + flags.length === 0) return variantsOf(kernel, optimize);

  const found = new Map<string, { variant: Variant; whens: Formula[] }>();
  let [order, count]: [string[], number] = [[], 0];
  for (const flagged of flagValues(kernel, flags, names)) {
    const plain = runPasses(kernel, passesToFix(flagged));
    const variantsWith = variantFinder(kernel, names, flagged);
    const isFlagged = flagged.map((flag) => operation('==', ...flag)).reduce(both, 1);
    for (const group of restricted(workgroupRanges(kernel), isFlagged)) {
      const choices = (values: Values): string => String([...variantsWith([...group.values, ...values]).keys()]);
      const sizing = lengthNames(plain, names, group.values);
      const matters = (name: string): boolean =>
        !sizing.includes(name) &&
        !new Map(group.values).has(name) &&
        choices([...allAt(sizing, 4), [name, 2]]) !== choices(allAt(sizing, 4));
      const strides = sizing.length === 1 ? strideNames(plain, names, () => true).filter(matters) : [];
      const lengths = lengthRanges([...sizing, ...strides.slice(0, 1)], choices);
      for (const length of withStrides(lengths, plain, names)) {
        const variants = variantsWith([...group.values, ...length.values]);
        if (variants.size > order.length) order = [...variants.values()].map(({ suffix }) => suffix);
        for (const [key, variant] of variants)
          found.set(key, { variant, whens: [...(found.get(key)?.whens ?? []), both(group.when, length.when)] });
        count++;
      }
    }
  }

  const all = [...found.values()].sort((a, b) => order.indexOf(a.variant.suffix) - order.indexOf(b.variant.suffix));
  return all.map(({ variant, whens }, k) => {
    const earlier = all.slice(0, k).filter((other) => other.variant.suffix === variant.suffix).length;
    return {
      ...variant,
      suffix: earlier > 0 ? `.${earlier + 1}${variant.suffix}` : variant.suffix,
      ...(whens.length < count && { when: whens.reduce((a, b) => operation('|', a, b)) }),
    };
  });
}
