// Follows the ranges of integers through a kernel, and drops the work that they make needless.
import { carriedIndices } from '../../analysis/carried-indices.js';
import { Facts, isIntegerScalar } from '../../analysis/facts.js';
import { allValuesOf, I32_MAX, isWithin, union, type Interval } from '../../analysis/intervals.js';
import type { LaunchRanges } from '../../analysis/launch-ranges.js';
import type { Range } from '../../analysis/range-arithmetic.js';
import { Values, type Value } from '../../analysis/values.js';
import {
  binary,
  builtin,
  convert,
  hasLevel,
  isComparison,
  limitOf,
  literal,
  load,
  sizeOfImage,
} from '../../ir/build.js';
import { sameExpr } from '../../ir/equal.js';
import type { Block, Expr, ExprOf, Kernel, Place, Statement, StatementOf, Variable } from '../../ir/nodes.js';
import { mapExpressions, mapOperands, rewriteBodies } from '../../ir/rewrite.js';
import { BOOL, I32, memberCount, sameType, scalarOf, U32 } from '../../ir/types.js';
import { assignedIn, declaredIn, fallsThrough, jumpsOutOf, stepsOf } from '../../ir/walk.js';
import { foldExpr } from './fold-expr.js';
import { countingOf } from './loops.js';
import { factsAtStart } from '../../analysis/constants.js';

/**
 * Marks the indices that are proven `inRange`, uses the plain instructions for divisions of numbers that are not
 * negative, and settles comparisons. The results hold only under the conditions around them, so no later pass may move
 * an expression out of a branch.
 */
export function useRanges(kernel: Kernel): Kernel {
  return rewriteBodies(kernel, (body) => {
    const values = new Values();
    return new RangeWalker(values, factsAtStart(kernel, values)).block(body);
  });
}

/** Of a u32 with an i32 that is converted to one. */
export const isMixedComparison = (expr: Expr): boolean =>
  expr.kind === 'binary' &&
  isComparison(expr.operator) &&
  sameType(expr.left.type, U32) &&
  [expr.left, expr.right].some((side) => side.kind === 'convert' && sameType(side.operand.type, I32));

interface Seen {
  readonly expr: Expr;
  readonly value: Value;
}

const PLAIN_DIVISIONS = new Map<string, '/' | '%'>([
  ['intDivide', '/'],
  ['floorDivide', '/'],
  ['intRemainder', '%'],
]);

export const CARRIED = new Map<string, '+' | '-' | '*'>([
  ['carryOfSum', '+'],
  ['carryOfDifference', '-'],
  ['carryOfProduct', '*'],
]);

export class RangeWalker {
  /** With `launch`, it also uses what holds only for some launches, and notes there what it asks of them. */
  constructor(
    private readonly values: Values,
    private readonly facts: Facts,
    private readonly launch?: LaunchRanges,
  ) {}

  block(block: Block): Block {
    return block.map((statement) => this.statement(statement));
  }

  private statement(statement: Statement): Statement {
    switch (statement.kind) {
      case 'let':
      case 'var': {
        const { expr, value } = this.expr(statement.value);
        this.bind(statement.variable, value);
        return { ...statement, value: expr };
      }
      case 'store': {
        const [place, { expr, value }] = [this.place(statement.place), this.expr(statement.value)];
        const { root, path } = place;
        if (root.space === 'local') this.bind(root, path.length === 0 ? value : this.values.unknown(root.type));
        return { ...statement, place, value: expr };
      }
      case 'if':
        return this.branch(statement);
      case 'loop':
        return this.whileLoop(statement) ?? this.loop(statement);
      case 'block': {
        const body = this.facts.apart(() => this.block(statement.body));
        this.forget(statement.body);
        return { ...statement, body };
      }
      case 'atomic':
        return {
          ...statement,
          place: this.place(statement.place),
          args: statement.args.map((arg) => this.expr(arg).expr),
        };
      case 'imageStore': {
        const [at, texel] = [this.expr(statement.at), this.expr(statement.texel).expr];
        const isProven = statement.inRange || this.isInImage(statement, at.value);
        return { ...statement, at: at.expr, texel, ...(isProven && { inRange: true }) };
      }
      case 'uniformLoad':
        return { ...statement, place: this.place(statement.place) };
      default:
        return mapExpressions(statement, (expr) => this.expr(expr).expr);
    }
  }

  private bind(variable: Variable, value: Value, interval = this.facts.intervalOf(value)): void {
    this.facts.record(this.values.bindings, variable, value);
    this.facts.narrow(value, interval);
  }

  /** Gives up what is known of the locals that the block assigns. */
  private forget(block: Block): void {
    for (const variable of assignedIn(block)) {
      if (variable.space === 'local') this.bind(variable, this.values.unknown(variable.type));
    }
  }

  private intervalOf(variable: Variable): Interval {
    const value = this.values.bindings.get(variable);
    return value ? this.facts.intervalOf(value) : allValuesOf(variable.type);
  }

  private launchRangeOf(variable: Variable): Range | undefined {
    const value = this.values.bindings.get(variable);
    return value && isIntegerScalar(variable.type) ? this.launch?.rangeOf(value) : undefined;
  }

  private branch(statement: StatementOf<'if'>): Statement {
    const { expr: condition, value } = this.expr(statement.condition);
    const side = (holds: boolean): Block => {
      this.facts.assume(value, holds);
      return this.block(holds ? statement.then : statement.otherwise);
    };
    if (!fallsThrough(statement.then) || (condition.kind === 'literal' && !condition.value)) {
      return { ...statement, condition, then: this.facts.apart(() => side(true)), otherwise: side(false) };
    }
    if (!fallsThrough(statement.otherwise) || condition.kind === 'literal') {
      return { ...statement, condition, otherwise: this.facts.apart(() => side(false)), then: side(true) };
    }
    const assigned = [...assignedIn([statement])].filter(({ space }) => space === 'local');
    const [then, otherwise] = [true, false].map((holds) =>
      this.facts.apart(() => ({
        block: side(holds),
        ends: assigned.map((variable) => this.intervalOf(variable)),
        ranges: assigned.map((variable) => this.launchRangeOf(variable)),
      })),
    );
    assigned.forEach((variable, k) => {
      const merged = this.values.unknown(variable.type);
      this.bind(variable, merged, union(then.ends[k], otherwise.ends[k]));
      const [a, b] = [then.ranges[k], otherwise.ranges[k]];
      if (a && b) this.launch?.bind(merged, this.launch.union(a, b));
    });
    return { ...statement, condition, then: then.block, otherwise: otherwise.block };
  }

  /** One whose body ends in a step, as `j--`, is followed like a `for` loop. */
  private whileLoop(loop: StatementOf<'loop'>): Statement | undefined {
    const step = loop.body.at(-1);
    if (step?.kind !== 'store' || step.place.root.space !== 'local' || loop.continuing.length > 0) return undefined;
    const { value, place } = step;
    const isStep = value.kind === 'binary' && value.right.kind === 'literal' && sameExpr(value.left, load(place));
    if (!isStep || !isIntegerScalar(place.root.type) || declaredIn(loop.body).has(place.root)) return undefined;
    if (jumpsOutOf(loop.body).some(({ kind }) => kind === 'continue')) return undefined;
    const done = this.loop({ ...loop, body: loop.body.slice(0, -1), continuing: [step] });
    return { ...done, body: [...done.body, ...done.continuing], continuing: [] };
  }

  private loop(loop: StatementOf<'loop'>): StatementOf<'loop'> {
    const result = this.facts.apart((): StatementOf<'loop'> => {
      const inBody = assignedIn(loop.body);
      const counters = [...assignedIn(loop.continuing)]
        .filter((variable) => variable.space === 'local' && isIntegerScalar(variable.type) && !inBody.has(variable))
        .map((variable) => ({ variable, start: this.intervalOf(variable), first: this.values.bindings.get(variable) }));
      const atStart = new Map(
        this.launch && [...assignedIn([loop])].map((variable) => [variable, this.launchRangeOf(variable)]),
      );
      this.forget([loop]);
      for (const { variable, start, first } of counters) {
        this.boundCounter(variable, start, loop);
        if (first && this.onlyFalls(variable, loop))
          this.facts.assumeGap(this.values.bindings.get(variable)!, first, 0);
      }

      if (this.launch) this.followCarried(this.launch, loop, atStart);
      const condition = this.enterIteration(loop);
      if (this.launch) this.followCounter(this.launch, { ...loop, condition }, atStart);
      const body = this.facts.apart(() => this.block(loop.body));
      this.forget(loop.body);
      const continuing = this.block(loop.continuing);
      return { ...loop, condition, body, continuing, breakIf: loop.breakIf && this.expr(loop.breakIf).expr };
    });
    this.forget([loop]);
    return result;
  }

  private enterIteration({ condition }: StatementOf<'loop'>): Expr | undefined {
    const seen = condition && this.expr(condition);
    if (seen) this.facts.assume(seen.value, true);
    return seen?.expr;
  }

  private followCounter(
    launch: LaunchRanges,
    loop: StatementOf<'loop'>,
    atStart: ReadonlyMap<Variable, Range | undefined>,
  ): void {
    const counting = countingOf(loop);
    const first = counting && atStart.get(counting.counter);
    if (!first) return;
    const { counter, step, bound, isInclusive } = counting;
    const ranges = [step, bound].map((expr) => launch.rangeOf(this.values.of(expr)));
    launch.bindCounter(this.values.bindings.get(counter)!, [first, ...ranges], bound.type, isInclusive ? 0 : 1);
  }

  /** Guesses a range for each such variable, which holds if it holds the start and no iteration leaves it. */
  private followCarried(
    launch: LaunchRanges,
    loop: StatementOf<'loop'>,
    atStart: ReadonlyMap<Variable, Range | undefined>,
  ): void {
    const carried = carriedIndices(loop).filter((each) => atStart.get(each) && each !== countingOf(loop)?.counter);
    if (carried.length === 0) return;
    const bindAll = (ranges: readonly Range[]): void =>
      carried.forEach((variable, k) => {
        const value = this.values.unknown(variable.type);
        this.bind(variable, value);
        launch.bind(value, ranges[k]);
      });
    const afterIteration = (ranges: readonly Range[]): Range[] =>
      this.facts.apart(() =>
        launch.tentatively(() => {
          bindAll(ranges.map((range) => ({ ...range, requires: [] })));
          this.followCounter(launch, { ...loop, condition: this.enterIteration(loop) }, atStart);
          this.block(loop.body);
          return carried.map((variable) => this.launchRangeOf(variable)!);
        }),
      );
    const starts = carried.map((variable) => atStart.get(variable)!);
    const hull = starts.reduce((a, b) => launch.union(a, b));
    const guesses = afterIteration(starts.map(() => hull)).map((end) => launch.union(hull, end));
    const requires = launch.containing(guesses, [starts, afterIteration(guesses)]);
    if (requires) bindAll(guesses.map((guess) => ({ ...guess, requires })));
  }

  /** Finds an interval that holds the counter at the start, and that no iteration takes it out of. */
  private boundCounter(counter: Variable, start: Interval, loop: StatementOf<'loop'>): void {
    const [least, most] = allValuesOf(counter.type);
    const guesses: Interval[] = [union(start, [0, 0]), [start[0], most], [least, start[1]], union(start, [0, most])];
    const value = this.values.bindings.get(counter)!;
    for (const guess of guesses) {
      const isKept = this.facts.apart(() => {
        this.facts.narrow(value, guess);
        this.enterIteration(loop);
        this.forget(loop.body);
        this.block(loop.continuing);
        return isWithin(this.intervalOf(counter), guess);
      });
      if (isKept) this.facts.narrow(value, guess);
    }
  }

  private onlyFalls(counter: Variable, loop: StatementOf<'loop'>): boolean {
    const before = this.values.bindings.get(counter)!;
    return this.facts.apart(() => {
      this.enterIteration(loop);
      this.forget(loop.body);
      this.block(loop.continuing);
      return this.facts.hasGap(this.values.bindings.get(counter)!, before, 0);
    });
  }

  private place(place: Place, indices: Value[] = []): Place {
    const path = stepsOf(place).map(([step, outer]) => {
      const count = memberCount(outer);
      if (step.kind === 'field') return step;
      const { expr: index, value } = this.expr(step.index);
      indices.push(value);
      const [low, high] = this.facts.intervalOf(value);
      const isBelowEnd =
        count === undefined ? this.facts.hasGap(value, this.values.of(limitOf(place.root, outer)), 1) : high < count;
      const inRange =
        step.inRange ||
        (low >= 0 && isBelowEnd) ||
        (count === undefined && !!this.launch?.proveInside(value, place.root));
      return { ...step, index, inRange, natural: low >= 0 };
    });
    return { ...place, path };
  }

  private expr(original: Expr): Seen {
    const operands: Value[] = [];
    const visit = (operand: Expr): Expr => {
      const { expr, value } = this.expr(operand);
      operands.push(value);
      return expr;
    };
    let expr: Expr;
    if (original.kind === 'load') expr = { ...original, place: this.place(original.place, operands) };
    else if (original.kind === 'binary' && (original.operator === '&&' || original.operator === '||')) {
      const left = visit(original.left);
      const right = this.facts.under(operands[0], original.operator === '&&', () => visit(original.right));
      expr = { ...original, left, right };
    } else expr = mapOperands(original, visit);
    if (expr.kind === 'imageLoad' && !expr.inRange && this.isInImage(expr, operands[0]))
      expr = { ...expr, inRange: true };

    const value = this.values.combine(expr, operands);
    this.launch?.noteDivision(value);
    this.launch?.noteSum(value);
    const decided = sameType(expr.type, BOOL) ? this.facts.decide(value) : undefined;
    if (decided !== undefined) return { expr: literal('bool', decided), value };
    if (expr.kind === 'select' && expr.ifTrue.kind === 'literal' && sameExpr(expr.ifTrue, expr.ifFalse))
      return { expr: expr.ifTrue, value: operands[1] };
    if (expr.kind === 'binary') return { expr: this.comparison(expr, operands), value };
    if (expr.kind !== 'builtin') return { expr, value };
    return (
      this.settledExtreme(expr, operands) ??
      this.withoutCarry(expr, operands) ?? { expr: this.division(expr, operands), value }
    );
  }

  /** A clamp of `255 - byte` to a byte does nothing. */
  private settledExtreme({ name, type, args }: ExprOf<'builtin'>, operands: readonly Value[]): Seen | undefined {
    if ((name !== 'min' && name !== 'max') || !isIntegerScalar(type) || args[1].kind !== 'literal') return undefined;
    const [[low, high], limit] = [this.facts.intervalOf(operands[0]), Number(args[1].value)];
    return (name === 'min' ? high <= limit : low >= limit) ? { expr: args[0], value: operands[0] } : undefined;
  }

  /** An operation that does not wrap in this launch has no carry. See lower/carries/. */
  private withoutCarry(call: ExprOf<'builtin'>, [a, first, b, second]: readonly Value[]): Seen | undefined {
    const operator = CARRIED.get(call.name);
    if (!this.launch || first?.operation !== 0) return undefined;
    const seen = (expr: Expr): Seen => ({ expr, value: this.values.of(expr) });
    if (call.name === 'unwrap') return seen(convert(call.args[0], 'f32'));
    if (!operator || second.operation !== 0) return undefined;
    const result = this.values.combine(binary(operator, call.args[0], call.args[2]), [a, b]);
    return this.launch.proveUnwrapped(result) ? seen(literal('f32', 0)) : undefined;
  }

  private isInImage({ image, at }: ExprOf<'imageLoad'> | StatementOf<'imageStore'>, position: Value): boolean {
    const { values, facts } = this;
    if (hasLevel(image, at)) return false;
    const size = values.of(sizeOfImage(image));
    const isCertain = Array.from({ length: memberCount(at.type)! }, (_, k) => values.component(position, k)).every(
      (part, k) => facts.intervalOf(part)[0] >= 0 && facts.hasGap(part, values.component(size, k), 1),
    );
    return isCertain || !!this.launch?.proveInImage(position, image);
  }

  /** Compares an i32 with a u32 as two i32 where it can, which keeps clear of workarounds/mixed-comparisons.ts. */
  private comparison(expr: ExprOf<'binary'>, operands: readonly Value[]): Expr {
    if (expr.left.kind === 'literal') return foldExpr(expr);
    const isSmall = (operand: Value): boolean => isWithin(this.facts.intervalOf(operand), [0, I32_MAX]);
    if (!isMixedComparison(expr) || !operands.every(isSmall)) return expr;
    return binary(expr.operator, convert(expr.left, 'i32'), convert(expr.right, 'i32'));
  }

  private division(call: ExprOf<'builtin'>, operands: readonly Value[]): Expr {
    const operator = PLAIN_DIVISIONS.get(call.name);
    if (!operator || !isIntegerScalar(call.type)) return call;
    const [dividend, divisor] = operands.map((operand) => this.facts.intervalOf(operand));
    const scalar = scalarOf(call.type);
    const [left, right] = call.args;
    const bits = 31 - Math.clz32(divisor[0]);
    const isPowerOfTwo = right.kind === 'literal' && divisor[0] === 2 ** bits;
    // A shift rounds down, so it suits `floorDivide` whatever the sign.
    if (isPowerOfTwo && (dividend[0] >= 0 || call.name === 'floorDivide')) {
      return operator === '/'
        ? binary('>>', left, literal('u32', bits))
        : binary('&', left, literal(scalar, divisor[0] - 1));
    }
    const isPlain = (dividend[0] >= 0 && divisor[0] > 0) || this.launch?.provePlainDivision(operands[0], operands[1]);
    if (isPlain) return convert(binary(operator, convert(left, 'u32'), convert(right, 'u32')), scalar);
    // A remainder does not depend on its divisor's sign, and a GPU divides unsigned numbers sooner.
    if (!this.launch || operator !== '%' || scalar !== 'i32' || dividend[0] < 0) return call;
    const unsigned = [left, builtin('abs', I32, right)].map((operand) => convert(operand, 'u32'));
    return convert(builtin(call.name, U32, ...unsigned), scalar);
  }
}
