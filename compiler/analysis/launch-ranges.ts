// The ranges of a kernel's integers in terms of what the host knows of a run: its launch, lengths and arguments.
// A range holds only if its requirements do, which chiefly say that nothing on the way to it wraps.
import type { Formula } from '../../runtime/constants/format.js';
import { LAUNCH_OFFSETS, type KernelInterface, type Layout } from '../../runtime/core/format.js';
import { isPowerOfTwo } from '../ir/arithmetic.js';
import { extend, load, member, read, sizeOfImage, startOf, vectorInput, limitOf } from '../ir/build.js';
import { cached, upTo } from '../ir/collections.js';
import type { Expr, ExprOf, InputName, Kernel, Variable } from '../ir/nodes.js';
import { I32, memberCount, scalarOf, type Type } from '../ir/types.js';
import { isIntegerScalar, type Facts } from './facts.js';
import { holdsTypically, type Requirement, type Term } from './host-terms.js';
import { allValuesOf, I32_MAX } from './intervals.js';
import { isNear, RangeArithmetic, requirementsOf, type Range } from './range-arithmetic.js';
import type { Value, Values } from './values.js';
import { areFixed, hasConstLength } from '../ir/formulas.js';

/** Definitions can stand for an exponentially large expression. No real index comes near this. */
const MOST_STEPS = 500;
const LONGEST_TABLE = 2 ** 22;

/** That of `hash >>> 5` says only how many bits the index has, and few buffers are that long. */
const isPlausibleEnd = (term: Term): boolean => isNear(term) && !(term.isConstant && term.typical >= LONGEST_TABLE);
/** A sum with any number of its type fits only while the other term is zero, as in a typical launch it may be. */
const holdsWithRoom = ([a, b]: Requirement): boolean =>
  a.typical + ((a.isConstant && b.isConstant) || isNear(a) ? 0 : 1) <= b.typical;

const isSum = ({ operation, operands }: Value): boolean =>
  (operation === '+' || operation === '-') && operands.length === 2;

/** Looks through conversions between i32 and u32. */
const bitsOf = (value: Value): Value =>
  value.operation === 'convert' && isIntegerScalar(value.operands[0].type) ? bitsOf(value.operands[0]) : value;

/** The parts into which a kernel splits a number, as it does a flat index into a row and a column. */
interface Parts {
  quotient?: Value;
  remainder?: Value;
}

/** Of the sums that end an index, this many are tried as a coordinate. */
const LONGEST_TAIL = 3;

export class LaunchRanges extends RangeArithmetic {
  /** All that the answers so far rely on. */
  required = new Set<Requirement>();
  /** The buffers that are read or written before their start in a typical launch, and so on purpose. */
  overrun = new Set<Variable>();

  private readonly known = new Map<Value, Range>();
  /** By dividend and divisor. */
  private readonly divisions = new Map<Value, Map<Value | number, Parts>>();
  /** By their left operand. */
  private readonly sums = new Map<Value, Set<Value>>();
  private readonly ofIndices = new Set<Requirement>();
  private readonly visiting = new Set<Value>();
  private steps = 0;

  /** Accesses to the `exempt` buffers are never proven. */
  constructor(
    kernel: Kernel,
    described: KernelInterface,
    private readonly values: Values,
    private readonly facts: Facts,
    private readonly exempt: ReadonlySet<Variable>,
  ) {
    super();
    described.parameters.forEach((parameter, k) => {
      const variable = kernel.parameters[k];
      if (parameter.kind === 'buffer') {
        this.bindPoint(values.lengthOf(variable, I32), this.terms.word(parameter.lengthOffset));
        this.bindPoint(values.of(startOf(variable)), this.terms.word(parameter.startOffset));
      } else if (parameter.kind === 'uniform') this.bindUniform([read(variable)], parameter.layout, parameter.offset);
      else if (parameter.access !== 'none' && !variable.sampler) {
        for (const axis of upTo(parameter.dimensions))
          this.bindPoint(values.of(member(sizeOfImage(variable), axis)), this.terms.imageSize(parameter, k, axis));
      }
    });
    for (const variable of kernel.parameters) {
      const length = typeof variable.formula === 'object' && this.termOf(variable.formula, kernel);
      if (length) this.bindPoint(values.of(read(variable)), length);
    }
    this.bindLaunch(kernel);
  }

  /** A sum or product of `Const`s, whose typical value then goes with theirs. */
  private termOf(formula: Formula, kernel: Kernel): Term | undefined {
    if (typeof formula === 'number') return this.terms.constant(formula);
    if (typeof formula === 'string')
      return this.known.get(this.values.of(read(kernel.parameters.find(({ name }) => name === formula)!)))?.low;
    const name = ({ '+': 'plus', '-': 'minus', '*': 'times' } as const)[formula[0] as '+'];
    const [a, b] = [this.termOf(formula[1], kernel), this.termOf(formula[2], kernel)];
    return name && a && b && this.terms.apply(name, a, b);
  }

  /** Whether the index is in range, in every launch that meets what is `required` afterwards. */
  proveInside(index: Value, buffer: Variable): boolean {
    const length = this.known.get(this.values.of(limitOf(buffer, buffer.type)));
    if (!length || this.exempt.has(buffer)) return false;
    const range = this.rangeOf(index);
    if (!isNear(range.low) || !isPlausibleEnd(range.high)) return false;
    if (range.low.typical < 0) this.overrun.add(buffer);
    const inside: Requirement[] = [this.atLeast(range, 0), [this.terms.apply('plus', range.high, 1), length.low]];
    // A `Const` is the same in every run, so a proof that fails for it would cost all the others too.
    if (hasConstLength(buffer.type) && !inside.every(holdsTypically)) return false;
    for (const requirement of inside) this.ofIndices.add(requirement);
    return this.require([...range.requires, ...inside]);
  }

  /** Likewise, whether the position is in the image. */
  proveInImage(position: Value, image: Variable): boolean {
    const size = this.values.of(sizeOfImage(image));
    const requires: Requirement[] = [];
    const inside: Requirement[] = [];
    for (const axis of upTo(memberCount(size.type)!)) {
      const [at, { low: end }] = [position, size].map((vector) => this.rangeOf(this.values.component(vector, axis)));
      // A neighbour just outside is wanted so, while a position that is far out belongs to a larger image.
      const excess = at.high.typical / end.typical;
      if (this.exempt.has(image) || at.low.typical < 0 || (excess >= 1 && excess < 1.5) || !isPlausibleEnd(at.high))
        return false;
      requires.push(...at.requires);
      inside.push(this.atLeast(at, 0), [this.terms.apply('plus', at.high, 1), end]);
    }
    for (const requirement of inside) this.ofIndices.add(requirement);
    return this.require([...requires, ...inside]);
  }

  /** Likewise, whether the dividend is not negative and the divisor is positive. */
  provePlainDivision(dividend: Value, divisor: Value): boolean {
    const [a, b] = [this.rangeOf(dividend), this.rangeOf(divisor)];
    const requires = [...requirementsOf(a, b), this.atLeast(a, 0), this.atLeast(b, 1)];
    return requires.every(holdsTypically) && this.require(requires);
  }

  /** Likewise, whether an operation on two integers, each as its type has it, stays within that type. */
  proveUnwrapped({ operation, operands, type }: Value): boolean {
    const ranges = operands.map((operand) => this.rangeOf(operand));
    const result = this.combine(operation, ranges)!;
    const [least, most] = allValuesOf(type);
    const requires = [
      ...requirementsOf(result, ...ranges),
      this.atLeast(result, least),
      [result.high, this.terms.constant(most)] as const,
    ];
    return isNear(result.low) && isNear(result.high) && requires.every(holdsTypically) && this.require(requires);
  }

  /** If the value is a quotient or a remainder, what is later known of it also bounds its dividend. */
  noteDivision(value: Value): void {
    const { operation, operands, type } = value;
    const isQuotient = ['/', 'intDivide', 'floorDivide', '>>'].includes(operation as string);
    if (!isIntegerScalar(type) || !(isQuotient || ['%', 'intRemainder', '&'].includes(operation as string))) return;
    const right = bitsOf(operands[1]);
    let divisor = typeof right.operation === 'number' ? right.operation : right;
    if (operation === '>>' || operation === '&') {
      if (typeof divisor !== 'number') return;
      divisor = operation === '>>' ? 2 ** divisor : divisor + 1;
      if (!isPowerOfTwo(divisor)) return;
    }
    const byDivisor = cached(this.divisions, bitsOf(operands[0]), () => new Map<Value | number, Parts>());
    cached(byDivisor, divisor, (): Parts => ({}))[isQuotient ? 'quotient' : 'remainder'] = value;
  }

  /** Likewise, what is later known of `i + n` or `i - n` bounds `i`. */
  noteSum(value: Value): void {
    if (isSum(value) && isIntegerScalar(value.type) && this.known.has(bitsOf(value.operands[1])))
      cached(this.sums, value.operands[0], () => new Set<Value>()).add(value);
  }

  /** Makes it a fact, if the host knows the value. */
  assumeAtMost(value: Value, most: number): void {
    const { low, high, requires } = this.rangeOf(value);
    if (low !== high || low.isConstant) return;
    this.require([...requires, [high, this.terms.constant(most)]]);
    this.facts.narrow(value, [-Infinity, most]);
  }

  /** What it takes for `small + gap <= large`. */
  gapBetween(small: Value, large: Value, gap: number): Requirement[] {
    const [a, b] = [this.rangeOf(small), this.rangeOf(large)];
    return [...requirementsOf(a, b), [this.terms.apply('plus', a.high, gap), b.low]];
  }

  /** For a value that is made of no others. */
  bind(value: Value, range: Range): void {
    this.known.set(value, range);
  }

  /** Inside a loop that starts at `first`, adds `step`, and goes on while `counter + gap <= bound`. */
  bindCounter(counter: Value, [first, step, bound]: readonly Range[], boundType: Type, gap: number): void {
    const { terms } = this;
    let high = terms.apply('minus', bound.high, gap);
    if (first.low === first.high && step.low === step.high) {
      const steps = terms.apply('over', terms.apply('minus', high, first.low), step.low);
      high =
        step.low.isConstant && step.low.typical === 1
          ? high
          : terms.apply('plus', first.low, terms.apply('times', steps, step.low));
    }
    // It never wraps, whichever type it is compared as.
    const [[a, b], [c, d]] = [allValuesOf(counter.type), allValuesOf(boundType)];
    const fits: Requirement[] = [
      this.atLeast(first, Math.max(a, c)),
      [first.high, terms.constant(Math.min(b, d))],
      [terms.apply('plus', high, step.high), terms.constant(Math.min(b, d))],
      this.atLeast(step, 1),
    ];
    if (fits.every(holdsTypically))
      this.bind(counter, { low: first.low, high, requires: [...requirementsOf(first, step, bound), ...fits] });
  }

  /** What it takes for each of `outer` to hold its counterpart in each list, unless a typical launch fails that. */
  containing(outer: readonly Range[], lists: readonly (readonly Range[])[]): Requirement[] | undefined {
    const requires = lists.flatMap((list) =>
      list.flatMap((inner, k): Requirement[] => [
        ...inner.requires,
        [outer[k].low, inner.low],
        [inner.high, outer[k].high],
      ]),
    );
    const says = outer.every(({ low, high }) => isNear(low) && isNear(high));
    return says && requires.every(holdsTypically) ? [...new Set(requires)] : undefined;
  }

  /** What is proven on the way to these ranges is asked of a launch only where they are used. */
  tentatively(find: () => Range[]): Range[] {
    const { required, overrun } = this;
    [this.required, this.overrun] = [new Set(), new Set()];
    const found = find();
    // No range depends on whether an index is proven, and a typical launch may fail that.
    const relied = [...this.required].filter((requirement) => !this.ofIndices.has(requirement));
    const ranges = found.map((range) => ({ ...range, requires: [...range.requires, ...relied] }));
    [this.required, this.overrun] = [required, overrun];
    return ranges;
  }

  /** Under the facts of this point in the kernel. */
  rangeOf(value: Value): Range {
    this.steps = 0;
    return this.wrapped(value);
  }

  private require(requirements: readonly Requirement[]): true {
    for (const requirement of requirements) this.required.add(requirement);
    return true;
  }

  private bindPoint(value: Value, term: Term): void {
    this.bind(value, { low: term, high: term, requires: [] });
  }

  private bindLaunch({ wholeWorkgroups, workgroupSize }: Kernel): void {
    const { terms } = this;
    const sides = workgroupSize?.map((side) =>
      typeof side === 'number' ? terms.constant(side) : this.known.get(this.values.of(side))!.low,
    );
    for (const k of [0, 1, 2]) {
      const along = (name: InputName): Value => this.values.of(member(vectorInput(name), k));
      const bindBelow = (name: InputName, end: Term): void =>
        this.bind(along(name), { low: terms.constant(0), high: terms.apply('minus', end, 1), requires: [] });
      const [threads, workgroups] = [LAUNCH_OFFSETS.threads, LAUNCH_OFFSETS.workgroups].map((at) =>
        terms.word(at + 4 * k),
      );
      this.bindPoint(along('threadCount'), threads);
      this.bindPoint(along('numWorkgroups'), workgroups);
      bindBelow('workgroupId', workgroups);
      bindBelow('globalId', wholeWorkgroups ? terms.apply('times', workgroups, sides![k]) : threads);
      if (typeof workgroupSize?.[k] === 'object') bindBelow('localId', sides![k]);
    }
    if (!workgroupSize || areFixed(workgroupSize)) return;
    const last = terms.apply(
      'minus',
      sides!.reduce((a, b) => terms.apply('times', a, b)),
      1,
    );
    this.bind(this.values.of({ kind: 'input', type: I32, name: 'localIndex' }), {
      low: terms.constant(0),
      high: last,
      requires: [],
    });
  }

  /** `spellings`: the ways to read this part of a uniform. */
  private bindUniform(spellings: readonly Expr[], layout: Layout, offset: number): void {
    const [{ type }] = spellings;
    if (isIntegerScalar(type) && layout.size === 4) {
      for (const expr of spellings)
        this.bindPoint(this.values.of(expr), this.terms.word(offset, scalarOf(type) === 'u32'));
    } else if (layout.kind === 'vector' && layout.scalar !== 'f16') {
      for (let k = 0; k < layout.length; k++)
        this.bindUniform(
          spellings.map((expr) => member(expr, k)),
          { ...layout, kind: 'scalar' },
          offset + 4 * k,
        );
    } else if (layout.kind === 'struct') {
      const { place } = spellings[0] as ExprOf<'load'>;
      layout.fields.forEach((each, field) => {
        const inner = [load(extend(place, { kind: 'field', field })), ...spellings.map((expr) => member(expr, field))];
        this.bindUniform(inner, each.layout, offset + each.offset);
      });
    }
  }

  /** What holds in every launch. */
  private fixed(value: Value): Range {
    const [low, high] = this.facts.intervalOf(value).map((end) => this.terms.constant(end));
    return { low, high, requires: [] };
  }

  /** Of the value as its type has it. */
  private wrapped(value: Value): Range {
    const { terms } = this;
    const exact = this.unwrapped(value);
    const [least, most] = allValuesOf(value.type);
    const fits: Requirement[] = [this.atLeast(exact, least), [exact.high, terms.constant(most)]];
    const mayWrap = ['+', '-', '*', '<<', 'convert'].includes(value.operation as string);
    let { low, high, requires } = !mayWrap
      ? exact
      : fits.every(holdsWithRoom)
        ? { ...exact, requires: [...exact.requires, ...fits] }
        : this.fixed(value);
    if (low === high || this.visiting.has(value)) return { low, high, requires };

    this.visiting.add(value);
    for (const { kind, other, gap } of this.facts.relationsOf(value)) {
      const limit = this.wrapped(other);
      if (kind === 'below' && isNear(limit.high))
        high = terms.apply('min', high, terms.apply('minus', limit.high, gap));
      else if (kind === 'above' && isNear(limit.low))
        low = terms.apply('max', low, terms.apply('plus', limit.low, gap));
      else if (kind === 'unequal' && limit.low === limit.high) {
        low = terms.apply('plus', low, terms.apply('equals', low, limit.low));
        high = terms.apply('minus', high, terms.apply('equals', high, limit.low));
      } else continue;
      requires = [...requires, ...limit.requires];
    }
    let range: Range = { low, high, requires };
    for (const [divisor, parts] of this.divisions.get(value) ?? []) range = this.withParts(range, divisor, parts);
    for (const sum of this.sums.get(value) ?? []) range = this.withSum(range, sum);
    this.visiting.delete(value);
    return range;
  }

  private withSum(term: Range, sum: Value): Range {
    if (this.visiting.has(sum) || this.facts.relationsOf(sum).length === 0) return term;
    const { terms } = this;
    const other = this.wrapped(sum.operands[1]);
    const exact = this.combine(sum.operation, [term, other])!;
    const [least, most] = allValuesOf(sum.type);
    const fits: Requirement[] = [this.atLeast(exact, least), [exact.high, terms.constant(most)]];
    if (other.low !== other.high || !fits.every(holdsWithRoom)) return term;
    const tested = this.wrapped(sum);
    const { low, high } = this.combine(sum.operation === '+' ? '-' : '+', [tested, other])!;
    return {
      low: terms.apply('max', term.low, low),
      high: terms.apply('min', term.high, high),
      requires: [...requirementsOf(term, other, tested), ...fits],
    };
  }

  /** A dividend is `quotient · divisor + remainder`, so `i % w > 0` keeps `i - 1` from being negative. */
  private withParts(dividend: Range, by: Value | number, { quotient, remainder }: Parts): Range {
    const { terms } = this;
    const isTested = (part: Value | undefined): part is Value => !!part && this.facts.relationsOf(part).length > 0;
    if (!isTested(quotient) && !isTested(remainder)) return dividend;
    const divisor =
      typeof by === 'number' ? { low: terms.constant(by), high: terms.constant(by), requires: [] } : this.wrapped(by);
    if (divisor.low !== divisor.high) return dividend;
    const [q, r] = [
      isTested(quotient) ? this.wrapped(quotient) : this.combine('/', [dividend, divisor]),
      isTested(remainder) ? this.wrapped(remainder) : this.combine('%', [dividend, divisor]),
    ];
    // Then each kind of division means the same, in either type.
    const isPlain: Requirement[] = [
      this.atLeast(dividend, 0),
      this.atLeast(divisor, 1),
      ...[dividend, divisor].map(({ high }): Requirement => [high, terms.constant(I32_MAX)]),
    ];
    if (!q || !r || !isNear(dividend.high) || !isPlain.every(holdsTypically)) return dividend;
    const end = (side: 'low' | 'high'): Term =>
      terms.apply('plus', terms.apply('times', q[side], divisor.low), r[side]);
    return {
      low: terms.apply('max', dividend.low, end('low')),
      high: terms.apply('min', dividend.high, end('high')),
      requires: [...requirementsOf(dividend, divisor, q, r), ...isPlain],
    };
  }

  /** `row + x + dx` as `row` and `x + dx`, if the kernel has tested that. */
  private regrouped(value: Value): Value[] | undefined {
    const tail: Value[] = [];
    for (let sum = value; isSum(sum) && tail.length < LONGEST_TAIL; sum = bitsOf(sum.operands[0])) {
      const part = tail.reduce<Value | undefined>(
        (left, { operation, operands }) => left && this.values.find(operation, [left, bitsOf(operands[1])]),
        tail.length > 0 && sum.operation === '+' ? bitsOf(sum.operands[1]) : undefined,
      );
      if (part && this.facts.relationsOf(part).length > 0) return [sum.operands[0], part];
      tail.unshift(sum);
    }
    return undefined;
  }

  /** Of a number that equals the value modulo 2³². Sums may wrap on the way, and come out right all the same. */
  private unwrapped(value: Value): Range {
    const known = this.known.get(value);
    if (known) return known;
    const parts = isIntegerScalar(value.type) ? this.regrouped(value) : undefined;
    const { operation, operands } = parts ? { operation: '+', operands: parts } : value;
    const integers = operands.slice(operation === 'select' ? 1 : 0);
    const isArithmetic = integers.length > 0 && integers.every(({ type }) => isIntegerScalar(type));
    if (++this.steps > MOST_STEPS || !isArithmetic) return this.fixed(value);
    const side = (k: number): Range => this.facts.under(operands[0], k === 1, () => this.wrapped(operands[k]));
    if (operation === 'select') return this.union(side(1), side(2));
    const isLinear = ['+', '-', 'convert'].includes(operation as string);
    // A product is never left to grow, so that doubles hold every term exactly.
    const ranges = operands.map((each) =>
      isLinear && ['+', '-', 'convert'].includes(each.operation as string) && this.facts.relationsOf(each).length === 0
        ? this.unwrapped(each)
        : this.wrapped(each),
    );
    const result = this.combine(operation, ranges);
    if (!result || !result.requires.every(holdsTypically)) return this.fixed(value);
    // A mask bounds any number, so it needs nothing of its left operand.
    return operation === '&' ? result : { ...result, requires: [...requirementsOf(...ranges), ...result.requires] };
  }
}
