import { member, swizzle, zero } from '../../ir/build.js';
import type { Block, Expr, ExprOf, Kernel, Variable } from '../../ir/nodes.js';
import { mapBlocks, mapExpressions, rewriteBodies, rewriteExpr } from '../../ir/rewrite.js';
import { memberCount } from '../../ir/types.js';
import { assignedIn } from '../../ir/walk.js';
import { foldOnConsts, followsFromConst } from './const-expressions.js';
import { foldExpr, numbersOf } from './fold-expr.js';

/** Works out what is known at build time: operations on literals, variables that hold one, and look-ups in tables. */
export function foldConstants(kernel: Kernel): Kernel {
  return rewriteBodies(kernel, (body) => {
    const known = new Map<Variable, Expr>(kernel.constants.map(({ variable, value }) => [variable, value]));
    const assigned = assignedIn(body);
    const fold = (root: Expr): Expr => rewriteExpr(root, (expr) => foldOnConsts(foldWith(expr, known)));
    const foldBlock = (block: Block): Block =>
      block.map((original) => {
        const statement = mapExpressions(mapBlocks(original, foldBlock), fold);
        if (
          'variable' in statement &&
          (statement.value.kind === 'literal' || holdsConst(statement.value)) &&
          !assigned.has(statement.variable)
        ) {
          known.set(statement.variable, statement.value);
        }
        return statement;
      });
    return foldBlock(body);
  });
}

/** An object parameter with no buffer is a struct made of its fields, any of which may be a `Const`. */
const holdsConst = (value: Expr): boolean =>
  value.kind === 'construct' && value.type.kind === 'struct' ? value.parts.some(holdsConst) : followsFromConst(value);

/** Like `foldExpr`, where those variables have those values. */
export const foldWith = (expr: Expr, known: ReadonlyMap<Variable, Expr>): Expr =>
  expr.kind === 'load' ? lookUp(expr, known) : foldExpr(expr);

function lookUp(load: ExprOf<'load'>, known: ReadonlyMap<Variable, Expr>): Expr {
  let value = known.get(load.place.root);
  if (!value) return load;
  for (const step of load.place.path) {
    if (step.kind === 'index' && step.index.kind !== 'literal') return load;
    const at = step.kind === 'field' ? step.field : Number((step.index as ExprOf<'literal'>).value);
    if (at < 0 || at >= memberCount(value.type)!) return zero(load.type);
    value = value.type.kind === 'vector' ? foldExpr(swizzle(value, [at])) : member(value, at);
  }
  return numbersOf(value) || followsFromConst(value) ? value : load;
}
