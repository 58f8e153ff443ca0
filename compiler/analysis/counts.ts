import { cached } from '../ir/collections.js';
import type { Block, Expr, Statement } from '../ir/nodes.js';
import { walkExpressions, walkStatements } from '../ir/walk.js';

interface Counted {
  readonly statement?: (statement: Statement) => boolean;
  readonly expr?: (expr: Expr) => boolean;
}

/** Gives a function that counts those in a block as a driver sees it, with every call inlined. */
export function inlinedCounter({ statement: hasStatement, expr: hasExpr }: Counted): (block: Block) => number {
  const counts = new Map<Block, number>();
  const countIn = (block: Block): number =>
    cached(counts, block, () => {
      let count = 0;
      if (hasStatement) walkStatements(block, (statement) => (count += Number(hasStatement(statement))));
      walkExpressions(
        block,
        (expr) => (count += expr.kind === 'call' ? countIn(expr.callee.body) : Number(hasExpr?.(expr) ?? 0)),
      );
      return count;
    });
  return countIn;
}
