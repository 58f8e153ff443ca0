// Fewer branches for the same work.
import { binary } from '../../ir/build.js';
import { isTrivial } from '../../ir/emitter.js';
import { sameExpr } from '../../ir/equal.js';
import type { Block, Expr, Kernel, Statement, StatementOf } from '../../ir/nodes.js';
import { mapBlocks, rewriteStatements } from '../../ir/rewrite.js';
import { assignedIn, fallsThrough, someExpr } from '../../ir/walk.js';

/** Safe and cheap to work out, whatever the branch around it says. */
const isPlainTest = (test: Expr): boolean => test.kind === 'binary' && isTrivial(test.left) && isTrivial(test.right);

/** Turns `if (a) { if (b) … }` into `if (a & b) …`. The inner test then does not wait for its uniforms until `a` holds. */
export function mergeNestedBranches(kernel: Kernel): Kernel {
  const body = rewriteStatements(kernel.body, (outer) => {
    if (outer.kind !== 'if' || outer.otherwise.length > 0 || outer.then.length !== 1) return outer;
    const [inner] = outer.then;
    if (inner.kind !== 'if' || inner.otherwise.length > 0 || !isPlainTest(inner.condition)) return outer;
    return { ...inner, condition: binary('&', outer.condition, inner.condition) };
  });
  return { ...kernel, body };
}

/** Whether the test still gives what it gave, once the branch has run. */
function keepsTest({ condition, then }: StatementOf<'if'>): boolean {
  const assigned = assignedIn(then);
  return !someExpr(condition, (expr) => {
    if (expr.kind !== 'load') return expr.kind === 'imageLoad';
    const { root } = expr.place;
    return root.space === 'buffer' || root.space === 'shared' || assigned.has(root);
  });
}

/** Turns `if (a) x; if (a) y` into `if (a) { x; y }`. Coarsening gives each of a thread's stores such a branch. */
export function mergeEqualBranches(kernel: Kernel): Kernel {
  const isOneSided = (each: Statement | undefined): each is StatementOf<'if'> =>
    each?.kind === 'if' && each.otherwise.length === 0;
  const mergeIn = (block: Block): Block => {
    const merged: Statement[] = [];
    for (const each of block) {
      const last = merged.at(-1);
      const isRepeated = isOneSided(last) && isOneSided(each) && sameExpr(last.condition, each.condition);
      if (isRepeated && keepsTest(last) && fallsThrough(last.then))
        merged[merged.length - 1] = { ...last, then: [...last.then, ...each.then] };
      else merged.push(each);
    }
    return merged.map((each) => mapBlocks(each, mergeIn));
  };
  return { ...kernel, body: mergeIn(kernel.body) };
}
