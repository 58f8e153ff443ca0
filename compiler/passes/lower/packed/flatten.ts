// However its ids and loops count them, a map's elements follow each other in memory. So it can run as one long row with
// a thread for each element, whose words no edge cuts. Ids and counters become the digits of that thread's number.
import { accessesOf } from '../../../analysis/access.js';
import { AffineAnalysis } from '../../../analysis/affine.js';
import { isIntegerScalar } from '../../../analysis/facts.js';
import { difference, Polynomials, quotient, type Polynomial } from '../../../analysis/polynomials.js';
import { int, isLiteral, plus, times } from '../../../ir/arithmetic.js';
import { allOf, along, AXES, binary, construct, convert, read, unary } from '../../../ir/build.js';
import { Cloner } from '../../../ir/clone.js';
import type { Block, Expr, Kernel, Statement, StatementOf, Variable } from '../../../ir/nodes.js';
import { rewriteExpressions } from '../../../ir/rewrite.js';
import { declare, when } from '../../../ir/statements.js';
import { scalarOf, VEC3I } from '../../../ir/types.js';
import {
  assignedIn,
  declaredIn,
  isLoop,
  jumpsOutOf,
  someExpr,
  someStatement,
  walkExpressions,
} from '../../../ir/walk.js';
import { structuredBody } from '../../optimise/coarsen.js';
import { removeDeadCode } from '../../optimise/dead-code.js';
import { workOf } from '../../optimise/cost/work.js';
import { foldExpr } from '../../optimise/fold-expr.js';
import { countingOf, hasLongLoop } from '../../optimise/loops.js';
import { withoutOpeningGuards, type Limits } from '../../optimise/opening-guards.js';
import type { Inequality } from '../../optimise/specialise.js';
import { extreme } from '../../optimise/tile-ids.js';
import { replaceInputs } from '../launch.js';
import { cannotWrap, Coordinates, countOf } from './coordinates.js';
import { over } from './digits.js';
import { storesInLoop } from './neighbours.js';
import { ownBlocks } from './own-blocks.js';
import { readsAcrossRows } from './rows.js';

export interface Flat {
  /** Its launch is one row of `count` threads, while `threadCount` and `numWorkgroups` are still the source's. */
  readonly kernel: Kernel;
  readonly count: Expr;
  /** What the host must confirm. */
  readonly premises: readonly Inequality[];
  /** Whether the source's threads stored in a loop. */
  readonly hadLoops: boolean;
}

/** The most work ahead of a loop that each of its iterations may do again. */
const MOST_REPEATED = 100;

const noLimits = (axes: readonly number[]): Map<number, Limits> =>
  new Map(axes.map((axis) => [axis, { starts: [], ends: [] }]));

/**
 * Undefined unless each thread of the result has its own elements of every output. `lead` is one of those.
 * `isBusy`: its threads have no time to spare for a test of padding that the source does not spell.
 */
export function flatten(source: Kernel, lead: Variable, isBusy: boolean): Flat | undefined {
  const isPlain = ({ kind }: Statement): boolean =>
    !['atomic', 'barrier', 'uniformLoad', 'subgroup', 'imageStore'].includes(kind);
  if (source.shared.length > 0 || someStatement(source.body, (each) => !isPlain(each))) return undefined;
  const outputs = [...accessesOf(source.body)].flatMap(([each, access]) =>
    each.space === 'buffer' && access !== 'read' ? each : [],
  );
  const flat = new Flattener(source, outputs).run(lead, isBusy);
  if (!flat || hasLongLoop(flat.kernel.body)) return undefined;
  const own = ownBlocks(flat.kernel.body, new AffineAnalysis(flat.kernel)).map(({ buffer }) => buffer);
  return outputs.every((output) => own.includes(output)) ? flat : undefined;
}

class Flattener {
  private readonly coordinates: Coordinates;

  constructor(
    private readonly source: Kernel,
    private readonly outputs: readonly Variable[],
  ) {
    this.coordinates = new Coordinates(source.span);
  }

  run(lead: Variable, isBusy: boolean): Flat | undefined {
    if (!this.replaceIds()) return undefined;
    const hadLoops = storesInLoop(this.coordinates.body, this.outputs);
    while (storesInLoop(this.coordinates.body, this.outputs)) {
      const body = this.withoutLoop(this.coordinates.body);
      if (!body) return undefined;
      this.coordinates.body = body;
    }

    const merged = this.coordinates.mergeAlong(lead, isBusy);
    if (!merged) return undefined;
    const { thread, isPlane } = merged;
    const body = [declare(thread.variable, along('globalId', 0)), ...this.rejoined(thread.variable)];
    const kernel = removeDeadCode({ ...this.source, wholeWorkgroups: false, workgroupSize: undefined, body });
    // A tile of threads reads such a buffer better than a row does.
    if (!hadLoops && isPlane && readsAcrossRows(kernel)) return undefined;
    const limits = noLimits([0]);
    withoutOpeningGuards(kernel, limits);
    const count = extreme('min', [countOf(thread), ...limits.get(0)!.ends]);
    const premises = [...this.coordinates.premises, [int(1), count], cannotWrap(countOf(thread))] as const;
    const fails = ([a, b]: Inequality): boolean => a.kind === 'literal' && b.kind === 'literal' && a.value > b.value;
    return premises.some(fails) ? undefined : { kernel, count, premises, hadLoops };
  }

  private replaceIds(): boolean {
    const { source } = this;
    const limits = noLimits(source.wholeWorkgroups ? [] : AXES);
    const inner = withoutOpeningGuards({ ...source, body: structuredBody(source) }, limits);
    // Coordinates start at zero, so these stay. One may have compared as u32.
    const starts = [...limits].flatMap(([axis, each]) => each.starts.map((start) => [along('globalId', axis), start]));
    this.coordinates.premises.push(...starts.map(([, start]): Inequality => [int(0), start]));
    const tests = starts.map(([id, start]) => binary('>=', id, start));
    const body = tests.length > 0 ? [when(allOf(tests), inner, source.span)] : inner;
    const id = (name: string, count: Expr, ends: readonly Expr[] = []): Expr =>
      isLiteral(count, 1) ? int(0) : read(this.coordinates.add(name, [count, ...ends], ends).variable);
    const vector = (parts: Expr[]): Expr => construct(VEC3I, parts);
    const sides = source.workgroupSize?.map(int);
    const meanings: Parameters<typeof replaceInputs>[1] = sides ? { workgroupSize: vector(sides) } : {};
    if (source.wholeWorkgroups) {
      if (!sides) return false;
      const local = AXES.map((k) => id('local', sides[k]));
      const group = AXES.map((k) => id('workgroup', along('numWorkgroups', k)));
      meanings.localId = vector(local);
      meanings.localIndex = AXES.reduceRight((outer, k) => plus(times(outer, sides[k]), local[k]), int(0));
      meanings.workgroupId = vector(group);
      meanings.globalId = vector(AXES.map((k) => plus(times(group[k], sides[k]), local[k])));
    } else meanings.globalId = vector(AXES.map((k) => id('xyz'[k], along('threadCount', k), limits.get(k)!.ends)));
    this.coordinates.body = replaceInputs(body, meanings);
    let isDone = true;
    walkExpressions(this.coordinates.body, (each) => {
      isDone &&= each.kind !== 'input' || ['threadCount', 'numWorkgroups'].includes(each.name);
    });
    return isDone;
  }

  /** Makes a coordinate of the outer loop that holds all the stores. What comes before it is repeated for each iteration. */
  private withoutLoop(block: Block): Block | undefined {
    const [before, last] = [block.slice(0, -1), block.at(-1)!];
    if (someStatement(before, isLoop) || this.outputs.some((each) => accessesOf(before).has(each))) return undefined;
    if (workOf(before) > MOST_REPEATED) return undefined;
    if (last.kind === 'if' && last.otherwise.length === 0) {
      const then = this.withoutLoop(last.then);
      return then && [...before, { ...last, then }];
    }
    const start = before.pop();
    const iteration = last.kind === 'loop' && start?.kind === 'var' && this.oneIteration(start, last);
    return iteration ? [...before, ...iteration] : undefined;
  }

  private oneIteration(start: StatementOf<'var'>, loop: StatementOf<'loop'>): Block | undefined {
    const counting = countingOf(loop);
    if (counting?.counter !== start.variable) return undefined;
    const { counter, compared, isInclusive } = counting;
    const { body, goesOn } = withoutOpeningBreak(counting.body, loop);
    if (jumpsOutOf(body).length > 0) return undefined;
    const inner = declaredIn(body);
    if ([...assignedIn(body)].some((each) => each.space === 'local' && !inner.has(each))) return undefined;

    // The ids that the start has, and the bound lacks, share out the loop. The bound is the least of some.
    const [algebra, unknowns] = [this.coordinates.algebra(), this.coordinates.unknowns()];
    const first = algebra.of(start.value);
    const bounds = leastOf(counting.bound, algebra);
    const [best] = bounds
      .flatMap((bound) => {
        const [end, gap] = [algebra.of(bound), difference(first, algebra.of(bound))];
        const [ends, gaps] = [end, gap].map((each) => algebra.splitBy(each, unknowns));
        return ends && gaps ? { bound, ends, gaps, ids: this.coordinates.inOrder(gaps) } : [];
      })
      .sort((a, b) => a.ids.length - b.ids.length);
    const [step] = algebra.splitBy(algebra.of(counting.step), []) ?? [];
    if (!best || !step) return undefined;
    const spelled = (part: Polynomial): Expr => algebra.spell(part);
    const length = plus(times(spelled(best.gaps.at(-1)!), -1), Number(isInclusive));
    const lowest = plus(spelled(best.ends.at(-1)!), spelled(best.gaps.at(-1)!));
    const highest = this.coordinates.all.reduce(
      (sum, each, k) => plus(sum, times(spelled(best.ends[k]), plus(countOf(each), -1))),
      plus(spelled(best.ends.at(-1)!), spelled(step)),
    );
    const unit = best.ids.at(0)?.[1] ?? step;
    this.coordinates.premises.push(
      ...[lowest, ...best.ends.slice(0, -1).map(spelled)].map((each): Inequality => [int(0), each]),
      [int(1), spelled(unit)],
      cannotWrap(highest),
    );

    const exact = quotient(algebra.of(length), unit);
    const count = exact ? spelled(exact) : over(plus(length, plus(spelled(unit), -1)), spelled(unit));
    if (!exact) this.coordinates.premises.push([int(1), length]);
    const round = this.coordinates.add('iteration', [count], [count]);
    const value: Variable = { ...counter, space: 'value' };
    const renamer = new Cloner(undefined, new Map([[counter, value]]));
    const tests = bounds
      .filter((bound) => bound !== best.bound)
      .map((bound) => binary(isInclusive ? '<=' : '<', renamer.expr(compared), bound));
    const now = plus(convert(start.value, 'i32'), times(read(round.variable), spelled(step)));
    const rest = renamer.block(body);
    const opening = declare(value, convert(now, scalarOf(counter.type)));
    if (goesOn && (best.ids.length > 0 || !this.staysFalse(renamer.expr(goesOn), [opening, ...rest]))) return undefined;
    if (!this.coordinates.merge(algebra, [...best.ids, [round, step]], () => count)) return undefined;
    return [opening, ...(tests.length > 0 ? [when(allOf(tests), rest, loop.span)] : rest)];
  }

  /** Whether the host can confirm that a test which has failed once fails in all later iterations. `code` declares its variables. */
  private staysFalse(test: Expr, code: Block): boolean {
    const { coordinates } = this;
    if (test.kind !== 'binary' || !['<', '<='].includes(test.operator) || !isIntegerScalar(test.left.type))
      return false;
    const algebra = new Polynomials([...coordinates.code(), ...code]);
    const parts = algebra.splitBy(algebra.of(test.left), coordinates.unknowns())?.map((each) => algebra.spell(each));
    if (!parts || !algebra.splitBy(algebra.of(test.right), [])) return false;
    const highest = coordinates.all.reduce(
      (sum, each, k) => plus(sum, times(parts[k], plus(countOf(each), -1))),
      parts.at(-1)!,
    );
    coordinates.premises.push(...parts.map((part): Inequality => [int(0), part]), cannotWrap(highest));
    return true;
  }

  /** The code, with the thread's number wherever digits add up to it again. */
  private rejoined(thread: Variable): Block {
    const algebra = this.coordinates.algebra();
    return rewriteExpressions(this.coordinates.code(), (expr) => {
      if (expr.kind === 'binary' && ['<', '>='].includes(expr.operator) && isIntegerScalar(expr.left.type)) {
        // A test of the row is one of the thread's number, which may then serve as a limit.
        const [rows, pitch] = [algebra.of(expr.right), algebra.divisorOf(expr.left, read(thread))].map(
          (each) => each && algebra.splitBy(each, [])?.map((known) => algebra.spell(known))[0],
        );
        if (!rows || !pitch) return expr;
        this.coordinates.premises.push([int(0), rows], [int(0), times(rows, pitch)], [int(1), pitch]);
        return binary(expr.operator, read(thread), times(rows, pitch));
      }
      if (!isIntegerScalar(expr.type) || (expr.kind !== 'binary' && !algebra.definitionOf(expr))) return expr;
      const [step, base] = algebra.splitBy(algebra.of(expr), [read(thread)]) ?? [];
      if (!step?.size) return expr;
      return convert(plus(times(read(thread), algebra.spell(step)), algebra.spell(base)), scalarOf(expr.type));
    });
  }
}

/** Where an iteration begins with `if (…) break`, puts the rest of it under the opposite test, `goesOn`. */
function withoutOpeningBreak(body: Block, { label }: StatementOf<'loop'>): { body: Block; goesOn?: Expr } {
  const position = body.findIndex(({ kind }) => kind !== 'let');
  const guard = body[position];
  const [jump, other] = guard?.kind === 'if' && guard.otherwise.length === 0 ? guard.then : [];
  if (guard?.kind !== 'if' || jump?.kind !== 'break' || jump.label !== label || other) return { body };
  const goesOn = foldExpr(unary('!', guard.condition));
  return { body: [...body.slice(0, position), when(goesOn, body.slice(position + 1), guard.span)], goesOn };
}

/** The values that this one is the least of. */
function leastOf(value: Expr, algebra: Polynomials): Expr[] {
  const inner = algebra.definitionOf(value) ?? value;
  if (someExpr(inner, (each) => each.kind === 'load' && each.place.root.space === 'local')) return [value];
  if (inner.kind === 'builtin' && inner.name === 'min') return inner.args.flatMap((arg) => leastOf(arg, algebra));
  return algebra.definitionOf(inner) ? leastOf(inner, algebra) : [value];
}
