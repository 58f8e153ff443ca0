// A function in pieces, such as a colour's transfer curve, is quicker with every piece worked out than with a branch.
import { select } from '../../ir/build.js';
import type { Block, Expr, Kernel } from '../../ir/nodes.js';
import { rewriteBodies } from '../../ir/rewrite.js';
import { indicesOf, someExpr } from '../../ir/walk.js';
import { outweighsBranch } from './cost/work.js';
import { hasBranch } from './thread-dependence.js';

/** Turns `if (c) return a; return b` into one choice, where both are cheap. Runs before anything is proven under `c`. */
export const selectReturns = (kernel: Kernel): Kernel =>
  rewriteBodies(kernel, (body, owner) => {
    if (owner?.returns.kind !== 'scalar' && owner?.returns.kind !== 'vector') return body;
    const start = body.findIndex(({ kind }) => kind !== 'let');
    const value = body[start]?.kind === 'if' ? returnedBy(body.slice(start)) : undefined;
    return value ? [...body.slice(0, start), { kind: 'return', value, span: body[start].span }] : body;
  });

function returnedBy([first, ...rest]: Block): Expr | undefined {
  if (first?.kind === 'return') return first.value;
  if (first?.kind !== 'if') return undefined;
  const [a, b] = [returnedBy(first.then), returnedBy([...first.otherwise, ...rest])];
  return a && b && isCheap(a) && isCheap(b) ? select(first.condition, a, b) : undefined;
}

const isCheap = (value: Expr): boolean =>
  !outweighsBranch(value) &&
  !someExpr(
    value,
    (expr) => expr.kind === 'call' || hasBranch(expr) || (expr.kind === 'load' && indicesOf(expr.place).length > 0),
  );
