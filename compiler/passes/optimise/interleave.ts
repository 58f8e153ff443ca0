// Rewrites one thread's code to run several threads in step.
import { accessesOf } from '../../analysis/access.js';
import { int, plus } from '../../ir/arithmetic.js';
import { binary, builtin, convert, lengthOf, literal, read, unary, zero } from '../../ir/build.js';
import { Emitter } from '../../ir/emitter.js';
import type { Block, Expr, Place, Statement, StatementOf, Variable } from '../../ir/nodes.js';
import { mapBlocks, mapExpressions, mapOperands } from '../../ir/rewrite.js';
import type { Span } from '../../ir/span.js';
import { assign, breakUnless, when } from '../../ir/statements.js';
import { BOOL, U32 } from '../../ir/types.js';
import { assignedIn, isLazy, isLoop, someStatement } from '../../ir/walk.js';
import { outweighsMask } from './cost/work.js';
import { staysLoop } from './loops.js';
import { Segments } from './segments.js';
import type { Require } from './specialise.js';
import {
  hidesBranch,
  isMemoryLoad,
  isStraightCode,
  readsMemory,
  writesMemory,
  type Control,
  type ThreadDependence,
} from './thread-dependence.js';

/** Which threads the code is meant for. The others work out its values too, but change nothing outside it. */
export interface Mask {
  readonly isActive: Expr;
  /** At least one thread is active, so what the threads share is as the source has it. */
  readonly hasAny: boolean;
  /** The other threads repeat active ones, so what is proven holds for them too. */
  readonly keepsFacts?: boolean;
}

export interface Setting {
  readonly dependence: ThreadDependence;
  /** The memory that the kernel changes. */
  readonly written: ReadonlySet<Variable>;
  readonly require?: Require;
  readonly span: Span;
}

/** Takes the loads out of a statement that hides a branch, so that all threads can start theirs before it. */
function withLoadsAhead(statement: Statement): Block {
  if (isLoop(statement) || !hidesBranch(statement)) return [statement];
  const out = new Emitter(statement.span);
  const ahead = (expr: Expr): Expr => {
    if (isMemoryLoad(expr)) return read(out.bind('loaded', expr));
    return isLazy(expr) ? { ...expr, left: ahead(expr.left) } : mapOperands(expr, ahead);
  };
  out.emit(mapExpressions(statement, ahead));
  return out.statements;
}

/** Makes one statement of such a loop and its counter, which the runtime must find side by side. */
function withCountersInside(block: Block): Block {
  const startsLoop = (k: number): boolean => {
    const start = block[k];
    return start?.kind === 'var' && isStraightCode(block[k + 1]) && !accessesOf(block.slice(k + 2)).has(start.variable);
  };
  return block.flatMap((each, k) =>
    startsLoop(k)
      ? { kind: 'block', label: { name: 'loop' }, body: block.slice(k, k + 2), span: each.span }
      : startsLoop(k - 1)
        ? []
        : each,
  );
}

export class Interleaver {
  private readonly segments: Segments;

  constructor(
    private readonly setting: Setting,
    /** The mask under which each local was declared. */
    private readonly homes = new Map<Variable, Expr | undefined>(),
    private readonly isInLoop = false,
  ) {
    this.segments = new Segments(setting.written, setting.span);
  }

  add(block: Block, mask: Mask | undefined): this {
    withCountersInside(block).forEach((statement, k, all) => this.statement(statement, mask, all[k + 1]));
    return this;
  }

  finish(): Block {
    this.segments.end();
    return this.segments.done.statements;
  }

  private statement(statement: Statement, mask: Mask | undefined, next: Statement | undefined): void {
    const { segments } = this;
    const { dependence } = this.setting;
    if (statement.kind === 'barrier' || statement.kind === 'uniformLoad') return segments.shared(statement);
    if (statement.kind === 'if' || statement.kind === 'loop') {
      const mode = dependence.modeOf(statement);
      if (mode === 'together') return this.together(statement, mask);
      if (mode === 'masked')
        return statement.kind === 'if' ? this.maskedBranch(statement, mask) : this.maskedLoop(statement, mask);
    } else if ('variable' in statement) {
      this.homes.set(statement.variable, mask?.isActive);
      // A counter stays beside its loop, where shader compilers look for it.
      if (!dependence.differs(statement.variable))
        return segments.shared(this.speculated(statement, mask), next?.kind !== 'loop');
    } else if (statement.kind === 'store' && !writesMemory(statement) && !dependence.differs(statement.place.root)) {
      return segments.shared(this.speculated(statement, mask));
    }
    if (this.isHarmless(statement, mask)) segments.each(...withLoadsAhead(this.speculated(statement, mask)));
    else this.effect(statement, mask);
  }

  /** Whether it ends, and changes nothing but locals that are declared under the same mask. */
  private isHarmless(statement: Statement, mask: Mask | undefined): boolean {
    const isOutside = (local: Variable): boolean => this.homes.has(local) && this.homes.get(local) !== mask?.isActive;
    return (
      !someStatement([statement], (each) => staysLoop(each) || writesMemory(each)) &&
      ![...assignedIn([statement])].some(isOutside)
    );
  }

  /** A statement for the active threads alone. Its operands are loaded first, by all. */
  private effect(original: Statement, mask: Mask | undefined): void {
    const { span } = original;
    const out = new Emitter(span);
    const loadAhead = (expr: Expr): Expr =>
      readsMemory(expr) || (mask?.keepsFacts && outweighsMask(expr))
        ? read(out.bind('value', this.speculate(expr, mask)))
        : expr;
    const statement = isLoop(original) ? original : mapExpressions(original, loadAhead);
    const ifActive = (...statements: Statement[]): Block =>
      mask ? [when(mask.isActive, statements, span)] : statements;
    if (statement.kind === 'atomic' && statement.result) {
      const before = out.local('before', zero(statement.result.type));
      const found = { ...statement.result, name: 'found' };
      out.emit(...ifActive({ ...statement, result: found }, assign(before, read(found), span)));
      out.emit({ kind: 'let', variable: statement.result, value: read(before), span });
    } else out.emit(...ifActive(statement));
    this.segments.each(...out.statements.flatMap(withLoadsAhead));
  }

  private inner(isInLoop = this.isInLoop): Interleaver {
    return new Interleaver(this.setting, this.homes, isInLoop);
  }

  private together(control: Control, mask: Mask | undefined): void {
    const inside = (block: Block): Block =>
      this.inner(this.isInLoop || isLoop(control))
        .add(block, mask)
        .finish();
    this.segments.shared(mapExpressions(mapBlocks(control, inside), (test) => this.speculate(test, mask)));
  }

  private maskedBranch({ condition, then, otherwise, span }: StatementOf<'if'>, outer: Mask | undefined): void {
    const tested = this.speculate(condition, outer);
    const holds = otherwise.length > 0 ? this.bind('holds', tested) : tested;
    for (const [side, test] of [
      [then, holds],
      [otherwise, unary('!', holds)],
    ] as const) {
      if (side.length === 0) continue;
      const isActive = this.bind('isActive', outer ? binary('&', outer.isActive, test) : test);
      // A branch round the whole side saves the work of a tile with no active thread, but keeps its loads from the others.
      const isSkipped = someStatement(side, (each) => staysLoop(each) || (writesMemory(each) && !this.isInLoop));
      if (isSkipped)
        this.segments.shared(
          when(this.anyOf(isActive), this.inner().add(side, { isActive, hasAny: true }).finish(), span),
        );
      else this.add(side, { isActive, hasAny: false });
    }
  }

  /** Goes on until every thread has left it. */
  private maskedLoop(loop: StatementOf<'loop'>, outer: Mask | undefined): void {
    const { span } = loop;
    const out = new Emitter(span);
    const running = out.local('isRunning', outer?.isActive ?? literal('bool', true));
    this.segments.each(...out.statements);
    const isActive = read(running);
    const inner = this.inner(true);
    inner.segments.each(
      assign(running, binary('&', isActive, this.speculate(loop.condition!, { isActive, hasAny: false })), span),
    );
    inner.segments.shared(breakUnless(inner.anyOf(isActive), loop));
    const body = inner.add([...loop.body, ...loop.continuing], { isActive, hasAny: true }).finish();
    this.segments.shared({ ...loop, condition: undefined, body, continuing: [] });
  }

  private bind(name: string, value: Expr): Expr {
    const out = new Emitter(this.setting.span);
    const variable = out.bind(name, value);
    this.segments.each(...out.statements);
    return read(variable);
  }

  /** Whether it holds for some thread, once the segments have ended. */
  private anyOf(isActive: Expr): Expr {
    const some = this.segments.done.local('some', zero(BOOL));
    this.segments.each(assign(some, binary('|', read(some), isActive), this.setting.span));
    return read(some);
  }

  private speculated(statement: Statement, mask: Mask | undefined): Statement {
    if (!mask || mask.keepsFacts) return statement;
    const inner = mapBlocks(statement, (block) =>
      block.map((each) => this.speculated(each, { ...mask, hasAny: false })),
    );
    const safe = mapExpressions(inner, (expr) => this.speculate(expr, mask));
    return safe.kind === 'store' ? { ...safe, place: this.safePlace(safe.place, mask) } : safe;
  }

  /** The expression in a form that threads which are masked off may work out: what is proven does not hold for them. */
  private speculate(expr: Expr, mask: Mask | undefined): Expr {
    if (!mask || mask.keepsFacts) return expr;
    const safe = mapOperands(expr, (operand) =>
      this.speculate(operand, isLazy(expr) ? { ...mask, hasAny: false } : mask),
    );
    if (safe.kind === 'imageLoad' && !safe.sampling) return { ...safe, inRange: false };
    return safe.kind === 'load' ? { ...safe, place: this.safePlace(safe.place, mask) } : safe;
  }

  private safePlace(place: Place, { hasAny }: Mask): Place {
    const { dependence, require } = this.setting;
    const path = place.path.map((step, depth) => {
      if (step.kind === 'field' || (hasAny && !dependence.differs(step.index))) return step;
      if (!step.inRange || !require || depth > 0 || place.root.space !== 'buffer')
        return { ...step, inRange: false, natural: false };
      // Any element will do for the others, and this needs no branch.
      const length = lengthOf(place.root);
      require(int(0), length, 1);
      return { ...step, index: builtin('min', U32, convert(step.index, 'u32'), convert(plus(length, -1), 'u32')) };
    });
    return { ...place, path };
  }
}
