// What the cut asks about a statement.
import type { Block, Label, Statement, StatementOf, Variable } from '../../../ir/nodes.js';
import { declaredBy, someStatement, walkExpressions, walkStatements } from '../../../ir/walk.js';

export type Jump = StatementOf<'break' | 'continue' | 'return'>;

export const isJump = (statement: Statement): statement is Jump =>
  statement.kind === 'break' || statement.kind === 'continue' || statement.kind === 'return';

/** Whether threads meet in it. */
export const holdsCut = (statement: Statement): boolean =>
  someStatement([statement], ({ kind }) => kind === 'barrier' || kind === 'subgroup');

/** The jumps that leave the statement. */
export function escapingJumps(statement: Statement): Jump[] {
  const inner = new Set<Label>();
  const jumps: Jump[] = [];
  walkStatements([statement], (part) => {
    if (part.kind === 'loop' || part.kind === 'block') inner.add(part.label);
    else if (isJump(part) && (part.kind === 'return' || !inner.has(part.label))) jumps.push(part);
  });
  return jumps;
}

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
