// A phase that is one `if (localIndex < step)` needs a loop over only those threads.
import { Ownership } from '../../../analysis/ownership.js';
import { int, plus } from '../../../ir/arithmetic.js';
import { builtin, convert } from '../../../ir/build.js';
import type { Block, Expr, Kernel } from '../../../ir/nodes.js';
import { isInteger, scalarOf } from '../../../ir/types.js';
import { someExpr } from '../../../ir/walk.js';
import type { Phase } from '../cut/index.js';

/** For a workgroup that is one row: the local indices outside which the phase does nothing, and what is left of it. */
export function activeThreads(kernel: Kernel, phase: Phase, size: Expr): { start: Expr; end: Expr; body: Block } {
  const all = { start: int(0), end: size, body: phase.body };
  const lets = phase.body.slice(0, -1);
  const branch = phase.body.at(-1);
  if (branch?.kind !== 'if' || branch.otherwise.length > 0 || lets.some(({ kind }) => kind !== 'let')) return all;
  if (branch.condition.kind !== 'binary') return all;
  const { operator, left, right } = branch.condition;
  const differsByThread = (expr: Expr): boolean => {
    if (expr.kind === 'load') return expr.place.root.space !== 'uniform' && !phase.common.includes(expr.place.root);
    return expr.kind === 'input' || expr.kind === 'imageLoad' || expr.kind === 'call';
  };
  if (!['<', '<=', '=='].includes(operator) || !isInteger(scalarOf(left.type)) || someExpr(right, differsByThread))
    return all;
  if (!new Ownership({ ...kernel, body: lets }).isLocalIndex(left)) return all;

  const limited = (name: 'min' | 'max', value: Expr, limit: Expr): Expr =>
    convert(builtin(name, value.type, value, convert(limit, scalarOf(value.type))), 'i32');
  return {
    start: operator === '==' ? limited('max', limited('min', right, size), int(0)) : int(0),
    end: operator === '<' ? limited('min', right, size) : plus(limited('min', right, plus(size, -1)), 1),
    body: [...lets, ...branch.then],
  };
}
