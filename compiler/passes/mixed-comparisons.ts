// Where a shader compares two numbers both as i32 and as u32, NVIDIA's drivers may take one answer for the other. So an
// unsigned comparison of numbers that a signed one may also see is made of signed ones.
import { builtin, unary } from '../ir/build.js';
import type { Expr, ExprOf, Kernel } from '../ir/nodes.js';
import { mapExpressions, mapOperands, rewriteBodies, rewriteStatements } from '../ir/rewrite.js';
import { scalarOf } from '../ir/types.js';
import { allBodies, calledFunctions, operandsOf, walkExpressions, walkStatements } from '../ir/walk.js';

/** A variable, a function's result or an input. */
type Source = object | string;

/** Joins the sources between which numbers flow. Two numbers from different families are never known to be one. */
class Families {
  readonly #parents = new Map<Source, Source>();
  readonly #known = new Map<Expr, Source | undefined>();

  constructor(kernel: Kernel) {
    for (const owner of [...calledFunctions(kernel.body), kernel]) {
      walkStatements(owner.body, (statement) => {
        const { kind } = statement;
        if (kind === 'let' || kind === 'var') this.#join(statement.variable, this.of(statement.value));
        else if (kind === 'store') this.#join(statement.place.root, this.of(statement.value));
        else if (kind === 'return' && statement.value) this.#join(owner, this.of(statement.value));
      });
      walkExpressions(owner.body, (expr) => {
        if (expr.kind === 'call') expr.args.forEach((arg, k) => this.#join(expr.callee.parameters[k], this.of(arg)));
      });
    }
  }

  /** Nothing for a constant or a size, which any number might be compared with. */
  of(expr: Expr): Source | undefined {
    if (!this.#known.has(expr)) this.#known.set(expr, this.#sourceOf(expr));
    return this.#head(this.#known.get(expr));
  }

  #sourceOf(expr: Expr): Source | undefined {
    if (expr.kind === 'load') return expr.place.root;
    if (expr.kind === 'imageLoad') return expr.image;
    if (expr.kind === 'call') return expr.callee;
    if (expr.kind === 'input') return expr.name;
    const operands = operandsOf(expr).slice(expr.kind === 'select' ? 1 : 0);
    return operands.reduce<Source | undefined>((family, operand) => this.#join(family, this.of(operand)), undefined);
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

const orders = (expr: Expr, scalar: 'i32' | 'u32'): expr is ExprOf<'binary'> =>
  expr.kind === 'binary' && ['<', '<=', '>', '>='].includes(expr.operator) && scalarOf(expr.left.type) === scalar;

function fromSigned({ operator, left, right, type }: ExprOf<'binary'>): Expr {
  const less = builtin(
    'unsignedLess',
    type,
    ...(operator === '<' || operator === '>=' ? [left, right] : [right, left]),
  );
  return operator.endsWith('=') ? unary('!', less) : less;
}

/** Runs after the guards, which compare too, and before `expandBuiltins`. */
export function separateComparisons(kernel: Kernel): Kernel {
  const comparisons = { i32: [] as ExprOf<'binary'>[], u32: [] as ExprOf<'binary'>[] };
  for (const body of allBodies(kernel)) {
    walkExpressions(body, (expr) => {
      for (const scalar of ['i32', 'u32'] as const) if (orders(expr, scalar)) comparisons[scalar].push(expr);
    });
  }
  if (comparisons.i32.length === 0 || comparisons.u32.length === 0) return kernel;
  const families = new Families(kernel);
  const signed = new Set(comparisons.i32.flatMap(({ left, right }) => [families.of(left), families.of(right)]));
  const atRisk = new Set<Expr>(
    comparisons.u32.filter(({ left, right }) =>
      [left, right].some((side) => families.of(side) && signed.has(families.of(side))),
    ),
  );
  const rewrite = (expr: Expr): Expr => {
    const rewritten = mapOperands(expr, rewrite);
    return atRisk.has(expr) ? fromSigned(rewritten as ExprOf<'binary'>) : rewritten;
  };
  return rewriteBodies(kernel, (body) => rewriteStatements(body, (statement) => mapExpressions(statement, rewrite)));
}
