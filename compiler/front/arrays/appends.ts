// `list[k] = …` at a run-time index is dropped past the end of a fixed array. Where the source shows that it gets there,
// as in `const fib = [0, 1]; for (let k = 2; …; k++) fib[k] = …`, or that a counter may take it there and
// the length is read, the array becomes a stack.
import type { Block, Expr, Place, Statement, StatementOf, Variable } from '../../ir/nodes.js';
import { isComparison } from '../../ir/build.js';
import { memberCount } from '../../ir/types.js';
import { assignedIn, blocksOf, someExpr, someStatement, walkExpressions, walkStatements } from '../../ir/walk.js';
import { memoize } from '../../../runtime/core/layout.js';
import type { Attempt, Context } from '../lowering/context.js';
import { mayOverlap } from '../references/places.js';
import type { ReferenceValue } from '../values/values.js';
import { requireStack } from './stacks.js';

/** The arrays that are written at a run-time index, and could grow. */
export const indexedIn = memoize((_: Attempt) => new Map<ReferenceValue, Context>());

/** Such as `new Array(n)` makes. Their author has chosen a length. */
export const sizedByCall = new WeakSet<Variable>();
const measured = new WeakSet<Variable>();

/** The kernel reads this array's length, as every method does, so an element that is dropped would be missed. */
export const noteLengthRead = ({ root }: Place): void => void measured.add(root);

const variableOf = (expr: Expr): Variable | undefined =>
  expr.kind === 'load' && expr.place.path.length === 0 ? expr.place.root : undefined;

class Counters {
  private readonly initial = new Map<Variable, Expr>();
  private readonly steps = new Map<Variable, number[]>();

  constructor(private readonly body: Block) {
    walkStatements(body, (each) => {
      if (each.kind === 'let' || each.kind === 'var') this.initial.set(each.variable, each.value);
      if (each.kind !== 'store') return;
      const { root } = each.place;
      const step = this.reached(each.value, new Map([[root, 0]]));
      const adds = each.value.kind === 'binary' && each.value.operator === '+' && this.isCopyOf(each.value.left, root);
      this.steps.set(root, [...(this.steps.get(root) ?? []), adds ? step : NaN]);
    });
  }

  private isCopyOf(expr: Expr, root: Variable): boolean {
    const variable = variableOf(expr);
    const value = variable?.space === 'value' ? this.initial.get(variable) : undefined;
    return variable === root || (!!value && variableOf(value) === root);
  }

  /** A value that the expression reaches or passes, or NaN. A variable that only rises has at least its first. */
  reached(expr: Expr, known: ReadonlyMap<Variable, number>): number {
    if (expr.kind === 'literal') return Number(expr.value);
    if (expr.kind === 'binary' && expr.operator === '+')
      return this.reached(expr.left, known) + this.reached(expr.right, known);
    if (expr.kind === 'binary' && expr.right.kind === 'literal') {
      const [left, right] = [this.reached(expr.left, known), Number(expr.right.value)];
      return expr.operator === '-' ? left - right : expr.operator === '*' && right > 0 ? left * right : NaN;
    }
    const variable = variableOf(expr);
    const first = variable && this.initial.get(variable);
    if (!first) return NaN;
    const rises = (this.steps.get(variable) ?? []).every((step) => step >= 0);
    return known.get(variable) ?? (rises ? this.reached(first, known) : NaN);
  }

  /** Whether it is a counter that rises in this loop, and that neither a constant up to `most` nor another counter holds back. */
  mayPass(index: Expr, loop: StatementOf<'loop'>, most: number): boolean {
    const counter = [...assignedIn([loop])].find((each) => this.isCopyOf(index, each));
    if (!counter || !this.steps.get(counter)!.every((step) => step > 0)) return false;
    const limits = (expr: Expr, isLimited: (side: Expr) => boolean): boolean =>
      expr.kind === 'binary' &&
      isComparison(expr.operator) &&
      isLimited(expr.left) &&
      someExpr(expr.right, (each) =>
        each.kind === 'literal' ? Number(each.value) <= most : this.steps.has(variableOf(each)!),
      );
    let isHeld = !!loop.condition && limits(loop.condition, () => true);
    walkExpressions(this.body, (expr) => (isHeld ||= limits(expr, (side) => this.isCopyOf(side, counter))));
    return !isHeld;
  }

  /** Of a loop that counts up to a constant, and runs all of its body each time. */
  lastIteration(loop: Statement): Map<Variable, number> {
    const test = loop.kind === 'loop' ? loop.condition : undefined;
    const counter = test?.kind === 'binary' && test.right.kind === 'literal' && variableOf(test.left);
    const jumps = ({ kind }: Statement): boolean => kind === 'break' || kind === 'continue' || kind === 'return';
    if (!counter || String(this.steps.get(counter)) !== '1' || someStatement([loop], jumps)) return new Map();
    const limit = this.reached(test.right, new Map());
    return new Map([[counter, test.operator === '<' ? limit - 1 : test.operator === '<=' ? limit : NaN]]);
  }
}

export function checkAppends({ attempt }: Context, body: Block): void {
  const arrays = indexedIn(attempt);
  if (arrays.size === 0) return;
  const counters = new Counters(body);
  // What takes a copy may need the length to be fixed.
  const copied = new Set<Variable | undefined>();
  walkExpressions(body, (expr, each) => (each.kind !== 'var' || each.value !== expr) && copied.add(variableOf(expr)));
  const visit = (block: Block, known: ReadonlyMap<Variable, number>, loop?: StatementOf<'loop'>): void => {
    for (const statement of block) {
      for (const inner of blocksOf(statement))
        visit(inner, counters.lastIteration(statement), statement.kind === 'loop' ? statement : loop);
      const step = statement.kind === 'store' ? statement.place.path.at(-1) : undefined;
      if (statement.kind !== 'store' || step?.kind !== 'index' || step.inRange) continue;
      const index = counters.reached(step.index, known);
      for (const [array, cx] of arrays) {
        const { place } = array;
        const isElement = statement.place.path.length === place.path.length + 1 && mayOverlap(statement.place, place);
        if (!isElement) continue;
        const length = memberCount(place.type) as number;
        const isUpdate = someExpr(statement.value, (each) => each.kind === 'load' && each.place.root === place.root);
        const isLiteral = place.path.length === 0 && !sizedByCall.has(place.root);
        const mayShow = isLiteral && measured.has(place.root) && !copied.has(place.root) && !isUpdate;
        if (index >= length || (mayShow && loop && counters.mayPass(step.index, loop, length))) requireStack(cx, array);
      }
    }
  };
  visit(body, new Map());
}
