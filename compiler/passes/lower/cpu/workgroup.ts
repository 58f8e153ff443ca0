// One workgroup of a kernel that has been cut: the schedule runs once, and each phase in a plain loop over the threads.
import { int, plus, times, isLiteral } from '../../../ir/arithmetic.js';
import { binary, follow, load, read, zero } from '../../../ir/build.js';
import { Emitter, lowerStatements } from '../../../ir/emitter.js';
import type { Block, Expr, Kernel, Place, Statement, StatementOf, Variable, Sides } from '../../../ir/nodes.js';
import { mapExpressions, mapPlaces } from '../../../ir/rewrite.js';
import type { Span } from '../../../ir/span.js';
import { assign, breakUnless, countedLoop, elementAt, storeTo, untilReturn } from '../../../ir/statements.js';
import { I32 } from '../../../ir/types.js';
import { variablesSet } from '../cut/facts.js';
import type { Cut, Phase } from '../cut/index.js';
import { activeThreads } from './active-threads.js';
import { memoryTest } from './flat-memory.js';
import { askHost, callHost } from './host.js';
import { forEachId, withInputs } from './ids.js';
import { subgroupAsLoops } from './subgroups.js';
import { arrayOfSize, formulaOf, sidesVector, threadsIn } from '../../../ir/formulas.js';
import { sameExpr } from '../../../ir/equal.js';

type Thread = (body: Block, localIndex: Expr, localId: readonly Expr[]) => Block;

export class Workgroup {
  readonly size: Expr;
  /** The threads in a subgroup. The checker may leave subgroups partly filled. */
  readonly lanes: Expr;
  /** Not zero for the threads that wait, if any ever does. */
  readonly waiting?: Variable;
  private readonly sides: Sides;
  /** Each saved variable's array, with an element for each thread. */
  private readonly saved = new Map<Variable, Variable>();
  /** The saved variables that a phase copies in and out. The others must be in memory anyway. */
  private readonly copied: ReadonlySet<Variable>;

  constructor(
    private readonly kernel: Kernel,
    private readonly cut: Cut,
    private readonly checked: boolean,
  ) {
    this.sides = kernel.wholeWorkgroups ? kernel.workgroupSize! : [1, 1, 1];
    this.size = threadsIn(this.sides);
    this.lanes = { kind: 'input', type: I32, name: checked ? 'subgroupThreads' : 'subgroupSize' };
    for (const each of cut.saved)
      this.saved.set(each, {
        ...each,
        name: `${each.name}_saved`,
        type: arrayOfSize(each.type, formulaOf(this.size), each),
        space: 'static',
      });
    this.waiting = cut.waiting && this.saved.get(cut.waiting);
    const isInMemory = memoryTest(cut.saved.length > 0 ? [...cut.phases.values()].map(({ body }) => body) : []);
    this.copied = new Set(cut.saved.filter((variable) => !isInMemory(variable)));
  }

  savedFor(variable: Variable, thread: Expr): Place {
    return elementAt(this.saved.get(variable)!, thread);
  }

  /** Tells the checker which thread runs now. */
  enter(thread: Expr, span: Span): Block {
    return this.checked ? [callHost('enterThread', [thread], span)] : [];
  }

  run(workgroupId: readonly Expr[], start: Emitter): Block {
    const { kernel, cut, waiting } = this;
    const first = workgroupId.map((part, k) => start.temporary(`first_${'xyz'[k]}`, times(part, this.sides[k])));
    for (const array of kernel.shared.concat(waiting ?? [])) start.emit(assign(array, zero(array.type), kernel.span));
    const common = withInputs({ workgroupId });
    return lowerStatements(untilReturn(cut.schedule, kernel.span, 'workgroup'), (original, out) => {
      const phase = original.kind === 'block' && cut.phases.get(original.label);
      if (phase) {
        return this.forEachThread(phase, out, (body, localIndex, localId) => {
          const globalId = localId.map((part, k) => plus(first[k], part));
          const subgroupInvocationId = [
            this.checked ? binary('%', localIndex, this.lanes) : binary('&', localIndex, plus(this.lanes, -1)),
          ];
          const inputs = { workgroupId, globalId, localId, localIndex: [localIndex], subgroupInvocationId };
          return withInputs(inputs).block(this.withSavedValues({ ...phase, body }, localIndex));
        });
      }
      const each = mapExpressions(original, (expr) => common.expr(expr));
      if (each.kind === 'barrier') return this.checked ? callHost(`${each.memory}Barrier`, [], each.span, waiting) : [];
      return each.kind === 'subgroup'
        ? subgroupAsLoops(each, this)
        : each.kind === 'loop'
          ? this.scheduleLoop(each)
          : each;
    });
  }

  private scheduleLoop(loop: StatementOf<'loop'>): Statement {
    const out = new Emitter(loop.span);
    const isPolled = this.cut.polled.has(loop.label);
    const active = isPolled ? askHost(out, 'active', callHost('firstZero', [], out.span, this.waiting)) : int(0);
    if (isPolled) out.emit(breakUnless(binary('>=', active, int(0)), loop));
    if (this.checked) out.emit(...this.enter(active, out.span), callHost('step', [], out.span));
    return { ...loop, body: [...out.statements, ...loop.body] };
  }

  private forEachThread(phase: Phase, out: Emitter, thread: Thread): Block {
    const { sides, size } = this;
    const { span, body } = phase;
    const idOf = (index: Expr): Expr[] =>
      [1, sides[0], times(sides[0], sides[1])].map((stride, k) =>
        sides[k] === 1
          ? int(0)
          : sameExpr(int(sides[k]), size)
            ? index
            : binary('%', binary('/', index, int(stride)), int(sides[k])),
      );
    const entered = (index: Expr): Block => [...this.enter(index, span), ...thread(body, index, idOf(index))];
    if (isLiteral(size, 1)) return entered(int(0));
    if (this.checked) {
      out.emit(callHost('orderThreads', [], span));
      return countedLoop(size, span, (k, inner) =>
        entered(askHost(inner, 'localIndex', callHost('threadAt', [k], span))),
      );
    }
    if (sides[1] === 1 && sides[2] === 1) {
      const { start, end, body: rest } = activeThreads(this.kernel, phase, size);
      return countedLoop(out.temporary('end', end), span, (k) => thread(rest, k, idOf(k)), {
        name: 'localIndex',
        start,
      });
    }
    return forEachId('localId', sidesVector(sides), span, ([x, y, z], inner) =>
      thread(body, inner.temporary('localIndex', plus(x, times(plus(y, times(z, sides[1])), sides[0]))), [x, y, z]),
    );
  }

  private withSavedValues({ body, restores, saves, span }: Phase, thread: Expr): Block {
    const isCopied = (variable: Variable): boolean => this.copied.has(variable);
    const declarations = [...variablesSet(body, new Set(restores))].filter(isCopied).map((variable): Statement => {
      const value = restores.includes(variable) ? load(this.savedFor(variable, thread)) : zero(variable.type);
      return { kind: 'var', variable, value, span };
    });
    const moved = (place: Place): Place =>
      this.saved.has(place.root) && !isCopied(place.root)
        ? follow(this.savedFor(place.root, thread), place.path)
        : place;
    const stores = saves.filter(isCopied).map((each) => storeTo(this.savedFor(each, thread), read(each), span));
    const inPlace = this.copied.size < this.saved.size ? mapPlaces(body, moved) : body;
    return [...declarations, ...untilReturn(inPlace, span, 'phase'), ...stores];
  }
}
