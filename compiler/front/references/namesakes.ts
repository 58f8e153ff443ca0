// Where else an instance or a vector may live on, once the place that an alias names has been overwritten.
import type { Block, Expr, Place, Variable } from '../../ir/nodes.js';
import { containsType } from '../../ir/types.js';
import { operandsOf, walkStatements } from '../../ir/walk.js';
import { containsClass } from '../classes/values.js';
import { hasComponents, isNewObject } from '../components/homes.js';
import { vectorAround } from '../components/writes.js';
import type { Attempt } from '../lowering/context.js';
import type { Alias } from './places.js';

function rootsCopiedBy(expr: Expr): Variable[] {
  if (isNewObject(expr) || !(containsClass(expr.type) || containsType(expr.type, hasComponents))) return [];
  if (expr.kind === 'load') return [expr.place.root];
  const holdsOperands =
    expr.kind === 'member' || expr.kind === 'select' || (expr.kind === 'construct' && !hasComponents(expr.type));
  return holdsOperands ? operandsOf(expr).flatMap(rootsCopiedBy) : [];
}

/** A test of whether a write may reach the object of a detached alias. It goes by variables, whatever the order of the code. */
export function namesakes(body: Block, { aliases }: Attempt): (written: Place, alias: Alias) => boolean {
  const copies: [from: Variable, to: Variable][] = [];
  walkStatements(body, (statement) => {
    if (!('value' in statement) || !statement.value || aliases.has(statement)) return;
    const to = statement.kind === 'store' ? statement.place.root : 'variable' in statement && statement.variable;
    if (to) for (const from of rootsCopiedBy(statement.value)) copies.push([from, to]);
  });
  const reachedFrom = (start: Variable, isDirected: boolean): Set<Variable> => {
    const next = (root: Variable): Variable[] =>
      copies.flatMap(([from, to]) => (from === root ? [to] : to === root && !isDirected ? [from] : []));
    const found = new Set(next(start));
    for (const root of found) for (const other of next(root)) found.add(other);
    return found;
  };
  return (written, { place }) => {
    const isTracked = containsClass(place.type)
      ? containsClass(written.root.type) || vectorAround(written)
      : containsType(place.type, hasComponents) && vectorAround(written);
    if (!isTracked || written.path.length === 0) return false;
    // To come back to its own variable, the object must have been copied out of it.
    if (written.root === place.root && written.path.length <= place.path.length && containsClass(written.type))
      return false;
    return reachedFrom(place.root, written.root === place.root).has(written.root);
  };
}
