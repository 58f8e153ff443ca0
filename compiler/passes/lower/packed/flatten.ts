// However its ids and loops count them, a map's elements follow each other in memory. So it can run as one long row with
// a thread for each element, whose words no edge cuts. Ids and counters become the digits of that thread's number.
import { accessesOf } from '../../../analysis/access.js';
import { AffineAnalysis } from '../../../analysis/affine.js';
import { isIntegerScalar } from '../../../analysis/facts.js';
import { degreeOf, difference, Polynomials, quotient, type Polynomial } from '../../../analysis/polynomials.js';
import { int, isLiteral, plus, times } from '../../../ir/arithmetic.js';
import { allOf, along, AXES, binary, builtin, construct, convert, read } from '../../../ir/build.js';
import { Cloner } from '../../../ir/clone.js';
import type { Block, Expr, Kernel, Statement, StatementOf, Variable } from '../../../ir/nodes.js';
import { rewriteExpressions } from '../../../ir/rewrite.js';
import { declare, when } from '../../../ir/statements.js';
import { I32, scalarOf, VEC3I } from '../../../ir/types.js';
import {
  assignedIn,
  collect,
  declaredIn,
  indicesOf,
  isLoop,
  jumpsOutOf,
  someExpr,
  someStatement,
  walkExpressions,
} from '../../../ir/walk.js';
import { uint } from '../../../memory/bit-fields.js';
import { structuredBody } from '../../optimise/coarsen.js';
import { removeDeadCode } from '../../optimise/dead-code.js';
import { foldExpr } from '../../optimise/fold-expr.js';
import { countingOf, hasLongLoop } from '../../optimise/loops.js';
import { withoutOpeningGuards, type Limits } from '../../optimise/opening-guards.js';
import type { Inequality } from '../../optimise/specialise.js';
import { extreme } from '../../optimise/tile-ids.js';
import { replaceInputs } from '../launch.js';
import { equal } from './digits.js';
import { storesInLoop } from './neighbours.js';
import { ownBlocks } from './own-blocks.js';

/** Threads and counters stay below this, so that none wraps. */
const LARGEST = 2 ** 30;

export interface Flat {
  /** Its launch is one row of `count` threads, while `threadCount` and `numWorkgroups` are still the source's. */
  readonly kernel: Kernel;
  readonly count: Expr;
  /** What the host must confirm. */
  readonly premises: readonly Inequality[];
  /** Whether the source's threads stored in a loop. */
  readonly hadLoops: boolean;
}

/** An id or a loop's iteration. It runs from 0 to below the least of its counts, of which the source spells the `bounds`. */
interface Coordinate {
  readonly variable: Variable;
  readonly counts: readonly Expr[];
  readonly bounds: readonly Expr[];
}

const countOf = ({ counts }: Coordinate): Expr => extreme('min', counts);
const noLimits = (axes: readonly number[]): Map<number, Limits> =>
  new Map(axes.map((axis) => [axis, { starts: [], ends: [] }]));

/** Undefined unless each thread of the result has its own elements of every output. `lead` is one of those. */
export function flatten(source: Kernel, lead: Variable): Flat | undefined {
  const isPlain = ({ kind }: Statement): boolean =>
    !['atomic', 'barrier', 'uniformLoad', 'subgroup', 'imageStore'].includes(kind);
  if (source.shared.length > 0 || someStatement(source.body, (each) => !isPlain(each))) return undefined;
  const outputs = [...accessesOf(source.body)].flatMap(([each, access]) =>
    each.space === 'buffer' && access !== 'read' ? each : [],
  );
  const flat = new Flattener(source, outputs).run(lead);
  if (!flat || hasLongLoop(flat.kernel.body)) return undefined;
  const own = ownBlocks(flat.kernel.body, new AffineAnalysis(flat.kernel)).map(({ buffer }) => buffer);
  return outputs.every((output) => own.includes(output)) ? flat : undefined;
}

class Flattener {
  private coordinates: Coordinate[] = [];
  /** They give the coordinates that have been merged, from those that are left. */
  private readonly digits: Statement[] = [];
  private readonly premises: Inequality[] = [];
  private body: Block = [];

  constructor(
    private readonly source: Kernel,
    private readonly outputs: readonly Variable[],
  ) {}

  run(lead: Variable): Flat | undefined {
    if (!this.replaceIds()) return undefined;
    const hadLoops = storesInLoop(this.body, this.outputs);
    while (storesInLoop(this.body, this.outputs)) {
      const body = this.withoutLoop(this.body);
      if (!body) return undefined;
      this.body = body;
    }

    const algebra = this.algebra();
    const [store] = collect(this.body, (each) => each.kind === 'store' && each.place.root === lead && each);
    const strides = store && algebra.splitBy(algebra.of(indicesOf(store.place)[0]), this.unknowns());
    const order = strides && this.inOrder(strides);
    const thread = order?.length && this.merge(algebra, order);
    if (!thread) return undefined;
    // Along any other, threads would store to the same elements.
    for (const each of this.coordinates.filter((other) => other !== thread)) {
      this.premises.push(...equal(countOf(each), int(1)));
      this.digits.unshift(declare(each.variable, int(0)));
    }

    const body = [declare(thread.variable, along('globalId', 0)), ...this.rejoined(thread.variable)];
    const kernel = removeDeadCode({ ...this.source, wholeWorkgroups: false, workgroupSize: undefined, body });
    // A tile of threads reads such a buffer better than a row does.
    if (!hadLoops && order.length > 1 && this.indexesByDigits(kernel.body, thread.variable)) return undefined;
    const limits = noLimits([0]);
    withoutOpeningGuards(kernel, limits);
    const count = extreme('min', [countOf(thread), ...limits.get(0)!.ends]);
    const premises = [...this.premises, [int(1), count], [countOf(thread), int(LARGEST)]] as const;
    const fails = ([a, b]: Inequality): boolean => a.kind === 'literal' && b.kind === 'literal' && a.value > b.value;
    return premises.some(fails) ? undefined : { kernel, count, premises, hadLoops };
  }

  private algebra(): Polynomials {
    return new Polynomials([...this.digits, ...this.body]);
  }

  private unknowns(): Expr[] {
    return this.coordinates.map(({ variable }) => read(variable));
  }

  private variable(name: string): Variable {
    return { name, type: I32, space: 'value', span: this.source.span };
  }

  private add(name: string, counts: readonly Expr[], bounds: readonly Expr[] = []): Coordinate {
    const coordinate = { variable: this.variable(name), counts, bounds };
    this.coordinates.push(coordinate);
    this.premises.push([int(1), countOf(coordinate)]);
    return coordinate;
  }

  private replaceIds(): boolean {
    const { source } = this;
    const limits = noLimits(source.wholeWorkgroups ? [] : AXES);
    const body = withoutOpeningGuards({ ...source, body: structuredBody(source) }, limits);
    if ([...limits.values()].some(({ starts }) => starts.length > 0)) return false;
    const id = (name: string, count: Expr, ends: readonly Expr[] = []): Expr =>
      isLiteral(count, 1) ? int(0) : read(this.add(name, [count, ...ends], ends).variable);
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
    this.body = replaceInputs(body, meanings);
    let isDone = true;
    walkExpressions(this.body, (each) => {
      isDone &&= each.kind !== 'input' || ['threadCount', 'numWorkgroups'].includes(each.name);
    });
    return isDone;
  }

  /** Makes a coordinate of the outer loop that holds all the stores. What comes before it is repeated for each iteration. */
  private withoutLoop(block: Block): Block | undefined {
    const [before, last] = [block.slice(0, -1), block.at(-1)!];
    if (someStatement(before, isLoop) || this.outputs.some((each) => accessesOf(before).has(each))) return undefined;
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
    if (counting?.counter !== start.variable || jumpsOutOf(counting.body).length > 0) return undefined;
    const { counter, compared, isInclusive, body } = counting;
    const inner = declaredIn(body);
    if ([...assignedIn(body)].some((each) => each.space === 'local' && !inner.has(each))) return undefined;

    // The ids that the start has, and the bound lacks, share out the loop. The bound is the least of some.
    const [algebra, unknowns] = [this.algebra(), this.unknowns()];
    const first = algebra.of(start.value);
    const bounds = leastOf(counting.bound, algebra);
    const [best] = bounds
      .flatMap((bound) => {
        const [end, gap] = [algebra.of(bound), difference(first, algebra.of(bound))];
        const [ends, gaps] = [end, gap].map((each) => algebra.splitBy(each, unknowns));
        return ends && gaps ? { bound, ends, gaps, ids: this.inOrder(gaps) } : [];
      })
      .sort((a, b) => a.ids.length - b.ids.length);
    const [step] = algebra.splitBy(algebra.of(counting.step), []) ?? [];
    if (!best || !step) return undefined;
    const spelled = (part: Polynomial): Expr => algebra.spell(part);
    const length = plus(times(spelled(best.gaps.at(-1)!), -1), Number(isInclusive));
    const lowest = plus(spelled(best.ends.at(-1)!), spelled(best.gaps.at(-1)!));
    const highest = this.coordinates.reduce(
      (sum, each, k) => plus(sum, times(spelled(best.ends[k]), plus(countOf(each), -1))),
      plus(spelled(best.ends.at(-1)!), spelled(step)),
    );
    const unit = best.ids.at(0)?.[1] ?? step;
    this.premises.push(
      ...[lowest, ...best.ends.slice(0, -1).map(spelled)].map((each): Inequality => [int(0), each]),
      [int(1), spelled(unit)],
      [highest, int(LARGEST)],
    );

    const exact = quotient(algebra.of(length), unit);
    const count = exact
      ? spelled(exact)
      : foldExpr(builtin('intDivide', I32, plus(length, plus(spelled(unit), -1)), spelled(unit)));
    if (!exact) this.premises.push([int(1), length]);
    const round = this.add('iteration', [count], [count]);
    if (!this.merge(algebra, [...best.ids, [round, step]], count)) return undefined;

    const value: Variable = { ...counter, space: 'value' };
    const renamer = new Cloner(undefined, new Map([[counter, value]]));
    const tests = bounds
      .filter((bound) => bound !== best.bound)
      .map((bound) => binary(isInclusive ? '<=' : '<', renamer.expr(compared), bound));
    const now = plus(convert(start.value, 'i32'), times(read(round.variable), spelled(step)));
    const rest = renamer.block(body);
    return [
      declare(value, convert(now, scalarOf(counter.type))),
      ...(tests.length > 0 ? [when(allOf(tests), rest, loop.span)] : rest),
    ];
  }

  /** The coordinates whose strides are not zero, from the least on. */
  private inOrder(strides: readonly Polynomial[]): [Coordinate, Polynomial][] {
    const sizeOf = (stride: Polynomial): number => Math.max(...[...stride.values()].map(Math.abs));
    return this.coordinates
      .map((each, k): [Coordinate, Polynomial] => [each, strides[k]])
      .filter(([, stride]) => stride.size > 0)
      .sort(([, a], [, b]) => degreeOf(a) - degreeOf(b) || sizeOf(a) - sizeOf(b));
  }

  /** Makes one coordinate of several, if each may well end where the next one's stride does. They become its digits. */
  private merge(
    algebra: Polynomials,
    order: readonly [Coordinate, Polynomial][],
    total?: Expr,
  ): Coordinate | undefined {
    const radices: Expr[] = [];
    for (const [k, [{ counts, bounds }, stride]] of order.slice(0, -1).entries()) {
      const radix = quotient(order[k + 1][1], stride);
      if (!radix || [...radix.values()].every((factor) => factor < 0)) return undefined;
      // A bound that is spelled differently is likely to differ, and the run would then get no specialised shader.
      if (bounds.length > 0 && !counts.some((count) => difference(algebra.of(count), radix).size === 0))
        return undefined;
      radices.push(algebra.spell(radix));
      this.premises.push(...equal(extreme('min', counts), radices[k]));
    }
    const [last] = order.at(-1)!;
    this.coordinates = this.coordinates.filter((each) => !order.some(([other]) => other === each));
    const count = total ?? radices.reduce(times, countOf(last));
    const merged = this.add('thread', [count], [count]);

    const divided = (operator: '/' | '%', k: number): Expr =>
      convert(binary(operator, uint(read(merged.variable)), uint(radices.slice(0, k).reduce(times))), 'i32');
    const digit = (k: number): Expr => {
      if (k === 0) return radices.length > 0 ? divided('%', 1) : read(merged.variable);
      return k < radices.length
        ? binary('-', divided('/', k), times(divided('/', k + 1), radices[k]))
        : divided('/', k);
    };
    this.digits.unshift(...order.map(([{ variable }], k) => declare(variable, digit(k))));
    return merged;
  }

  /** The code, with the thread's number wherever digits add up to it again. */
  private rejoined(thread: Variable): Block {
    const algebra = this.algebra();
    return rewriteExpressions([...this.digits, ...this.body], (expr) => {
      if (expr.kind === 'binary' && ['<', '>='].includes(expr.operator) && isIntegerScalar(expr.left.type)) {
        // A test of the row is one of the thread's number, which may then serve as a limit.
        const [rows, pitch] = [algebra.of(expr.right), algebra.divisorOf(expr.left, read(thread))].map(
          (each) => each && algebra.splitBy(each, [])?.map((known) => algebra.spell(known))[0],
        );
        if (!rows || !pitch) return expr;
        this.premises.push([int(0), rows], [int(0), times(rows, pitch)], [int(1), pitch]);
        return binary(expr.operator, read(thread), times(rows, pitch));
      }
      if (!isIntegerScalar(expr.type) || (expr.kind !== 'binary' && !algebra.definitionOf(expr))) return expr;
      const [step, base] = algebra.splitBy(algebra.of(expr), [read(thread)]) ?? [];
      if (!step?.size) return expr;
      return convert(plus(times(read(thread), algebra.spell(step)), algebra.spell(base)), scalarOf(expr.type));
    });
  }

  private indexesByDigits(body: Block, thread: Variable): boolean {
    const derived = new Set(declaredIn(this.digits));
    derived.delete(thread);
    const isDerived = (expr: Expr): boolean =>
      someExpr(expr, (each) => each.kind === 'load' && derived.has(each.place.root));
    let found = false;
    walkExpressions(body, (expr, statement) => {
      const into = 'variable' in statement ? statement.variable : statement.kind === 'store' && statement.place.root;
      if (expr.kind === 'load' && derived.has(expr.place.root) && into && into.space !== 'buffer') derived.add(into);
      found ||=
        (expr.kind === 'imageLoad' || (expr.kind === 'load' && expr.place.root.space === 'buffer')) && isDerived(expr);
    });
    return found;
  }
}

/** The values that this one is the least of. */
function leastOf(value: Expr, algebra: Polynomials): Expr[] {
  const inner = algebra.definitionOf(value) ?? value;
  if (someExpr(inner, (each) => each.kind === 'load' && each.place.root.space === 'local')) return [value];
  if (inner.kind === 'builtin' && inner.name === 'min') return inner.args.flatMap((arg) => leastOf(arg, algebra));
  return algebra.definitionOf(inner) ? leastOf(inner, algebra) : [value];
}
