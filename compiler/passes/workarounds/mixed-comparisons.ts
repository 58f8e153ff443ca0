// Where a shader compares two numbers both as i32 and as u32, NVIDIA's drivers may take one answer for the other. So an
// unsigned comparison of numbers that a signed one may also see is made of signed ones.
import { flowsOf, ingredientsOf, sourceOf, type Source } from '../../analysis/flows.js';
import { literalOf } from '../../builtins/forms.js';
import { binary, convert, zero } from '../../ir/build.js';
import type { Expr, ExprOf, Kernel } from '../../ir/nodes.js';
import { rewriteBodies } from '../../ir/rewrite.js';
import { scalarOf } from '../../ir/types.js';
import { allBodies, walkExpressions } from '../../ir/walk.js';
import { lowerExpressions, type Emitter } from '../../ir/emitter.js';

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
  if (expr.kind !== 'binary' || expr.isUnmatched) return false;
  if (expr.operator === '<' || expr.operator === '>=') return literalOf(expr.right) !== 0;
  return expr.operator === '>' || expr.operator === '<=';
}

/**
 * The two readings disagree exactly where the top bits differ. This is no function of its own, since NVIDIA's GLSL compiler
 * rejects a constant index that is out of range unless it can see that the guard fails.
 */
function fromSigned({ operator, left, right }: Comparison, out: Emitter): Expr {
  const [a, b] = [left, right].map((side) => out.temporary('compared', convert(side, 'i32')));
  return binary('!=', binary(operator, a, b), binary('<', binary('^', a, b), zero(a.type)));
}

/** Runs after the guards, which compare too, and before `expandBuiltins`. */
export function separateComparisons(kernel: Kernel): Kernel {
  const all: Comparison[] = [];
  for (const body of allBodies(kernel)) walkExpressions(body, (expr) => isOrdering(expr) && all.push(expr));
  const [signed, unsigned] = ['i32', 'u32'].map((scalar) => all.filter(({ left }) => scalarOf(left.type) === scalar));
  if (signed.length === 0 || unsigned.length === 0) return kernel;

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
  if (atRisk.size === 0) return kernel;
  return rewriteBodies(kernel, (body) =>
    lowerExpressions(body, (expr, out, original) =>
      atRisk.has(original) ? fromSigned(expr as Comparison, out) : expr,
    ),
  );
}
