// The cost model chooses by the lengths of loops and arrays, and by the workgroup's size. Where `Const` parameters give
// those, it is told typical values. They steer only what is right for any value.
import { evaluate, namesIn } from '../../../runtime/constants/formula.js';
import { literal, zero } from '../../ir/build.js';
import { hasConstLength, isConst } from '../../ir/formulas.js';
import type { Block, Expr, Kernel, Label, StatementOf, Variable } from '../../ir/nodes.js';
import { mapPlaces, rewriteExpr, rewriteExpressions, rewriteStatements } from '../../ir/rewrite.js';
import { arrayType, isFloat, scalarOf } from '../../ir/types.js';
import { blocksOf, someStatement, walkPlaces, walkStatements } from '../../ir/walk.js';
import type { Pass } from '../run.js';
import { foldExpr } from './fold-expr.js';
import { foldConstants } from './fold.js';
import { counterValues, countingOf, iterationsOf } from './loops.js';
import { indexesRegisters, markForRuntime } from './unroll.js';

/** For each loop whose count is a constant: the count, or Infinity if it is long. */
function countsIn(block: Block, counts = new Map<Label, number>()): Map<Label, number> {
  block.forEach((statement, k) => {
    for (const inner of blocksOf(statement)) countsIn(inner, counts);
    if (statement.kind !== 'loop') return;
    const [counting, start] = [countingOf(statement), block[k - 1]];
    const isKnown =
      start?.kind === 'var' &&
      start.variable === counting?.counter &&
      [start.value, counting.bound, counting.step].every(({ kind }) => kind === 'literal');
    const count = iterationsOf(block, k) ?? (isKnown ? Infinity : undefined);
    if (count !== undefined) counts.set(statement.label, count);
    if (start?.kind === 'var') countInner(start, statement, counts);
  });
  return counts;
}

/** Once a loop is written out, those that depend on its counter have counts too. Its middle iteration stands for all. */
function countInner(start: StatementOf<'var'>, loop: StatementOf<'loop'>, counts: Map<Label, number>): void {
  const hasUncounted = someStatement(loop.body, (each) => each.kind === 'loop' && !counts.has(each.label));
  const values = hasUncounted && indexesRegisters(start.variable, loop.body) && counterValues(start, loop);
  if (!values) return;
  const middle = values[(values.length - 1) >> 1];
  const known = new Map([[start.variable, middle]]);
  const body = rewriteExpressions(loop.body, (expr) =>
    foldExpr((expr.kind === 'load' && known.get(expr.place.root)) || expr),
  );
  countsIn(body, counts);
}

function asLiteral(expr: Expr, values: ReadonlyMap<string, number>): Expr {
  if (expr.kind !== 'load' || !isConst(expr) || isFloat(scalarOf(expr.type))) return expr;
  const formula = expr.place.root.formula!;
  const isKnown = namesIn(formula).every((name) => values.has(name));
  return isKnown ? literal(scalarOf(expr.type), evaluate(formula, values) | 0) : expr;
}

export const typicalOf = (expr: Expr, values: ReadonlyMap<string, number> = new Map()): Expr =>
  rewriteExpr(expr, (each) => foldExpr(asLiteral(each, values)));

/** The result is right only for that value of the `Const`. */
export const fixValue = (name: string, value: number): Pass =>
  function fixValue(kernel: Kernel) {
    const values = new Map([[name, value]]);
    const body = rewriteExpressions(kernel.body, (expr) => asLiteral(expr, values));
    return { ...kernel, body: withFixedLengths(body, values) };
  };

/** A longer array is not kept in registers. */
const LONGEST_FIXED = 128;

/** Gives plain types to the local arrays that these values size, and that are only ever indexed. */
function withFixedLengths(body: Block, values: ReadonlyMap<string, number>): Block {
  const fixed = new Map<Variable, Variable>();
  walkStatements(body, (each) => {
    if (each.kind !== 'var' || each.value.kind !== 'zero' || !hasConstLength(each.variable.type)) return;
    const { element, sizedBy } = each.variable.type;
    const length = namesIn(sizedBy.formula!).every((name) => values.has(name)) && evaluate(sizedBy.formula!, values);
    if (length && length > 0 && length <= LONGEST_FIXED && Number.isInteger(length) && element.kind === 'scalar')
      fixed.set(each.variable, { ...each.variable, type: arrayType(element, length) });
  });
  walkPlaces(body, ({ root, path }) => path.length === 0 && fixed.delete(root));
  const declared = rewriteStatements(body, (each) => {
    const variable = each.kind === 'var' && fixed.get(each.variable);
    return variable ? { ...each, variable, value: zero(variable.type) } : each;
  });
  // What the host would have confirmed of an index may be false for this length.
  return mapPlaces(declared, (place) => {
    const [root, [step, ...rest]] = [fixed.get(place.root), place.path];
    return root && step.kind === 'index' ? { ...place, root, path: [{ ...step, inRange: false }, ...rest] } : place;
  });
}

/** `values` has a number for each integer `Const`, by name. */
export const assumeValues = (values: ReadonlyMap<string, number>): Pass =>
  function assumeValues(kernel: Kernel) {
    const withLiterals = rewriteExpressions(kernel.body, (expr) => asLiteral(expr, values));
    const [known, typical] = [kernel.body, foldConstants({ ...kernel, body: withLiterals }).body].map((body) =>
      countsIn(body),
    );
    const body = rewriteStatements(kernel.body, (loop) => {
      if (loop.kind !== 'loop' || !typical.has(loop.label) || known.has(loop.label)) return loop;
      return { ...loop, typicalCount: typical.get(loop.label) };
    });
    return markForRuntime({ ...kernel, body, typicalValues: values });
  };
