// What is known of an expression's value, and which doubts it carries.
import { INTEGER_DIVISIONS } from '../../builtins/operators.js';
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import { isPowerOfTwo } from '../../ir/arithmetic.js';
import { isComparison } from '../../ir/build.js';
import { bitsBehind, integerKindOf, isReinterpretation, type Overflow, type Reading } from '../../ir/marks.js';
import type { Expr, ExprOf, Func, Place, Variable } from '../../ir/nodes.js';
import type { Span } from '../../ir/span.js';
import { isFloat, scalarOf } from '../../ir/types.js';
import { operandsOf } from '../../ir/walk.js';
import type { Facts } from '../facts.js';
import { allValuesOf, I32_MAX, isWithin, resultInterval, union, type Interval } from '../intervals.js';
import { EXACT_IN_F32 } from '../large-integers.js';
import { PROBLEMS } from '../problems.js';
import { Values, type Value } from '../values.js';
import {
  distinct,
  inField,
  isHashMultiplier,
  isWrap,
  modularWarning,
  roundingWarning,
  settled,
  within,
  wrapWarning,
  type Doubt,
  type Doubts,
} from './doubts.js';
import { termsOf, wrappedUnder, type Product } from './modular.js';
import { hasTerm, isAtMost } from './order.js';

export interface Wraps {
  /** By the doubt or the comparison that they are about. */
  readonly warnings: Map<Span, Diagnostic>;
  /** The operations that may leave their type's range. */
  readonly overflows: Set<Overflow>;
  /** The largest magnitude that each product may have. */
  readonly productSizes: Map<Overflow, number>;
  /** Warnings about products of two u16, each of which holds unless its use gets the whole result. */
  readonly shorts: Map<Reading, Diagnostic>;
  /** The integers whose bits may mean one number as an i32 and another as a u32. */
  readonly ambiguous: Set<Expr>;
  /** Where `i32(x)` is given a u32 that is in doubt. */
  readonly saturations: Set<Reading>;
}

export interface Known {
  readonly value: Value;
  readonly doubts: Doubts;
}

/** What is left of that where paths meet, and across a call. */
export interface Summary {
  readonly interval: Interval;
  readonly doubts: Doubts;
}

/** What leaves a whole number in a float as good as the integer that it was meant to be. */
const KEEPS_NUMBER: readonly unknown[] = ['+', '-', 'min', 'max', 'abs', 'floor', 'ceil', 'trunc', 'Math.round'];

export const fieldsOf = ({ path }: Place): number[] =>
  path.flatMap((step) => (step.kind === 'field' ? step.field : []));

export class Expressions {
  readonly values = new Values();
  private readonly doubts = new Map<Variable, Doubts>();
  private readonly products = new Map<Value, Product>();

  constructor(
    readonly facts: Facts,
    /** Of the kernel, for the doubts that no warning points to. */
    private readonly span: Span,
    private readonly found: Wraps,
    private readonly call: (callee: Func, args: readonly Summary[]) => Summary,
  ) {}

  bind(variable: Variable, { value, doubts }: Known): void {
    this.facts.record(this.values.bindings, variable, value);
    this.facts.record(this.doubts, variable, doubts);
    this.facts.narrow(value, this.facts.intervalOf(value));
  }

  known(variable: Variable): Known | undefined {
    const doubts = this.doubts.get(variable);
    return doubts && { value: this.values.bindings.get(variable)!, doubts };
  }

  summaryOf({ value, doubts }: Known): Summary {
    return { interval: this.facts.intervalOf(value), doubts: settled(doubts) };
  }

  bindSummary(variable: Variable, { interval, doubts }: Summary): void {
    const value = this.values.unknown(variable.type);
    this.facts.narrow(value, interval);
    this.bind(variable, { value, doubts });
  }

  of(expr: Expr): Known {
    const known = this.unread(expr);
    if (integerKindOf(expr) && !isWithin(this.facts.intervalOf(known.value), [0, I32_MAX]))
      this.found.ambiguous.add(expr);
    if (!expr.readings) return known;
    const [reading] = expr.readings;
    const { use } = reading;
    // JavaScript cuts it too, as in `x >>> 0`.
    if (!use) for (const term of termsOf(known.value)) this.products.delete(term);
    const isKeptSigned = (doubt: Doubt): boolean => doubt.kind === 'difference' && reading.as === 'i32';
    for (const doubt of use && use.kind !== 'equated' && use.kind !== 'matched'
      ? settled(known.doubts.filter(isWrap))
      : []) {
      if (use?.kind === 'saturated') this.found.saturations.add(reading);
      else if (!use || isKeptSigned(doubt) || (doubt.kind === 'widened' && use.kind === 'float')) continue;
      else if (doubt.isOfShorts) this.found.shorts.set(reading, wrapWarning(doubt, use));
      else if (!this.found.warnings.has(doubt.span)) this.found.warnings.set(doubt.span, wrapWarning(doubt, use));
    }
    return { ...known, doubts: known.doubts.filter((doubt) => !isWrap(doubt)) };
  }

  private unread(expr: Expr): Known {
    if (expr.kind === 'select' && expr.condition.type.kind === 'scalar') return this.choice(expr);
    if (expr.kind === 'binary' && (expr.operator === '&&' || expr.operator === '||')) return this.lazy(expr);
    const parts = operandsOf(expr);
    const isDivision =
      expr.kind === 'builtin' ? INTEGER_DIVISIONS.has(expr.name) : expr.kind === 'binary' && expr.operator === '/';
    const operands = isDivision ? this.division(expr, parts) : parts.map((part) => this.of(part));
    const value = this.values.combine(
      expr,
      operands.map((operand) => operand.value),
    );
    if (expr.kind !== 'call') return { value, doubts: this.doubtsOf(expr, value, operands) };
    const { interval, doubts } = this.call(
      expr.callee,
      operands.map((operand) => this.summaryOf(operand)),
    );
    this.facts.narrow(value, interval);
    return { value, doubts };
  }

  private choice(expr: ExprOf<'select'>): Known {
    const condition = this.of(expr.condition).value;
    const [yes, no] = [expr.ifTrue, expr.ifFalse].map((side, k) =>
      this.facts.under(condition, k === 0, () => {
        const known = this.of(side);
        return { value: known.value, ...this.summaryOf(known) };
      }),
    );
    const value = this.values.combine(expr, [condition, yes.value, no.value]);
    this.facts.narrow(value, union(yes.interval, no.interval));
    return { value, doubts: distinct([...yes.doubts, ...no.doubts]) };
  }

  private lazy(expr: ExprOf<'binary'>): Known {
    const goesOn = expr.operator === '&&';
    const left = this.of(expr.left).value;
    const right = this.facts.under(left, goesOn, () => this.of(expr.right).value);
    // Comparing an i32 with a u32 starts by testing its sign, which is often known.
    return { value: this.facts.decide(left) === goesOn ? right : this.values.combine(expr, [left, right]), doubts: [] };
  }

  /** Whoever divides by `n` takes it not to be zero, and adds it to a difference to make that positive. */
  private division(expr: Expr, [left, right]: readonly Expr[]): Known[] {
    const divisor = this.of(right);
    const number = divisor.value.operation === 'convert' ? divisor.value.operands[0] : divisor.value;
    const { found } = this;
    const warnedOf = new Set(found.warnings.keys());
    const dividend = this.facts.apart(() => {
      if (this.facts.intervalOf(number)[0] === 0) this.facts.narrow(number, [1, Infinity]);
      return this.of(left);
    });
    if (expr.kind !== 'builtin' || expr.name !== 'intRemainder') return [dividend, divisor];
    const keepsLowBits = right.kind === 'literal' && isPowerOfTwo(Number(right.value));
    for (const [span, { code }] of found.warnings) {
      const isHarmless =
        code === PROBLEMS.negativeUnsigned.code
          ? hasTerm(dividend.value, divisor.value)
          : keepsLowBits && code === PROBLEMS.wrappedProduct.code;
      if (isHarmless && !warnedOf.has(span)) found.warnings.delete(span);
    }
    for (const { span } of wrappedUnder(this.facts, this.products, dividend.value, divisor.value))
      if (!found.warnings.has(span)) found.warnings.set(span, modularWarning(span));
    return [dividend, divisor];
  }

  private doubtsOf(expr: Expr, value: Value, operands: readonly Known[]): Doubts {
    const inherited = (): Doubts => distinct(operands.flatMap(({ doubts }) => doubts));
    if (expr.overflow) return this.overflow(expr, expr.overflow, value, operands);
    switch (expr.kind) {
      case 'load': {
        const { root, span } = expr.place;
        // What no statement has bound is an atomic's result, or the like.
        const held = this.doubts.get(root) ?? (root.space === 'value' ? [{ kind: 'data', span, fields: [] }] : []);
        return within(held, fieldsOf(expr.place));
      }
      case 'imageLoad':
        return [{ kind: 'data', span: expr.span, fields: [] }];
      case 'construct':
        if (expr.type.kind === 'struct') return operands.flatMap(({ doubts }, field) => inField(doubts, [field]));
        return expr.type.kind === 'array' ? inherited() : inherited().filter(({ kind }) => kind === 'data');
      case 'member':
        return expr.of.type.kind === 'struct' ? within(operands[0].doubts, [expr.index]) : operands[0].doubts;
    }
    if (isReinterpretation(expr))
      return operands[0].doubts.filter(
        ({ kind }) => kind !== 'difference' || (expr.type.kind === 'scalar' && expr.type.scalar === 'u32'),
      );
    if (expr.kind === 'binary' && isComparison(expr.operator)) this.comparison([expr.left, expr.right], operands);
    if (!('scalar' in expr.type) || expr.type.scalar === 'bool') return [];
    if (!isFloat(scalarOf(expr.type))) {
      const data = inherited().filter(({ kind }) => kind === 'data');
      return value.operation === 'intRemainder' ? [...data, { kind: 'residue', span: this.span, fields: [] }] : data;
    }
    if (expr.kind === 'convert') return operands[0].doubts.filter(({ kind }) => kind === 'data');
    return KEEPS_NUMBER.includes(value.operation) ? inherited().filter(({ kind }) => kind === 'number') : [];
  }

  private comparison(sides: readonly Expr[], operands: readonly Known[]): void {
    sides.forEach((side, k) => {
      const use = side.kind === 'convert' && bitsBehind(side.operand).readings?.at(-1)?.use;
      const number = operands[1 - k].doubts.find(({ kind }) => kind === 'number');
      const { value, doubts } = operands[k];
      if (!use || !number || use.kind !== 'float' || !doubts.some(({ kind }) => kind === 'data')) return;
      if (!isWithin(this.facts.intervalOf(value.operands[0]), [-EXACT_IN_F32, EXACT_IN_F32]))
        this.found.warnings.set(use.span, roundingWarning(number, use.span));
    });
  }

  private overflow(expr: Expr, mark: Overflow, value: Value, operands: readonly Known[]): Doubts {
    const { facts } = this;
    const { operation, type } = value;
    const [a, b] = operands.map((operand) => operand.value);
    const exact = (): Interval =>
      resultInterval(
        String(operation),
        value.operands.map((operand) => facts.intervalOf(operand)),
      );
    const isUnsigned = scalarOf(type) === 'u32';
    const least = (): number =>
      operation === '-' && isUnsigned && isAtMost(facts, b, a) ? Math.max(0, exact()[0]) : exact()[0];
    const mayOverflow = !integerKindOf(operandsOf(expr)[0]) || !isWithin([least(), exact()[1]], allValuesOf(type));
    if (mayOverflow) this.found.overflows.add(mark);
    const { productSizes } = this.found;
    if (operation === '*') productSizes.set(mark, Math.max(productSizes.get(mark) ?? 0, ...exact().map(Math.abs)));

    const doubts = operands.flatMap(({ doubts: held }, k) =>
      held.flatMap((doubt): Doubt | Doubts => {
        if (doubt.kind === 'residue') return [];
        if (doubt.kind === 'widened' && !mark.widens) return { ...doubt, kind: 'product' };
        if (doubt.kind !== 'difference') return doubt;
        if (!isUnsigned || (operation === '*' && a === b)) return [];
        const earlier = doubt.least ?? (() => -Infinity);
        const other = k === 0 ? b : a;
        // Adding a number can bring it back up, as in `n - 1 + size`.
        const adds = operation === '+' && !operands[1 - k].doubts.some(isWrap);
        return adds ? { ...doubt, least: () => earlier() + facts.intervalOf(other)[0] } : doubt;
      }),
    );
    const own = { span: mark.span, fields: [] };
    if (!mayOverflow) return distinct(doubts);
    if (operation === '*') this.products.set(value, { span: mark.span, factors: operands });
    if (isUnsigned && (operation === '-' || operation === 'convert'))
      doubts.push({ ...own, kind: 'difference', least });
    const isByConstant = value.operands.some(
      (factor) =>
        typeof factor.operation === 'number' && isHashMultiplier(factor.operation, isUnsigned ? 'u32' : 'i32'),
    );
    // Half of all such products are past an i32.
    const isOfShorts = value.operands.every((factor) => factor.operation === 'u16');
    if (operation === '*' && (isByConstant || isOfShorts))
      doubts.push({ ...own, kind: mark.widens ? 'widened' : 'product', isOfShorts });
    return distinct(doubts);
  }
}
