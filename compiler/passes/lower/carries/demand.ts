// Which integers need a carry: those that may wrap, on their way to a sink.
import { isIntegerScalar } from '../../../analysis/facts.js';
import { sourceOf, type Source } from '../../../analysis/flows.js';
import type { Emitter } from '../../../ir/emitter.js';
import { integerKindOf, isReinterpretation, type IntegerKind, type Overflow, type Reading } from '../../../ir/marks.js';
import type { Expr, Kernel } from '../../../ir/nodes.js';
import { containsType, type Type } from '../../../ir/types.js';
import { isComponent, operandsOf } from '../../../ir/walk.js';
import { OWN, sourcesWithTwins } from '../twins.js';

/** A use that needs the carry that an expression has when one of its readings comes. */
export interface Sink {
  readonly of: Expr;
  readonly reading: Reading;
  /** Gives what takes the place of the use. `value` has the reading's type. */
  replace(value: Expr, carry: Expr, out: Emitter): Expr;
}

export interface CarryRules {
  /** If not, the operation's result is taken as it is. */
  follows(mark: Overflow): boolean;
  mayOverflow(mark: Overflow): boolean;
  /** Whether the operation is a counter's step that leaves its carry as it is. */
  keepsCarry?(mark: Overflow): boolean;
  /** Whether taking these bits as the other integer type gives them a carry. */
  changesWithType(expr: Expr): boolean;
  /** Whether `abs`, `min` and `max` of an i32 go by the whole number, and so pass its carry on. */
  readonly ordersWhole?: boolean;
  /** Whether a variable of that type may have a twin for its carries. */
  hasRoom(type: Type): boolean;
  sinkAt(expr: Expr): Sink | undefined;
}

/** An integer as one of the two types, after so many of its readings. Without a type, its own; without a count, all. */
export interface View {
  readonly as?: IntegerKind;
  readonly readings?: number;
}

export const viewOf = ({ of, reading }: Sink): View => ({ as: reading.as, readings: of.readings!.indexOf(reading) });

export const isOrdering = (expr: Expr): boolean =>
  expr.kind === 'builtin' && ['abs', 'min', 'max'].includes(expr.name) && integerKindOf(expr) === 'i32';

/** An operand of an ordering, as it was before that read it. */
export const uncompared = ({ readings = [] }: Expr): View => ({
  readings: readings.length - (readings.at(-1)?.use?.kind === 'compared' ? 1 : 0),
});

/** Vectors wrap in JavaScript too, so they have no carries. */
export const holdsIntegers = (type: Type): boolean => containsType(type, isIntegerScalar);

export class Demand {
  /** The variables and functions that keep carries. */
  readonly needed: Set<Source>;

  constructor(
    kernel: Kernel,
    private readonly rules: CarryRules,
    sinks: readonly Sink[],
  ) {
    const wanted = sinks.flatMap((sink) => this.originsOf(sink.of, viewOf(sink)));
    this.needed = sourcesWithTwins(kernel, (value) => this.originsOf(value), wanted, rules.hasRoom);
  }

  hasCarry(expr: Expr, view?: View): boolean {
    return this.originsOf(expr, view).some((origin) => origin === OWN || this.needed.has(origin));
  }

  private originsOf(
    expr: Expr,
    { as = integerKindOf(expr), readings = expr.readings?.length ?? 0 }: View = {},
  ): Source[] {
    const { overflow } = expr;
    if (!holdsIntegers(expr.type)) return [];
    if (this.rules.ordersWhole && readings === 0 && as === 'i32' && isOrdering(expr)) {
      // The magnitude of −2³¹ is no i32.
      const own = overflow && this.rules.mayOverflow(overflow) ? [OWN] : [];
      return [...own, ...operandsOf(expr).flatMap((operand) => this.originsOf(operand, uncompared(operand)))];
    }
    const taken = expr.readings?.[readings - 1]?.as ?? integerKindOf(expr);
    const isFollowed = readings === 0 && (!overflow || this.rules.follows(overflow));
    if (isFollowed && isReinterpretation(expr)) return this.originsOf(expr.operand, { as });
    const origins: Source[] = taken !== as && this.rules.changesWithType(expr) ? [OWN] : [];
    if (!isFollowed || (expr.kind === 'load' && isComponent(expr.place))) return origins;
    if (expr.kind === 'load' || expr.kind === 'call') return [...origins, sourceOf(expr)!];
    if (overflow && this.rules.mayOverflow(overflow)) origins.push(OWN);
    const passesOn = overflow ?? ['construct', 'member', 'select'].includes(expr.kind);
    return passesOn ? [...origins, ...operandsOf(expr).flatMap((operand) => this.originsOf(operand))] : origins;
  }
}
