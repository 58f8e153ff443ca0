// Where a shader compares two numbers both as i32 and as u32, NVIDIA's drivers may take one answer for the other. So an
// unsigned comparison of numbers that a signed one may also see is made of signed ones.
import { flowsOf, ingredientsOf, sourceOf, type Source } from '../../analysis/flows.js';
import { literalOf } from '../../builtins/forms.js';
import { binary, convert, zero } from '../../ir/build.js';
import { sameExpr } from '../../ir/equal.js';
import type { Expr, ExprOf, Kernel } from '../../ir/nodes.js';
import { rewriteBodies } from '../../ir/rewrite.js';
import { I32, sameType, scalarOf } from '../../ir/types.js';
import { allBodies, walkExpressions } from '../../ir/walk.js';
import { isTrivial, lowerExpressions, type Emitter, type LowerExpr } from '../../ir/emitter.js';

type Comparison = ExprOf<'binary'>;

/** Joins the sources between which numbers flow. Two numbers from different families are never known to be one. */
class Families {
  readonly #parents = new Map<Source, Source>();
  readonly #known = new Map<Expr, Source | undefined>();
  readonly #read = new Set<Source>();
  readonly #varying = new Set<Source | undefined>();

  constructor(kernel: Kernel, comparisons: readonly Comparison[]) {
    const flows = flowsOf(kernel);
    for (const { into, value } of flows) this.#join(into, this.of(value));
    for (const { left, right } of comparisons) [left, right].forEach((side) => this.of(side));
    const assigned = new Set(flows.map(({ into }) => into));
    for (const source of this.#read) {
      const space = typeof source === 'object' && 'space' in source ? source.space : undefined;
      const comesFromOutside =
        space === 'buffer' || space === 'shared' || (space !== 'constant' && !assigned.has(source));
      if (comesFromOutside) this.#varying.add(this.#head(source));
    }
  }

  /** Nothing for a number that is made of constants alone, such as the counter of a loop that a driver may unroll. */
  ifVarying(expr: Expr): Source | undefined {
    const family = this.of(expr);
    return this.#varying.has(family) ? family : undefined;
  }

  of(expr: Expr): Source | undefined {
    if (!this.#known.has(expr)) {
      const source = sourceOf(expr);
      if (source) this.#read.add(source);
      const join = (family: Source | undefined, part: Expr): Source | undefined => this.#join(family, this.of(part));
      this.#known.set(expr, ingredientsOf(expr).reduce(join, source));
    }
    return this.#head(this.#known.get(expr));
  }

  #head(source: Source | undefined): Source | undefined {
    const path: Source[] = [];
    for (; source && this.#parents.has(source); source = this.#parents.get(source)) path.push(source);
    for (const step of path) this.#parents.set(step, source!);
    return source;
  }

  #join(a: Source | undefined, b: Source | undefined): Source | undefined {
    const [first, second] = [this.#head(a), this.#head(b)];
    if (first && second && first !== second) this.#parents.set(first, second);
    return second ?? first;
  }
}

/** A test of the sign is left out: its unsigned twin is a constant. */
function isOrdering(expr: Expr): expr is Comparison {
  if (expr.kind !== 'binary') return false;
  if (expr.operator === '<' || expr.operator === '>=') return literalOf(expr.right) !== 0;
  return expr.operator === '>' || expr.operator === '<=';
}

/**
 * The two readings disagree exactly where the top bits differ. This is no function of its own, since NVIDIA's GLSL compiler
 * rejects a constant index that is out of range unless it can see that the guard fails.
 */
function fromSigned({ operator, left, right }: Comparison, out: Emitter): Expr {
  const [a, b] = [left, right].map((side) => out.hold('compared', convert(side, 'i32')));
  return binary('!=', binary(operator, a, b), binary('<', binary('^', a, b), zero(a.type)));
}

interface RangeTest {
  /** The test of the upper end, which for an unsigned number would be the whole test. */
  readonly upper: Comparison;
  /** What comes before it in a chain of `&&` or `||`. */
  readonly before?: Expr;
}

/** A driver makes one unsigned comparison of `a >= 0 && a < 5`, and of `a < 0 || a > 5`. */
function rangeTestIn(expr: Expr): RangeTest | undefined {
  if (expr.kind !== 'binary' || (expr.operator !== '&&' && expr.operator !== '||')) return undefined;
  const { left, right, operator } = expr;
  const [before, last] =
    left.kind === 'binary' && left.operator === operator ? [left.left, left.right] : [undefined, left];
  if (last.kind !== 'binary' || right.kind !== 'binary') return undefined;
  if (!sameType(last.left.type, I32) || !isTrivial(last.left) || !sameExpr(last.left, right.left)) return undefined;
  const [ofSign, ofEnd] = operator === '&&' ? ['>=', ['<', '<=']] : ['<', ['>', '>=']];
  const [lower, upper] = literalOf(last.right) === 0 ? [last, right] : [right, last];
  const isRange = lower.operator === ofSign && literalOf(lower.right) === 0 && ofEnd.includes(upper.operator);
  return isRange && (literalOf(upper.right) ?? 0) > 0 ? { upper, before } : undefined;
}

/** Runs after the guards, which compare too, and before `expandBuiltins`. */
export function separateComparisons(kernel: Kernel): Kernel {
  const all: Comparison[] = [];
  const ranges = new Map<Expr, RangeTest>();
  for (const body of allBodies(kernel)) {
    walkExpressions(body, (expr) => {
      const range = rangeTestIn(expr);
      if (range) ranges.set(expr, range);
      else if (isOrdering(expr)) all.push(expr);
    });
  }
  const [signed, unsigned] = ['i32', 'u32'].map((scalar) => all.filter(({ left }) => scalarOf(left.type) === scalar));
  if (signed.length === 0 || unsigned.length + ranges.size === 0) return kernel;

  const families = new Families(kernel, all);
  const bothWays = ({ left, right }: Comparison): [Source | undefined, Source | undefined][] => [
    [families.of(left), families.ifVarying(right)],
    [families.of(right), families.ifVarying(left)],
  ];
  // What each family is compared with as an i32. A driver may know any number to be a constant, so a constant matches all.
  const rivals = new Map<Source, Set<Source | undefined>>();
  for (const [family, rival] of signed.flatMap(bothWays)) {
    if (family) rivals.set(family, (rivals.get(family) ?? new Set()).add(rival));
  }
  const hasTwin = (comparison: Comparison): boolean =>
    bothWays(comparison).some(([family, rival]) => {
      const known = family && rivals.get(family);
      return known && (!rival || known.has(rival) || known.has(undefined));
    });
  const atRisk = new Set<Expr>(unsigned.filter(hasTwin));
  const uppers = new Set([...ranges.values()].map(({ upper }) => upper));
  const plain = signed.filter((comparison) => !uppers.has(comparison)).flatMap(bothWays);
  const withConstants = new Set(plain.flatMap(([family, rival]) => (family && !rival ? [family] : [])));
  for (const [expr, { upper }] of ranges) if (withConstants.has(families.of(upper.left)!)) atRisk.add(expr);
  if (atRisk.size === 0) return kernel;
  const lower: LowerExpr = (expr, out, original) => {
    if (!atRisk.has(original)) return expr;
    if (!ranges.has(original)) return fromSigned(expr as Comparison, out);
    // Statements in front may have taken the chain apart.
    const range = rangeTestIn(expr);
    if (!range) return expr;
    const test = fromSigned(range.upper, out);
    return range.before ? binary((expr as Comparison).operator, range.before, test) : test;
  };
  return rewriteBodies(kernel, (body) => lowerExpressions(body, lower));
}
