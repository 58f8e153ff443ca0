// Where numbers may come from, without regard to the order of statements.
import { addTo, cached } from '../ir/collections.js';
import type { Expr, Func, Kernel, Variable } from '../ir/nodes.js';
import { calledFunctions, operandsOf, walkExpressions, walkStatements } from '../ir/walk.js';

/** A variable, a function's result, or by its name an input or a size. */
export type Source = Variable | Func | string;

export interface Flow {
  readonly into: Source;
  readonly value: Expr;
}

/** What an expression reads directly, if it is not worked out from operands. */
export function sourceOf(expr: Expr): Source | undefined {
  switch (expr.kind) {
    case 'load':
      return expr.place.root;
    case 'imageLoad':
      return expr.image;
    case 'call':
      return expr.callee;
    case 'input':
      return expr.name;
    case 'length':
    case 'imageSize':
      return 'a size';
    default:
      return undefined;
  }
}

/** The operands that an expression's value is made of: neither indices nor conditions. */
export const ingredientsOf = (expr: Expr): readonly Expr[] =>
  sourceOf(expr) ? [] : operandsOf(expr).slice(expr.kind === 'select' ? 1 : 0);

/** Every assignment, argument and returned value. */
export function flowsOf(kernel: Kernel): Flow[] {
  const flows: Flow[] = [];
  for (const owner of [...calledFunctions(kernel.body), undefined]) {
    const { body } = owner ?? kernel;
    walkStatements(body, (statement) => {
      const { kind } = statement;
      if (kind === 'let' || kind === 'var') flows.push({ into: statement.variable, value: statement.value });
      else if (kind === 'store') flows.push({ into: statement.place.root, value: statement.value });
      else if (kind === 'return' && owner && statement.value) flows.push({ into: owner, value: statement.value });
    });
    walkExpressions(body, (expr) => {
      if (expr.kind === 'call') expr.args.forEach((value, k) => flows.push({ into: expr.callee.parameters[k], value }));
    });
  }
  return flows;
}

type Test = (expr: Expr) => boolean;

/**
 * Makes a test of whether an expression's value may be made, through any variables and calls, of one that is a seed.
 * Only the expressions that `passesOn` accepts lie on the way.
 */
export function mayComeFrom(kernel: Kernel, isSeed: Test, passesOn: Test = () => true): Test {
  let reached: Set<Source> | undefined;
  const known = new Map<Expr, boolean>();
  return function test(expr): boolean {
    if (isSeed(expr)) return true;
    if (!passesOn(expr)) return false;
    const source = sourceOf(expr);
    if (source) return (reached ??= reachedFrom(kernel, isSeed, passesOn)).has(source);
    return cached(known, expr, () => ingredientsOf(expr).some(test));
  };
}

function reachedFrom(kernel: Kernel, isSeed: Test, passesOn: Test): Set<Source> {
  const reached = new Set<Source>();
  const readers = new Map<Source, Source[]>();
  for (const { into, value } of flowsOf(kernel)) {
    const visit = (expr: Expr): void => {
      const source = sourceOf(expr);
      if (isSeed(expr)) reached.add(into);
      else if (!passesOn(expr)) return;
      else if (source) addTo(readers, source, into);
      else ingredientsOf(expr).forEach(visit);
    };
    visit(value);
  }
  for (const source of reached) for (const reader of readers.get(source) ?? []) reached.add(reader);
  return reached;
}
