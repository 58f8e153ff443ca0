// What the optimiser recognises in loops.
import { accessesOf } from '../../analysis/access.js';
import { isIntegerScalar } from '../../analysis/facts.js';
import { Cloner, sizeOf } from '../../ir/clone.js';
import type { Block, Expr, Statement, StatementOf, Variable } from '../../ir/nodes.js';
import { assignedIn, blocksOf, declaredBy, isBarrier, jumpsOutOf, someExpr, someStatement } from '../../ir/walk.js';
import { foldExpr } from './fold-expr.js';

type Loop = StatementOf<'loop'>;

/** A loop of more iterations is treated like one whose number is not known. */
const MOST_ITERATIONS = 64;

export const withCounter = (counter: Variable, value: Expr): Cloner =>
  new Cloner((expr) => (expr.kind === 'load' && expr.place.root === counter ? value : foldExpr(expr)));

/** The counter's value in each iteration, and then after the loop. `start` is the statement before the loop. */
export function counterValues(start: Statement | undefined, loop: Loop): Expr[] | undefined {
  const { condition, body, continuing, breakIf } = loop;
  const [step] = continuing;
  if (start?.kind !== 'var' || !condition || breakIf || continuing.length !== 1) return;
  const { variable, value } = start;
  if (step.kind !== 'store' || step.place.root !== variable || assignedIn(body).has(variable)) return;
  const values: Expr[] = [];
  for (let current = value; current.kind === 'literal' && values.length <= MOST_ITERATIONS;) {
    values.push(current);
    const goesOn = withCounter(variable, current).expr(condition);
    if (goesOn.kind !== 'literal') return;
    if (!goesOn.value) return values;
    current = withCounter(variable, current).expr(step.value);
  }
}

/** The most iterations that the loop at that position of the block can have, if that is known and small. With `Const`s it is only an estimate. */
export function iterationsOf(block: Block, position: number): number | undefined {
  const loop = block[position];
  const values = loop.kind === 'loop' ? counterValues(block[position - 1], loop) : undefined;
  if (values) return values.length - 1;
  return loop.kind === 'loop' && loop.typicalCount !== Infinity ? loop.typicalCount : undefined;
}

/** Whether it is a loop that the driver will see. */
export const staysLoop = (statement: Statement): boolean => statement.kind === 'loop' && !statement.unrollsLater;

/** With the loops written out that the runtime would. */
export function sizeWrittenOut(block: Block): number {
  const growthIn = (inner: Block): number =>
    inner.reduce((sum, each) => {
      const copies = each.kind === 'loop' && each.unrollsLater ? each.typicalCount : undefined;
      if (copies === undefined) return sum + growthIn(blocksOf(each).flat());
      return sum + copies * sizeWrittenOut((each as Loop).body) - sizeOf([each]);
    }, 0);
  return sizeOf(block) + growthIn(block);
}

/** Whether it holds a loop whose iterations are many, or are not known. */
export function hasLongLoop(block: Block): boolean {
  return block.some((statement, k) => {
    if (statement.kind === 'loop') return iterationsOf(block, k) === undefined || hasLongLoop(statement.body);
    return blocksOf(statement).some(hasLongLoop);
  });
}

/** `for (; counter < bound; counter += step) body`, or the same with `<=`. Nothing in the loop changes `bound` or `step`. */
export interface Counting {
  readonly counter: Variable;
  /** The counter as it is compared, which may be as the other integer type. */
  readonly compared: Expr;
  readonly bound: Expr;
  readonly isInclusive: boolean;
  readonly step: Expr;
  readonly body: Block;
}

export function countingOf(loop: Loop): Counting | undefined {
  const { condition, continuing, breakIf } = loop;
  if (condition?.kind !== 'binary' || !['<', '<='].includes(condition.operator) || breakIf) return;
  // A `while` loop has its step last in its body, where `continue` would skip it.
  const isWhile = continuing.length === 0 && !jumpsOutOf(loop.body).some(({ kind }) => kind === 'continue');
  const [body, steps] = isWhile ? [loop.body.slice(0, -1), loop.body.slice(-1)] : [loop.body, continuing];
  const [store] = steps;
  if (steps.length !== 1 || store.kind !== 'store' || store.place.root.space !== 'local') return;
  const { left: compared, right: bound } = condition;
  const { value, place } = store;
  const counter = place.root;
  const isCounter = (expr: Expr): boolean => expr.kind === 'load' && expr.place.root === counter;
  if (!isIntegerScalar(counter.type) || !isIntegerScalar(compared.type) || assignedIn(body).has(counter)) return;
  if (!isCounter(compared.kind === 'convert' ? compared.operand : compared)) return;
  if (value.kind !== 'binary' || value.operator !== '+' || !isCounter(value.left)) return;

  const accesses = accessesOf([loop]);
  const hasBarrier = someStatement(body, isBarrier);
  const declared = new Set(body.map(declaredBy));
  const changes = (expr: Expr): boolean => {
    if (expr.kind !== 'load') return expr.kind === 'imageLoad';
    const { root } = expr.place;
    const isMemory = root.space === 'buffer' || root.space === 'shared';
    return accesses.get(root) !== 'read' || declared.has(root) || (isMemory && hasBarrier);
  };
  if (someExpr(bound, changes) || someExpr(value.right, changes)) return;
  return { counter, compared, bound, isInclusive: condition.operator === '<=', step: value.right, body };
}
