// A write to a component stores the whole vector, so threads that each write one component of a vector undo one another.
import { Ownership } from '../../analysis/ownership.js';
import { diagnostic } from '../../diagnostics/diagnostic.js';
import { sameExpr } from '../../ir/equal.js';
import type { Block, Expr, Place, Variable } from '../../ir/nodes.js';
import { blocksOf, expressionsOf, indicesOf, someExpr, someStatement } from '../../ir/walk.js';
import type { Attempt } from '../lowering/context.js';
import { mayOverlap } from '../references/places.js';
import { PROBLEMS } from './problems.js';
import { vectorAround } from './writes.js';

export function warnOfSharedVectors(body: Block, { workgroupSize, warnings }: Attempt): void {
  const lets = new Map<Variable, Expr>();
  const writes: { vector: Place; component: Expr; block: Block }[] = [];
  const visit = (block: Block): void => {
    for (const statement of block) {
      if (statement.kind === 'let') lets.set(statement.variable, statement.value);
      const vector =
        statement.kind === 'store' && statement.place.root.space !== 'local' && vectorAround(statement.place);
      if (vector) writes.push({ vector, component: indicesOf(statement.place).at(-1)!, block });
      blocksOf(statement).forEach(visit);
    }
  };
  visit(body);
  if (writes.length === 0) return;

  const dependsOn = (start: Expr, test: (expr: Expr) => boolean, seen = new Set<Variable>()): boolean =>
    someExpr(start, (expr) => {
      const root = expr.kind === 'load' && expr.place.root;
      const value = root && !seen.has(root) && seen.add(root) && lets.get(root);
      return test(expr) || (!!value && dependsOn(value, test, seen));
    });
  const isId = ({ kind }: Expr): boolean => kind === 'input';
  const divides = (expr: Expr): boolean =>
    expr.kind === 'binary'
      ? ['/', '%', '>>', '&'].includes(expr.operator)
      : expr.kind === 'builtin' || (expr.kind === 'input' && expr.name === 'workgroupId');
  const ownership = new Ownership({ body, workgroupSize, wholeWorkgroups: workgroupSize !== undefined });
  const isOwn = (vector: Place): boolean =>
    vector.root.space === 'shared'
      ? ownership.keepsThreadsApart(vector, vector)
      : indicesOf(vector).some((index) => {
          const numbering = ownership.numberingOf(index);
          return numbering && ownership.isUniqueInLaunch(numbering, []);
        });

  for (const { vector, component, block } of writes) {
    // Any other index, such as one from a list, is taken to differ between threads, as it must for a whole store.
    const looksShared = indicesOf(vector).every((index) => index.kind === 'literal' || dependsOn(index, divides));
    const hasRival = writes.some(
      (other) => other.block !== block && mayOverlap(other.vector, vector) && !sameExpr(other.component, component),
    );
    const isRisky = dependsOn(component, isId) || (looksShared && hasRival && someId(body));
    if (!isRisky || isOwn(vector)) continue;
    const message = 'Other threads may write other components of this vector, and each write stores all of it.';
    warnings.push(diagnostic(PROBLEMS.sharedVector, vector.span, message));
    return;
  }

  function someId(block: Block): boolean {
    return someStatement(block, (statement) => expressionsOf(statement).some((expr) => someExpr(expr, isId)));
  }
}
