// A phase that is one `if (localIndex < step)` needs a loop over only those threads.
import type { Block, Expr, Variable } from '../../ir/nodes.js';
import { someExpr } from '../../ir/walk.js';
import type { Phase } from '../../passes/lower/cut/index.js';
import { evaluateHeld } from './expressions.js';
import type { Unit } from './unit.js';

/** Follows a `let` that only renames a value. */
export function aliasResolver(body: Block): (expr: Expr) => Expr {
  const values = new Map<Variable, Expr>(
    body.flatMap((s) => (s.kind === 'let' ? [[s.variable, s.value] as const] : [])),
  );
  const resolve = (expr: Expr): Expr => {
    const value = expr.kind === 'load' && expr.place.path.length === 0 && values.get(expr.place.root);
    return value ? resolve(value) : expr;
  };
  return resolve;
}

export const isAxisX = (expr: Expr, input: 'localId' | 'globalId'): boolean =>
  expr.kind === 'swizzle' && expr.components.join() === '0' && expr.of.kind === 'input' && expr.of.name === input;

/** For a workgroup that is one row: the local indices outside which the phase does nothing, and what is left of it. */
export function activeThreads(unit: Unit, phase: Phase, size: number): { start: string; end: string; body: Block } {
  const all = { start: '0', end: String(size), body: phase.body };
  const lets = phase.body.slice(0, -1);
  const branch = phase.body.at(-1);
  if (branch?.kind !== 'if' || branch.otherwise.length > 0 || lets.some(({ kind }) => kind !== 'let')) return all;
  const { condition } = branch;
  if (condition.kind !== 'binary' || !['<', '<=', '=='].includes(condition.operator)) return all;

  const left = aliasResolver(lets)(condition.left);
  const isIndex = isAxisX(left, 'localId') || (left.kind === 'input' && left.name === 'localIndex');
  const differsByThread = (expr: Expr): boolean => {
    if (expr.kind === 'load') return expr.place.root.space !== 'uniform' && !phase.common.includes(expr.place.root);
    return expr.kind === 'input' || expr.kind === 'imageLoad' || expr.kind === 'call';
  };
  if (!isIndex || someExpr(condition.right, differsByThread)) return all;

  const [{ code: bound }] = evaluateHeld(unit, condition.right);
  return {
    start: condition.operator === '==' ? `Math.max(${bound}, 0)` : '0',
    end: unit.declare('const', 'end', `Math.min(${bound}${condition.operator === '<' ? '' : ' + 1'}, ${size}) | 0`),
    body: [...lets, ...branch.then],
  };
}
