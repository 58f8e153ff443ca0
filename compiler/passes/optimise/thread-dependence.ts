// Which of a kernel's values differ between the threads that one invocation runs, and so how its control flow can run.
import { isKnownToDriver } from '../../ir/formulas.js';
import type { Block, Expr, Statement, StatementOf, Variable } from '../../ir/nodes.js';
import { blocksOf, expressionsOf, isBarrier, jumpsOutOf, operandsOf, someExpr, someStatement } from '../../ir/walk.js';

/** A set of causes, as bits: 1, 2 and 4 for the thread's id along x, y and z, and `CONTENTS`. */
export type Causes = number;

export const ALL_AXES: Causes = 7;
/** What the thread found in memory. */
const CONTENTS: Causes = 8;

/**
 * - `together`: the threads agree, so one branch or loop serves them all.
 * - `masked`: all go through it in step, and only those that it is meant for have effects.
 * - `apart`: one thread after another.
 */
export type Mode = 'together' | 'masked' | 'apart';
export type Control = StatementOf<'if' | 'loop'>;

export const isMemoryLoad = (expr: Expr): boolean =>
  expr.kind === 'imageLoad' || (expr.kind === 'load' && expr.place.root.space === 'buffer');

export const readsMemory = (expr: Expr): boolean => someExpr(expr, isMemoryLoad);

export const hasLoads = (block: Block): boolean =>
  someStatement(block, (each) => expressionsOf(each).some(readsMemory));

export const hasBranch = (expr: Expr): boolean =>
  expr.kind === 'call'
    ? someStatement(expr.callee.body, hidesBranch)
    : expr.kind === 'builtin' &&
      (/^(Math\.(sin|cos|tan)$|quotientTo|floorOfQuotient|floatRemainder|wrapOfWhole|reducedAngle|powerOfPositive)/.test(
        expr.name,
      ) ||
        (expr.name === 'Math.pow' && !isKnownToDriver(expr.args[1])));

/** Whether it calls for a polyfill that branches. */
export const hidesBranch = (statement: Statement): boolean =>
  expressionsOf(statement).some((root) => someExpr(root, hasBranch));

export const writesMemory = (statement: Statement): boolean =>
  statement.kind === 'store'
    ? statement.place.root.space !== 'local'
    : statement.kind === 'atomic' || statement.kind === 'imageStore';

/** A test such as `id === 0`, which few threads pass. */
export const singlesOut = (test: Expr): boolean =>
  test.kind === 'binary' &&
  (test.operator === '==' || (test.operator === '&&' && (singlesOut(test.left) || singlesOut(test.right))));

/** As a side of `x > 0 ? a[i - 1] : 0` does. Nothing in it waits for its load, so a branch around it holds nothing up. */
const onlyFetches = (statement: Statement): boolean =>
  statement.kind === 'store' && !writesMemory(statement) && !operandsOf(statement.value).some(readsMemory);

/** A loop that the runtime will write out, and that waits for nothing. So a thread's stores stay side by side. */
export const isStraightCode = (loop: Statement | undefined): boolean =>
  loop?.kind === 'loop' &&
  !!loop.unrollsLater &&
  !hasLoads(loop.body) &&
  !someStatement(loop.body, (each) => isBarrier(each) || (each.kind === 'loop' && !each.unrollsLater));

/** For a body whose only jumps are the `break`s of innermost loops. */
export class ThreadDependence {
  private readonly causes = new Map<Variable, Causes>();
  /** How many branches and loops are around each declaration. */
  private readonly depths = new Map<Variable, number>();
  private hasGrown = true;

  /** `axes`: those along which an invocation's threads lie. */
  constructor(
    body: Block,
    private readonly axes: Causes,
  ) {
    while (this.hasGrown) {
      this.hasGrown = false;
      this.follow(body, []);
    }
  }

  of(expr: Expr): Causes {
    const isId = (each: Expr): boolean =>
      each.kind === 'input' && ['globalId', 'localId', 'localIndex'].includes(each.name);
    if (expr.kind === 'swizzle' && isId(expr.of)) return expr.components.reduce((all, k) => all | (1 << k), 0);
    if (isId(expr)) return ALL_AXES;
    const operands = this.ofAll(operandsOf(expr));
    if (operands && isMemoryLoad(expr)) return operands | CONTENTS;
    if (expr.kind !== 'load') return operands;
    const { root } = expr.place;
    return operands | (operands && root.space === 'shared' ? CONTENTS : (this.causes.get(root) ?? 0));
  }

  differs(what: Expr | Variable): boolean {
    return (('kind' in what ? this.of(what) : (this.causes.get(what) ?? 0)) & this.axes) !== 0;
  }

  modeOf(control: Control): Mode {
    const { condition } = control;
    if (!condition || (control.kind === 'loop' && (control.breakIf || jumpsOutOf(control.body).length > 0)))
      return 'apart';
    if (isStraightCode(control)) return 'apart';
    if (!this.differs(condition)) return 'together';
    // Loading for threads that are masked off pays only if they are few, as at the edge of a grid.
    if (this.of(condition) & CONTENTS || singlesOut(condition)) return 'apart';
    if (control.kind === 'if' && blocksOf(control).flat().every(onlyFetches)) return 'apart';
    return blocksOf(control).some(hasLoads) ? 'masked' : 'apart';
  }

  private ofAll(exprs: readonly Expr[]): Causes {
    return exprs.reduce((all, expr) => all | this.of(expr), 0);
  }

  private add(variable: Variable, causes: Causes): void {
    const before = this.causes.get(variable) ?? 0;
    this.causes.set(variable, before | causes);
    this.hasGrown ||= (before | causes) !== before;
  }

  /** `around`: what decides whether each enclosing branch or loop runs, from the outside in. */
  private follow(block: Block, around: readonly Causes[]): void {
    for (const statement of block) {
      const causes = this.ofAll(expressionsOf(statement));
      if ('variable' in statement) {
        this.depths.set(statement.variable, around.length);
        this.add(statement.variable, causes);
      } else if (statement.kind === 'store' && statement.place.root.space === 'local') {
        const { root } = statement.place;
        this.add(
          root,
          around.slice(this.depths.get(root)).reduce((all, each) => all | each, causes),
        );
      } else if (statement.kind === 'atomic' && statement.result) this.add(statement.result, ALL_AXES | CONTENTS);
      else if (statement.kind === 'if' || statement.kind === 'loop') {
        const inside = [...around, causes | (this.modeOf(statement) === 'apart' ? this.axes : 0)];
        for (const inner of blocksOf(statement)) this.follow(inner, inside);
      }
    }
  }
}
