// What the cut asks about a statement.
import type { Block, Statement, Variable } from '../../../ir/nodes.js';
import { collect, declaredBy, someStatement, walkExpressions } from '../../../ir/walk.js';

/** Whether threads meet in it. */
export const holdsCut = (statement: Statement): boolean =>
  someStatement([statement], ({ kind }) => kind === 'barrier' || kind === 'subgroup');

export function variablesRead(block: Block, found = new Set<Variable>()): Set<Variable> {
  walkExpressions(block, (expr) => expr.kind === 'load' && found.add(expr.place.root));
  return found;
}

/** The variables that the block declares or stores to. */
export const variablesSet = (block: Block, found?: Set<Variable>): Set<Variable> =>
  collect(block, (each) => (each.kind === 'store' ? each.place.root : declaredBy(each)), found);

export const overlap = <T>(a: ReadonlySet<T>, b: ReadonlySet<T>): boolean => [...a].some((item) => b.has(item));
