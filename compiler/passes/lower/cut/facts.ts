// What the cut asks about a statement.
import type { Block, Statement, Variable } from '../../../ir/nodes.js';
import { declaredBy, someStatement, walkExpressions, walkStatements } from '../../../ir/walk.js';

/** Whether threads meet in it. */
export const holdsCut = (statement: Statement): boolean =>
  someStatement([statement], ({ kind }) => kind === 'barrier' || kind === 'subgroup');

export function variablesRead(block: Block, found = new Set<Variable>()): Set<Variable> {
  walkExpressions(block, (expr) => {
    if (expr.kind === 'load') found.add(expr.place.root);
  });
  return found;
}

/** The variables that the block declares or stores to. */
export function variablesSet(block: Block, found = new Set<Variable>()): Set<Variable> {
  walkStatements(block, (statement) => {
    const variable = statement.kind === 'store' ? statement.place.root : declaredBy(statement);
    if (variable) found.add(variable);
  });
  return found;
}

export function variablesDeclared(block: Block): Set<Variable> {
  const found = new Set<Variable>();
  walkStatements(block, (statement) => {
    const variable = declaredBy(statement);
    if (variable) found.add(variable);
  });
  return found;
}

export const overlap = <T>(a: ReadonlySet<T>, b: ReadonlySet<T>): boolean => [...a].some((item) => b.has(item));
