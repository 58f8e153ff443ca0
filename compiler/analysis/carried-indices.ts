import type { Expr, StatementOf, Variable } from '../ir/nodes.js';
import {
  assignedIn,
  declaredIn,
  indicesOf,
  isLoop,
  jumpsOutOf,
  someStatement,
  walkExpr,
  walkPlaces,
  walkStatements,
} from '../ir/walk.js';
import { isIntegerScalar } from './facts.js';

/**
 * The integers that the body of an innermost loop changes, and that its indices into buffers are made of: the ends of a
 * binary search, or the best place so far. None, if an iteration may end early.
 */
export function carriedIndices(loop: StatementOf<'loop'>): Variable[] {
  const { body, continuing } = loop;
  if (someStatement(body, isLoop) || jumpsOutOf(body).some(({ kind }) => kind === 'continue')) return [];
  const definitions = new Map<Variable, Expr>();
  walkStatements(body, (each) => each.kind === 'let' && definitions.set(each.variable, each.value));
  const sources = new Set<Variable>();
  const trace = (expr: Expr): void => {
    if (expr.kind !== 'load' || sources.has(expr.place.root)) return;
    sources.add(expr.place.root);
    const definition = definitions.get(expr.place.root);
    if (definition) walkExpr(definition, trace);
  };
  walkPlaces([loop], (place) => {
    if (place.root.space === 'buffer') for (const index of indicesOf(place)) walkExpr(index, trace);
  });
  const [inner, stepped] = [declaredIn(body), assignedIn(continuing)];
  return [...assignedIn(body)].filter(
    (each) => sources.has(each) && isIntegerScalar(each.type) && !inner.has(each) && !stepped.has(each),
  );
}
