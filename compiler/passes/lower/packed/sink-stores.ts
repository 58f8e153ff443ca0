// Where each side of a branch stores to the same place, one store after the branch can do it for all.
import { accessesOf } from '../../../analysis/access.js';
import { read, zero } from '../../../ir/build.js';
import { samePlace } from '../../../ir/equal.js';
import type { Block, Expr, Place, Statement, StatementOf, Variable } from '../../../ir/nodes.js';
import { rewriteStatements } from '../../../ir/rewrite.js';
import { assign, declare, storeTo } from '../../../ir/statements.js';
import { assignedIn, collect, declaredIn, indicesOf, someExpr, someStatement } from '../../../ir/walk.js';

const isStore = (each: Statement): each is StatementOf<'store'> =>
  each.kind === 'store' && each.place.root.space === 'buffer';

const alwaysStores = (block: Block): boolean =>
  block.some(
    (each) => isStore(each) || (each.kind === 'if' && alwaysStores(each.then) && alwaysStores(each.otherwise)),
  );

/** For a place that moves out of a branch, whose condition may be what proved its indices. */
export const unproven = (place: Place): Place => ({
  ...place,
  path: place.path.map((step) => (step.kind === 'index' ? { kind: 'index', index: step.index, inRange: false } : step)),
});

/** The code that works the value out, and the store. `heldAt` gives what a place holds, if that may be stored again. */
export function sinkStores(
  branch: StatementOf<'if'>,
  heldAt: (place: Place) => Expr | undefined,
): { code: Block; store: StatementOf<'store'> } | undefined {
  const stores = [...collect([branch], (each) => isStore(each) && each)];
  if (stores.length === 0 || someStatement([branch], ({ kind }) => !['let', 'var', 'store', 'if'].includes(kind)))
    return undefined;
  const [{ place, value, span }] = stores;
  const inner = new Set([...declaredIn([branch]), ...assignedIn([branch])]);
  const changes = (expr: Expr): boolean => expr.kind === 'load' && inner.has(expr.place.root);
  if (!stores.every((each) => samePlace(each.place, place)) || accessesOf([branch]).get(place.root) !== 'write')
    return undefined;
  const start = alwaysStores([branch]) ? zero(value.type) : heldAt(place);
  if (!start || indicesOf(place).some((index) => someExpr(index, changes))) return undefined;

  const result: Variable = { name: 'result', type: value.type, space: 'local', span };
  const code = rewriteStatements([branch], (each) => (isStore(each) ? assign(result, each.value, each.span) : each));
  return {
    code: [declare(result, start), ...code],
    store: storeTo(unproven(place), read(result), span) as StatementOf<'store'>,
  };
}
