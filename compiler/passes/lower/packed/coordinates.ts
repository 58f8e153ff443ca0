// The numbers that tell a map's iterations apart, and the ways to turn them into others that count the same iterations.
import { isIntegerScalar } from '../../../analysis/facts.js';
import { degreeOf, difference, Polynomials, quotient, type Polynomial } from '../../../analysis/polynomials.js';
import { int, isLiteral, plus, times } from '../../../ir/arithmetic.js';
import { allOf, binary, convert, read } from '../../../ir/build.js';
import type { Block, Expr, ExprOf, Statement, Variable } from '../../../ir/nodes.js';
import { rewriteExpressions } from '../../../ir/rewrite.js';
import type { Span } from '../../../ir/span.js';
import { declare, when } from '../../../ir/statements.js';
import { I32, scalarOf } from '../../../ir/types.js';
import { collect, indicesOf, walkExpressions } from '../../../ir/walk.js';
import { uint } from '../../../memory/bit-fields.js';
import type { Inequality } from '../../optimise/specialise.js';
import { extreme } from '../../optimise/tile-ids.js';
import { equal, over } from './digits.js';
import { isShort } from './rows.js';

/** Threads and counters stay below this, so that none wraps. */
const LARGEST = 2 ** 30;
export const cannotWrap = (value: Expr): Inequality => [value, int(LARGEST)];
/** Gaps take invocations, which end at once. Rows may be so many times their length apart, and so many more in all. */
const [MOST_PADDING, FREE_PADDING] = [8, 2 ** 18];
/** Enough for the three axes of a volume, and its channels. */
const MOST_SPLITS = 3;

/** An id or a loop's iteration. It runs from 0 to below the least of its counts, of which the source spells the `bounds`. */
interface Coordinate {
  readonly variable: Variable;
  readonly counts: readonly Expr[];
  readonly bounds: readonly Expr[];
}

const isDivision = (expr: Expr): expr is ExprOf<'binary'> =>
  expr.kind === 'binary' && ['/', '%'].includes(expr.operator) && isIntegerScalar(expr.type);
const isNegative = (stride: Polynomial): boolean => [...stride.values()].every((factor) => factor < 0);
const sizeOf = (stride: Polynomial): number => Math.max(...[...stride.values()].map(Math.abs));
const bySize = (a: Polynomial, b: Polynomial): number => degreeOf(a) - degreeOf(b) || sizeOf(a) - sizeOf(b);
export const countOf = ({ counts }: Coordinate): Expr => extreme('min', counts);

/** Which gaps a merged coordinate may have: those that the source's bounds show, or also any between rows. */
type Gaps = 'none' | 'spelled' | 'likely';

export class Coordinates {
  all: Coordinate[] = [];
  /** The code of one iteration. */
  body: Block = [];
  /** What the host must confirm. */
  readonly premises: Inequality[] = [];
  /** They give the coordinates that are gone, from those that are left. */
  private readonly digits: Statement[] = [];
  /** Each is a coordinate that the source divides, and that has become two. */
  private readonly splits: { whole: Coordinate; low: Coordinate; high: Coordinate }[] = [];
  /** They send away the iterations that would fill the gaps between rows. */
  private readonly guards: Expr[] = [];

  constructor(private readonly span: Span) {}

  /** For any values of the coordinates that are left. */
  code(): Block {
    const code = [...this.digits, ...this.body];
    return this.guards.length > 0 ? [when(allOf(this.guards), code, this.span)] : code;
  }

  /** Leaves one coordinate, which counts that buffer's elements. Says whether its digits are a source's rows and columns. */
  mergeAlong(lead: Variable, isBusy: boolean): { thread: Coordinate; isPlane: boolean } | undefined {
    while (!this.orderIn(lead)) if (this.splits.length === MOST_SPLITS || !this.splitOne()) return undefined;
    const [, signed] = this.orderIn(lead)!;
    if (signed.length > 1) for (const [each, stride] of signed) if (isNegative(stride)) this.reverse(each);
    const [algebra, order] = this.orderIn(lead)!;
    const others = this.all.filter((each) => !order.some(([other]) => other === each));
    if (this.splits.some(({ low, high }) => others.includes(low) || others.includes(high))) return undefined;
    // In two dimensions the general shader has no atomics either.
    const gaps = isBusy && order.length < 3 ? 'spelled' : 'likely';
    const thread = order.length > 0 && this.merge(algebra, order, this.countOfSplit(order), gaps);
    if (!thread) return undefined;
    // Along any other, threads would store to the same elements.
    for (const each of others) {
      this.premises.push(...equal(countOf(each), int(1)));
      this.digits.unshift(declare(each.variable, int(0)));
    }
    return { thread, isPlane: order.length === 2 && this.splits.length === 0 };
  }

  algebra(): Polynomials {
    return new Polynomials([...this.digits, ...this.body]);
  }

  unknowns(): Expr[] {
    return this.all.map(({ variable }) => read(variable));
  }

  add(name: string, counts: readonly Expr[], bounds: readonly Expr[] = []): Coordinate {
    const coordinate: Coordinate = { variable: { name, type: I32, space: 'value', span: this.span }, counts, bounds };
    this.all.push(coordinate);
    this.premises.push([int(1), countOf(coordinate)]);
    return coordinate;
  }

  /** The coordinates by their strides in that buffer's index, if it has strides. */
  private orderIn(buffer: Variable): [Polynomials, [Coordinate, Polynomial][]] | undefined {
    const algebra = this.algebra();
    const [store] = collect(this.body, (each) => each.kind === 'store' && each.place.root === buffer && each);
    const strides = store && algebra.splitBy(algebra.of(indicesOf(store.place)[0]), this.unknowns());
    return strides && [algebra, this.inOrder(strides)];
  }

  /** Makes two coordinates of one, by the least of the numbers that it is divided by. */
  private splitOne(): boolean {
    const algebra = this.algebra();
    const found: [Coordinate, Polynomial][] = [];
    walkExpressions(this.body, (expr) => {
      const whole = isDivision(expr) && this.all.find((each) => algebra.areEqual(expr.left, read(each.variable)));
      const [divisor] = (whole && algebra.splitBy(algebra.of(expr.right), [])) || [];
      if (divisor) found.push([whole as Coordinate, divisor]);
    });
    const [[whole, divisor] = []] = found.sort(([, a], [, b]) => bySize(a, b));
    if (!whole || !divisor) return false;
    const radix = algebra.spell(divisor);
    this.all = this.all.filter((each) => each !== whole);
    const low = this.add('column', [radix], [radix]);
    const high = this.add('row', [over(plus(countOf(whole), plus(radix, -1)), radix)]);
    this.splits.push({ whole, low, high });
    this.premises.push(cannotWrap(times(countOf(high), radix)));
    this.digits.unshift(declare(whole.variable, plus(times(read(high.variable), radix), read(low.variable))));
    // Each round may show that a further dividend has such a form.
    for (const _ of this.splits) this.body = this.withSplitsDivided();
    return true;
  }

  /** Divides `high * radix + low`, by a multiple of the radix, without its low digit. */
  private withSplitsDivided(): Block {
    const algebra = this.algebra();
    const digits = this.splits.flatMap(({ low, high }) => [read(low.variable), read(high.variable)]);
    return rewriteExpressions(this.body, (expr) => {
      if (!isDivision(expr)) return expr;
      const [divisor] = algebra.splitBy(algebra.of(expr.right), []) ?? [];
      for (const split of this.splits) {
        const [low, radix] = [read(split.low.variable), countOf(split.low)];
        const factor = divisor && quotient(divisor, algebra.of(radix));
        const high = factor && digits.find((each) => algebra.areEqual(expr.left, plus(times(each, radix), low)));
        if (!high || !factor.size) continue;
        const further = algebra.spell(factor);
        this.premises.push([int(1), further], cannotWrap(times(further, radix)));
        const isExact = isLiteral(further, 1);
        const rest = convert(binary(expr.operator, uint(high), uint(further)), 'i32');
        const value = expr.operator === '/' ? (isExact ? high : rest) : isExact ? low : plus(times(rest, radix), low);
        return convert(value, scalarOf(expr.type));
      }
      return expr;
    });
  }

  /** The source's last thread may be in the middle of a row. Gives the count that ends there, or guards the body. */
  private countOfSplit(order: readonly [Coordinate, Polynomial][]): ((radices: readonly Expr[]) => Expr) | undefined {
    const { splits } = this;
    if (splits.length === 0) return undefined;
    const chain = [...splits.map(({ low }) => low), splits.at(-1)!.high];
    const isChain = splits.every(({ whole }, k) => k === 0 || whole === splits[k - 1].high);
    if (!isChain || order.length !== chain.length || order.some(([each], k) => each !== chain[k])) {
      const tests = splits.map(({ whole }) => binary('<', read(whole.variable), countOf(whole)));
      this.body = [when(allOf(tests), this.body, this.span)];
      return undefined;
    }
    const from = (count: Expr, k: number, radices: readonly Expr[]): Expr => {
      if (k === splits.length) return count;
      const [radix, rows] = [countOf(splits[k].low), over(count, countOf(splits[k].low))];
      return plus(plus(count, times(times(rows, radix), -1)), times(from(rows, k + 1, radices), radices[k]));
    };
    return (radices) => from(countOf(splits[0].whole), 0, radices);
  }

  /** Has a coordinate count from its other end. */
  private reverse(old: Coordinate): void {
    this.all = this.all.filter((each) => each !== old);
    const { variable } = this.add(old.variable.name, old.counts, old.bounds);
    this.digits.unshift(declare(old.variable, binary('-', plus(countOf(old), -1), read(variable))));
  }

  /** The coordinates whose strides are not zero, from the least on. */
  inOrder(strides: readonly Polynomial[]): [Coordinate, Polynomial][] {
    return this.all
      .map((each, k): [Coordinate, Polynomial] => [each, strides[k]])
      .filter(([, stride]) => stride.size > 0)
      .sort(([, a], [, b]) => bySize(a, b));
  }

  /** Makes one coordinate of several, if each may well end where the next one's stride does. They become its digits. */
  merge(
    algebra: Polynomials,
    order: readonly [Coordinate, Polynomial][],
    total?: (radices: readonly Expr[]) => Expr,
    gaps: Gaps = 'none',
  ): Coordinate | undefined {
    const [radices, padded]: [Expr[], number[]] = [[], []];
    for (const [k, [{ counts, bounds }, stride]] of order.slice(0, -1).entries()) {
      const radix = quotient(order[k + 1][1], stride);
      if (!radix || isNegative(radix)) return undefined;
      radices.push(algebra.spell(radix));
      // A bound that is spelled differently is likely to differ. With none, rows may be padded, but hardly slices or pixels.
      const isSpelled = counts.some((count) => difference(algebra.of(count), radix).size === 0);
      const mayHaveGaps = !isSpelled && (bounds.length > 0 || (gaps === 'likely' && k === 0 && !isShort(radices[k])));
      if (mayHaveGaps && gaps === 'none') return undefined;
      const count = extreme('min', counts);
      if (mayHaveGaps) padded.push(k);
      const spare = order.slice(k + 1).reduce((left, [each]) => over(left, countOf(each)), int(FREE_PADDING));
      this.premises.push(
        [count, radices[k]],
        [radices[k], mayHaveGaps ? plus(times(count, MOST_PADDING), spare) : count],
      );
    }
    const [last] = order.at(-1)!;
    this.all = this.all.filter((each) => !order.some(([other]) => other === each));
    const count = total?.(radices) ?? radices.reduce(times, countOf(last));
    const merged = this.add('thread', [count], [count]);

    const divided = (operator: '/' | '%', k: number): Expr =>
      convert(binary(operator, uint(read(merged.variable)), uint(radices.slice(0, k).reduce(times))), 'i32');
    const digit = (k: number): Expr => {
      if (k === 0) return radices.length > 0 ? divided('%', 1) : read(merged.variable);
      return k < radices.length
        ? binary('-', divided('/', k), times(divided('/', k + 1), radices[k]))
        : divided('/', k);
    };
    for (const k of padded) {
      const ends = order[k][0].counts.map((each) => radices.slice(0, k).reduce(times, each));
      this.guards.push(...ends.map((end) => binary('<', divided('%', k + 1), end)));
      // A bound may be far past the last row.
      if (k > 0) this.premises.push(...ends.map(cannotWrap));
    }
    if (radices.length > 1) this.premises.push(cannotWrap(radices.reduce(times)));
    this.digits.unshift(...order.map(([{ variable }], k) => declare(variable, digit(k))));
    return merged;
  }
}
