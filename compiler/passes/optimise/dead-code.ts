import { accessesOf } from '../../analysis/access.js';
import { unary } from '../../ir/build.js';
import { addTo } from '../../ir/collections.js';
import type { Block, Expr, Kernel, Statement, Variable } from '../../ir/nodes.js';
import { mapBlocks, rewriteBodies, rewriteStatements } from '../../ir/rewrite.js';
import { allBodies, expressionsOf, fallsThrough, someStatement, walkExpr, walkStatements } from '../../ir/walk.js';

/** Removes what cannot be reached, values that nothing uses, and shared variables and constants that nothing names. */
export function removeDeadCode(kernel: Kernel): Kernel {
  const swept = rewriteBodies(kernel, (body) => removeUnused(removeUnreachable(body)));
  const used = new Set(allBodies(swept).flatMap((body) => [...accessesOf(body).keys()]));
  return {
    ...swept,
    shared: swept.shared.filter((variable) => used.has(variable)),
    constants: swept.constants.filter(({ variable }) => used.has(variable)),
  };
}

function removeUnreachable(block: Block): Block {
  const kept: Statement[] = [];
  for (const statement of block) {
    const reached = reachedPartOf(statement);
    for (const part of reached) kept.push(part);
    if (!fallsThrough(reached)) break;
  }
  return kept;
}

const isLiteral = (expr: Expr | undefined, value: boolean): boolean => expr?.kind === 'literal' && expr.value === value;

function reachedPartOf(original: Statement): Block {
  if (original.kind === 'if' && original.condition.kind === 'literal') {
    return removeUnreachable(original.condition.value ? original.then : original.otherwise);
  }
  if (original.kind === 'loop' && isLiteral(original.condition, false)) return [];
  const statement = mapBlocks(original, removeUnreachable);
  if (statement.kind !== 'block') return [statement];
  const isLeft = someStatement(statement.body, (inner) => inner.kind === 'break' && inner.label === statement.label);
  return isLeft ? [statement] : statement.body;
}

/** The variable whose value is all that a statement is for. */
function soleEffectOf(statement: Statement): Variable | undefined {
  if (statement.kind === 'let' || statement.kind === 'var') return statement.variable;
  if (statement.kind === 'subgroup') return statement.result;
  return statement.kind === 'store' && statement.place.root.space === 'local' ? statement.place.root : undefined;
}

function removeUnused(body: Block): Block {
  const definitions = new Map<Variable, Statement[]>();
  const branchAround = new Map<Statement, Statement>();
  const pending: Statement[] = [];
  walkStatements(body, (statement) => {
    const variable = soleEffectOf(statement);
    if (variable) addTo(definitions, variable, statement);
    if (statement.kind === 'if') {
      for (const inner of [...statement.then, ...statement.otherwise]) branchAround.set(inner, statement);
    } else if (!variable) pending.push(statement);
  });

  const needed = new Set<Statement>();
  const used = new Set<Variable>();
  for (let statement = pending.pop(); statement; statement = pending.pop()) {
    if (needed.has(statement)) continue;
    needed.add(statement);
    const branch = branchAround.get(statement);
    if (branch) pending.push(branch);
    for (const root of expressionsOf(statement)) {
      walkExpr(root, (expr) => {
        if (expr.kind !== 'load' || used.has(expr.place.root)) return;
        used.add(expr.place.root);
        for (const definition of definitions.get(expr.place.root) ?? []) pending.push(definition);
      });
    }
  }

  return rewriteStatements(body, (statement) => {
    const variable = soleEffectOf(statement);
    if (variable) return used.has(variable) ? statement : [];
    if (statement.kind === 'atomic' && statement.result && !used.has(statement.result)) {
      return { ...statement, result: undefined };
    }
    if (statement.kind !== 'if' || statement.then.length > 0) return statement;
    if (statement.otherwise.length === 0) return [];
    return { ...statement, condition: unary('!', statement.condition), then: statement.otherwise, otherwise: [] };
  });
}
