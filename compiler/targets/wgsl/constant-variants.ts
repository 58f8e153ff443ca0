// A kernel with literals gets the variants that suit them. One with `Const` parameters gets those for several ranges of
// values, each with the condition under which the runtime considers it.
import type { Formula } from '../../../runtime/constants/format.js';
import { namesIn } from '../../../runtime/constants/formula.js';
import type { Access } from '../../../runtime/core/format.js';
import { accessesOf } from '../../analysis/access.js';
import { isGiven } from '../../analysis/constants.js';
import { defaultWorkgroupSizes } from '../../analysis/workgroup.js';
import { formulaOf, hasConstLength, operation, threadsIn } from '../../ir/formulas.js';
import type { Expr, Kernel, Variable } from '../../ir/nodes.js';
import { isInteger, scalarOf } from '../../ir/types.js';
import { collect, isLoop, someExpr, someStatement, walkStatements } from '../../ir/walk.js';
import { isAllSmall } from '../../memory/packed.js';
import { sharingsOf } from '../../passes/lower/packed/index.js';
import { FEWEST_INVOCATIONS } from '../../passes/optimise/cost/shapes.js';
import { OPTIMISE } from '../../passes/optimise/index.js';
import { countingOf, hasLongLoop } from '../../passes/optimise/loops.js';
import type { FixedValue } from '../../passes/optimise/specialise.js';
import { assumeValues, fixValue } from '../../passes/optimise/typical-values.js';
import { indexesRegisters } from '../../passes/optimise/unroll.js';
import { runPasses } from '../../passes/run.js';
import { variantsOf, type Variant } from './variants.js';

/** Each stands for the values down to the one before, and the last for all above too. */
const TYPICAL_VALUES = [4, 8, 16, 64, 1024];
/** Each stands for the workgroups up to the next, and the first for all below too. */
const TYPICAL_THREADS = [1, 2, 4].map((tile) => tile * FEWEST_INVOCATIONS);

/** Of a pixel. With literals, its bytes stay in registers. */
const CHANNELS = [3, 4];
/** Stands for each other stride that is no multiple of 4. */
const ODD_STRIDE = 7;

/** Of a head, or of a block of quantised weights. A longer loop is not written out. */
const RUN_LENGTHS = [16, 32, 48, 64];

interface Range {
  readonly values: readonly (readonly [name: string, value: number])[];
  readonly when: Formula;
  /** It becomes a literal, since `when` allows no other. */
  readonly fixed?: FixedValue;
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

/** The typical count of each loop, as text. */
function lengthsIn({ body }: Kernel, describe: (count: number) => unknown): string {
  const found: unknown[] = [];
  walkStatements(body, (each) => each.kind === 'loop' && found.push(each.typicalCount && describe(each.typicalCount)));
  return String(found);
}

/** Those that size a local array, or change how long a loop is. */
function lengthNames(kernel: Kernel, names: readonly string[]): string[] {
  const sizing = new Set<string>();
  walkStatements(kernel.body, (each) => {
    if (each.kind === 'var' && hasConstLength(each.variable.type))
      for (const name of namesIn(each.variable.type.sizedBy.formula!)) sizing.add(name);
  });
  const lengthsWith = (doubled?: string): string =>
    lengthsIn(assumeValues(new Map(names.map((name) => [name, name === doubled ? 8 : 4])))(kernel), String);
  const usual = lengthsWith();
  return names.filter((name) => sizing.has(name) || lengthsWith(name) !== usual);
}

function lengthRanges(names: readonly string[]): Range[] {
  if (names.length === 0) return [ANY];
  const largest = (names as readonly Formula[]).reduce((a, b) => operation('max', a, b));
  return TYPICAL_VALUES.map((typical, k) => ({
    values: names.map((name) => [name, typical]),
    when: within(largest, TYPICAL_VALUES[k - 1], k + 1 < TYPICAL_VALUES.length ? typical : undefined),
  }));
}

const mentions = (expr: Expr, name: string): boolean =>
  someExpr(expr, (each) => each.kind === 'load' && each.place.root.formula === name);

const restricted = (ranges: readonly Range[], when: Formula): Range[] =>
  ranges.map((range) => ({ ...range, when: both(range.when, when) }));

/** Gives each of the values a range of its own, in which it is a literal. */
function withLiterals(others: readonly Range[], name: string, values: readonly number[]): Range[] {
  const exact = values.map((value): Range => ({
    values: [[name, value]],
    when: operation('==', name, value),
    fixed: [name, value],
  }));
  return [...exact, ...restricted(others, values.map((value) => operation('!=', name, value)).reduce(both))];
}

/** A `Const` that says how many narrow numbers each thread stores decides which threads share a word. */
function withStrides(lengths: readonly Range[], kernel: Kernel, names: readonly string[]): readonly Range[] {
  const [workgroupSize] = defaultWorkgroupSizes(kernel);
  const steps = sharingsOf({ ...kernel, workgroupSize })?.small.indices.flatMap(({ lane }) => lane?.step ?? []) ?? [];
  const name = kernel.wholeWorkgroups ? undefined : names.find((each) => steps.some((step) => mentions(step, each)));
  if (!name || hasLongLoop(assumeValues(new Map(names.map((each) => [each, ODD_STRIDE])))(kernel).body)) return lengths;
  const withRest = (test: '==' | '!='): Formula => operation(test, operation('&', name, 3), 0);
  const odd: Range = { values: [[name, ODD_STRIDE]], when: withRest('!=') };
  return withLiterals([odd, ...restricted(lengths, withRest('=='))], name, CHANNELS);
}

/** A loop that adds narrow numbers into a local array is quickest where the compiler writes it out, and knows its size. */
function withRuns(lengths: readonly Range[], { body }: Kernel, names: readonly string[]): readonly Range[] {
  const [name] = collect(body, (loop) => {
    const counting = loop.kind === 'loop' && !someStatement(loop.body, isLoop) && countingOf(loop);
    if (!counting || !indexesRegisters(counting.counter, counting.body)) return undefined;
    const isNarrowInput = ([{ space, type }, access]: [Variable, Access]): boolean =>
      space === 'buffer' && access === 'read' && isAllSmall(type);
    return [...accessesOf(counting.body)].some(isNarrowInput) && names.find((each) => mentions(counting.bound, each));
  });
  return name ? withLiterals(lengths, name, RUN_LENGTHS) : lengths;
}

/** Like `variantsOf`, whose order it keeps among the variants that apply to any one set of values. */
export function variantsForConstants(kernel: Kernel, optimize: boolean): Variant[] {
  const names = kernel.parameters
    .filter((each) => isGiven(each) && isInteger(scalarOf(each.type)))
    .map(({ name }) => name);
  if (!optimize || names.length === 0) return variantsOf(kernel, optimize);
  const groups = workgroupRanges(kernel);
  const sizing = lengthNames(kernel, names).filter((name) => !new Map(groups[0].values).has(name));
  const strided = withStrides(lengthRanges(sizing), kernel, names);
  const lengths = groups.length > 1 ? strided : withRuns(strided, kernel, names);

  const found = new Map<string, { variant: Variant; whens: Formula[] }>();
  let order: string[] = [];
  for (const group of groups) {
    for (const length of lengths) {
      const assume = assumeValues(
        new Map([...names.map((name) => [name, 64] as const), ...group.values, ...length.values]),
      );
      const { fixed } = length;
      const fixing = fixed ? [fixValue(...fixed), ...OPTIMISE] : [];
      const typical = assume(runPasses(kernel, fixing));
      const variants = variantsOf(typical, optimize);
      if (variants.length > order.length) order = variants.map(({ suffix }) => suffix);
      for (const { passes, ...shape } of variants) {
        const key = JSON.stringify([
          { ...shape, sharing: [shape.sharing?.grouping, shape.sharing?.neighbours] },
          fixed,
          shape.isFallback || [hasLongLoop(typical.body), lengthsIn(typical, Number.isFinite)],
        ]);
        const variant: Variant = { ...shape, fixed, passes: (require) => [...fixing, assume, ...passes(require)] };
        found.set(key, { variant, whens: [...(found.get(key)?.whens ?? []), both(group.when, length.when)] });
      }
    }
  }

  const all = [...found.values()].sort((a, b) => order.indexOf(a.variant.suffix) - order.indexOf(b.variant.suffix));
  return all.map(({ variant, whens }, k) => {
    const earlier = all.slice(0, k).filter((other) => other.variant.suffix === variant.suffix).length;
    return {
      ...variant,
      suffix: earlier > 0 ? `.${earlier + 1}${variant.suffix}` : variant.suffix,
      ...(whens.length < groups.length * lengths.length && { when: whens.reduce((a, b) => operation('|', a, b)) }),
    };
  });
}
