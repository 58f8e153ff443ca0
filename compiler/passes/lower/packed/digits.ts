// An index such as `(y * width + x) * channels + c` is a number in a mixed radix, whose digits are ids and counters. If no
// digit runs into the next, and those that tell invocations apart count in whole words, then each word has one writer.
import { AffineAnalysis, isUniform, type Affine } from '../../../analysis/affine.js';
import { int, isLiteral, plus, times } from '../../../ir/arithmetic.js';
import { along, AXES, builtin, read, startOf } from '../../../ir/build.js';
import { sameExpr } from '../../../ir/equal.js';
import { threadsIn } from '../../../ir/formulas.js';
import type { Block, Expr, Kernel, Statement, StatementOf, Variable } from '../../../ir/nodes.js';
import { I32 } from '../../../ir/types.js';
import { blocksOf, indicesOf, someExpr } from '../../../ir/walk.js';
import { shifted } from '../../../memory/bit-fields.js';
import { offsetOf } from '../../../memory/layout.js';
import { structuredBody } from '../../optimise/coarsen.js';
import { foldExpr } from '../../optimise/fold-expr.js';
import { countingOf } from '../../optimise/loops.js';
import { conjunctsOf, isBeyondHost } from '../../optimise/opening-guards.js';
import type { Inequality } from '../../optimise/specialise.js';
import { splitSum } from './own-blocks.js';

/** Runs from 0 to below `count`, and adds so many steps to the index. */
export interface Digit {
  readonly step: Expr;
  readonly count: Expr;
  /** The position in `IDS` of the id that it tells. Without one, a thread goes through all its values. */
  readonly id?: number;
  /** Of a loop that the threads share out: the id, which is below `ids`, is the digit modulo `period`. */
  readonly shared?: { readonly period: Expr; readonly ids: Expr };
}

/** Every index that is stored to is `base`, plus the digits, plus a number below `width`. */
export interface Digits {
  readonly buffer: Variable;
  readonly digits: readonly Digit[];
  readonly base: Expr;
  readonly width: number;
  /** The digit that tells neighbours along x apart. */
  readonly lane?: Digit;
  /** What the host must confirm for all this to be so. */
  readonly premises: readonly Inequality[];
}

const [GLOBAL, LOCAL, LOCAL_INDEX, GROUP] = [0, 3, 6, 7];
const IDS: readonly Expr[] = [
  ...AXES.map((k) => along('globalId', k)),
  ...AXES.map((k) => along('localId', k)),
  { kind: 'input', type: I32, name: 'localIndex' },
  ...AXES.map((k) => along('workgroupId', k)),
];

/** So that no two indices are the same modulo 2³². */
const LARGEST_SPAN = 2 ** 30;
const MOST_DIGITS = 8;

const minus = (a: Expr, b: Expr): Expr => plus(a, times(b, -1));
const least = (a: Expr, b: Expr): Expr => (sameExpr(a, b) ? a : foldExpr(builtin('min', I32, a, b)));
const most = (a: Expr, b: Expr): Expr => (sameExpr(a, b) ? a : foldExpr(builtin('max', I32, a, b)));
export const over = (a: Expr, b: Expr): Expr => (isLiteral(b, 1) ? a : foldExpr(builtin('intDivide', I32, a, b)));
export const magnitude = (step: Expr): Expr => most(step, times(step, -1));
const inWholeWords = (bytes: Expr): Expr => times(foldExpr(shifted(bytes, '>>', 2)), 4);
export const fillsWords = (bytes: Expr): Inequality => [bytes, inWholeWords(bytes)];

/** What is around a store. */
interface Scope {
  readonly guards: readonly Expr[];
  /** Outer ones first. */
  readonly loops: readonly { counter: Variable; start: Expr; bound: Expr; isInclusive: boolean; step: Expr }[];
}

function storesIn(block: Block, scope: Scope): [StatementOf<'store'>, Scope][] {
  return block.flatMap((statement, k) => {
    if (statement.kind === 'store') return [[statement, scope]];
    if (statement.kind === 'if') {
      const guards = [...scope.guards, ...conjunctsOf(statement.condition)];
      return [...storesIn(statement.then, { ...scope, guards }), ...storesIn(statement.otherwise, scope)];
    }
    const [counting, before]: [ReturnType<typeof countingOf>, Statement?] = [
      statement.kind === 'loop' ? countingOf(statement) : undefined,
      block[k - 1],
    ];
    if (!counting || before?.kind !== 'var' || before.variable !== counting.counter)
      return blocksOf(statement).flatMap((inner) => storesIn(inner, scope));
    return storesIn(counting.body, { ...scope, loops: [...scope.loops, { ...counting, start: before.value }] });
  });
}

export class DigitAnalysis {
  private readonly affine: AffineAnalysis;
  private readonly stores: [StatementOf<'store'>, Scope][];

  constructor(private readonly kernel: Kernel) {
    const body = structuredBody(kernel);
    this.affine = new AffineAnalysis({ ...kernel, body });
    this.stores = storesIn(body, { guards: [], loops: [] });
  }

  of(buffer: Variable): Digits | undefined {
    const each = this.stores.filter(([{ place }]) => place.root === buffer).map((store) => this.ofStore(...store));
    if (each.length === 0 || !each.every((one) => one !== undefined)) return undefined;
    const digits = each.map((one) => one.digits).reduce<readonly Digit[] | undefined>(joined, each[0].digits);
    if (!digits || digits.length > MOST_DIGITS) return undefined;

    // Bases that differ by more than a constant are taken for planes, one after another.
    const bases = each.map(({ base }) => splitSum(base));
    const planes = bases.map(([rest]) => rest).filter((a, k, all) => all.findIndex((b) => sameExpr(a, b)) === k);
    const step = minus(planes.at(1) ?? planes[0], planes[0]);
    const premises = planes.slice(2).flatMap((plane, k) => equal(plane, plus(planes[0], times(step, k + 2))));
    const constants = bases.map(([, constant]) => constant);
    return {
      buffer,
      digits: planes.length > 1 ? [...digits, { step, count: int(planes.length) }] : digits,
      base: plus(planes[0], Math.min(...constants)),
      width: Math.max(...constants) + 1 - Math.min(...constants),
      lane: digits.find(({ id, step }) => [GLOBAL, LOCAL, LOCAL_INDEX].includes(id!) && !isLiteral(step, 0)),
      premises: [...premises, ...each.flatMap((one) => one.premises)],
    };
  }

  private ofStore({ place }: StatementOf<'store'>, { guards, loops }: Scope) {
    const unknowns = [...IDS, ...loops.map(({ counter }) => read(counter))];
    const formOf = (expr: Expr): Affine | undefined => this.affine.over(expr, unknowns);
    let form = formOf(indicesOf(place)[0]);
    const counts = this.countsUnder(guards);
    const [digits, premises]: [Digit[], Inequality[]] = [[], []];

    // A counter is its start plus a digit, and the start may hold the counters of outer loops.
    for (const [depth, loop] of [...loops.entries()].reverse()) {
      const factor = form?.[IDS.length + depth];
      if (!factor || isLiteral(factor, 0)) continue;
      const [start, stride] = [formOf(loop.start), formOf(loop.step)];
      if (!start || !stride || !isUniform(stride)) return undefined;
      const differences = (bound: Affine): number[] =>
        unknowns.flatMap((_, k) => (sameExpr(start[k], bound[k]) ? [] : k));
      const [bound] = this.affine
        .upperBoundsOf(loop.bound)
        .flatMap((each) => [formOf(each) ?? []].filter((found) => found.length > 0))
        .sort((a, b) => differences(a).length - differences(b).length);
      const [id, other]: (number | undefined)[] = bound ? differences(bound) : [];
      if (!bound || other !== undefined) return undefined;
      if (id !== undefined && (id >= IDS.length || !isLiteral(bound[id], 0))) return undefined;

      const unit = id === undefined ? stride.at(-1)! : start[id];
      const length = plus(minus(bound.at(-1)!, start.at(-1)!), Number(loop.isInclusive));
      const digit = { step: times(factor, unit), count: over(plus(length, plus(unit, -1)), unit) };
      const period = over(stride.at(-1)!, unit);
      premises.push([int(1), unit], [stride.at(-1)!, int(LARGEST_SPAN)]);
      if (id !== undefined) premises.push([stride.at(-1)!, times(period, unit)]);
      digits.push(id === undefined ? digit : { ...digit, id, shared: { period, ids: counts[id] } });
      form = form!.map((term, k) => (k === id ? term : plus(term, times(factor, start[k]))));
    }
    if (!form) return undefined;

    const isUsed = (id: number): boolean => !isLiteral(form[id], 0) || digits.some((each) => each.id === id);
    const hasIndex = isUsed(LOCAL_INDEX) || !sameExpr(counts[LOCAL_INDEX], this.countsUnder([])[LOCAL_INDEX]);
    const telling = AXES.flatMap((k) =>
      isUsed(GLOBAL + k) || !this.kernel.wholeWorkgroups ? GLOBAL + k : [GROUP + k, hasIndex ? LOCAL_INDEX : LOCAL + k],
    );
    for (const id of IDS.keys()) {
      const isShared = digits.some((each) => each.id === id);
      if (!isLiteral(form[id], 0) || (!isShared && telling.includes(id)))
        digits.push({ step: form[id], count: counts[id], id });
    }
    return { digits: digits.filter(({ count }) => !isLiteral(count, 1)), base: form.at(-1)!, premises };
  }

  /** For each of `IDS`, a number that it is below. */
  private countsUnder(guards: readonly Expr[]): Expr[] {
    const { wholeWorkgroups, workgroupSize: sides = [1, 1, 1] } = this.kernel;
    const groups = AXES.map((k) => along('numWorkgroups', k));
    const threads = AXES.map((k) => (wholeWorkgroups ? times(groups[k], sides[k]) : along('threadCount', k)));
    const counts = [...threads, ...sides.map(int), threadsIn(sides), ...groups];
    for (const test of guards) {
      if (test.kind !== 'binary' || !['<', '<=', '>', '>=', '=='].includes(test.operator)) continue;
      const forms = [test.left, test.right].map((side) => this.affine.over(side, IDS));
      const [small, large] = test.operator.startsWith('>') ? forms.toReversed() : forms;
      const id = IDS.findIndex((_, k) => small?.every((term, position) => isLiteral(term, Number(position === k))));
      const limit = large && isUniform(large) && large.at(-1);
      if (id >= 0 && limit && !someExpr(limit, isBeyondHost))
        counts[id] = least(counts[id], plus(limit, test.operator.length - 1));
    }
    return counts;
  }
}

export const equal = (a: Expr, b: Expr): Inequality[] => [
  [a, b],
  [b, a],
];

/** Digits that serve two stores, if their threads lie alike. */
function joined(first: readonly Digit[] | undefined, second: readonly Digit[]): Digit[] | undefined {
  if (!first) return undefined;
  const others = [...second];
  const digits = first.map((digit): Digit | undefined => {
    const isAlike = ({ id, step, shared }: Digit): boolean =>
      id === digit.id &&
      sameExpr(step, digit.step) &&
      sameExpr(shared?.period ?? int(0), digit.shared?.period ?? int(0));
    const position = others.findIndex(isAlike);
    if (position < 0) return digit.id === undefined ? digit : undefined;
    const [other] = others.splice(position, 1);
    const shared = digit.shared && { ...digit.shared, ids: most(digit.shared.ids, other.shared!.ids) };
    return { ...digit, count: most(digit.count, other.count), shared };
  });
  const isJoined = digits.every((digit) => digit !== undefined) && others.every(({ id }) => id === undefined);
  return isJoined ? [...digits, ...others] : undefined;
}

/** What gives each word one writer, where so many neighbours along x count as one. Undefined if nothing can. */
export function toOwnWords(
  { buffer, digits, base, width, lane, premises }: Digits,
  neighbours: number,
): Inequality[] | undefined {
  const stride = offsetOf(buffer.type, 1);
  const start = times(plus(startOf(buffer), base), stride);
  const several = ({ count }: Digit): Expr => least(plus(count, -1), int(1));
  const sizeOf = (digit: Digit): Expr =>
    digit.id === undefined || digit === lane ? digit.step : magnitude(digit.step);
  /** 1 or 0. */
  const reaches = (a: Digit, b: Digit): Expr => most(least(plus(minus(sizeOf(a), sizeOf(b)), 1), int(1)), int(0));
  const spanOf = (digit: Digit): Expr => times(sizeOf(digit), plus(digit.count, -1));
  const sum = (parts: readonly Expr[]): Expr => parts.reduce((a, b) => plus(a, b), int(0));

  const moving = digits.filter(({ step }) => !isLiteral(step, 0));
  const tests: Inequality[] = [...premises, [sum(moving.map(spanOf)), int(LARGEST_SPAN)]];
  for (const digit of digits) {
    const { count, id, shared } = digit;
    const together = digit === lane ? neighbours : 1;
    tests.push([int(1), count], [int(0), sizeOf(digit)]);
    if (shared) tests.push([shared.ids, shared.period], fillsWords(times(shared.period, 4 / together)));
    const bytes = times(sizeOf(digit), stride);
    const [whole, rounded] = fillsWords(times(bytes, together));
    if (!moving.includes(digit)) {
      tests.push([count, int(1)]);
      continue;
    }
    // It would take a launch with one thread along that axis.
    if (id !== undefined && whole.kind === 'literal' && !sameExpr(whole, rounded)) return undefined;

    // A counter that is below every id stays within one thread's bytes.
    const above = moving
      .filter((each) => each.id !== undefined)
      .map((each) => times(several(each), reaches(digit, each)));
    const matters = times(several(digit), id === undefined ? above.reduce(most, int(0)) : 1);
    const below = sum(moving.filter((each) => each !== digit).map((each) => times(reaches(digit, each), spanOf(each))));
    const taken = plus(times(plus(below, width), stride), minus(start, inWholeWords(start)));
    tests.push([times(matters, taken), bytes], [times(matters, whole), rounded]);
  }
  const fails = ([a, b]: Inequality): boolean => a.kind === 'literal' && b.kind === 'literal' && a.value > b.value;
  return tests.some(fails) ? undefined : tests;
}
