// Keeps a carry beside each integer that may wrap: how many times 2^32 its bits have lost of the number that JavaScript
// has.
import type { Source } from '../../../analysis/flows.js';
import {
  allOf,
  binary,
  builtin,
  construct,
  convert,
  literal,
  load,
  member,
  select,
  unary,
  zero,
} from '../../../ir/build.js';
import type { Emitter } from '../../../ir/emitter.js';
import { integerKindOf, isReinterpretation } from '../../../ir/marks.js';
import type { Expr, ExprOf, Kernel, StatementOf } from '../../../ir/nodes.js';
import { mapOperands } from '../../../ir/rewrite.js';
import { F32, I32 } from '../../../ir/types.js';
import { findInKernel } from '../../../ir/walk.js';
import { Twins, type Pair } from '../twins.js';
import {
  Demand,
  holdsIntegers,
  isOrdering,
  uncompared,
  viewOf,
  type CarryRules,
  type Sink,
  type View,
} from './demand.js';

interface Carried {
  readonly value: Expr;
  readonly carry: Expr;
}

const OPERATIONS: Record<string, string> = { '+': 'carryOfSum', '-': 'carryOfDifference', '*': 'carryOfProduct' };

/** The magnitude of −2^31, and its quotient by −1, come out negative. */
function carryOfBuiltin(call: ExprOf<'builtin'>): Expr {
  if (['wrapToI32', 'ifSmall'].includes(call.name)) return builtin('carryOfFloat', F32, call.args[0]);
  const [a, b = literal('i32', -1)] = call.args;
  return convert(allOf([binary('==', a, literal('i32', -(2 ** 31))), binary('==', b, literal('i32', -1))]), 'f32');
}

export function trackCarries(kernel: Kernel, rules: CarryRules): Kernel {
  const sinks = findInKernel(kernel, rules.sinkAt);
  if (sinks.length === 0) return kernel;
  const tracker = new Tracker(kernel, rules, sinks);
  return sinks.some((sink) => tracker.demand.hasCarry(sink.of, viewOf(sink))) ? tracker.rewrite(kernel) : kernel;
}

class Tracker extends Twins {
  readonly demand: Demand;
  protected readonly needed: Set<Source>;
  /** The rules know expressions as they were. */
  private readonly originals = new Map<Expr, Expr>();

  constructor(
    kernel: Kernel,
    private readonly rules: CarryRules,
    sinks: readonly Sink[],
  ) {
    super('Carry', F32);
    const changesWithType = (expr: Expr): boolean => rules.changesWithType(this.originals.get(expr) ?? expr);
    this.demand = new Demand(kernel, { ...rules, changesWithType }, sinks);
    this.needed = this.demand.needed;
  }

  protected lower(expr: Expr, out: Emitter, original: Expr): Expr {
    this.originals.set(expr, original);
    const sink = this.rules.sinkAt(expr);
    if (!sink || !this.demand.hasCarry(sink.of, viewOf(sink))) return expr;
    const { value, carry } = this.carried(sink.of, out, viewOf(sink));
    const replaced = sink.replace(convert({ ...value, readings: undefined }, sink.reading.as), carry, out);
    this.originals.set(replaced, original);
    return replaced;
  }

  protected changesTwin({ place, value: { overflow } }: StatementOf<'store'>): boolean {
    return holdsIntegers(place.type) && !(overflow && this.rules.keepsCarry?.(overflow));
  }

  protected paired(expr: Expr, out: Emitter): Pair {
    const { value, carry } = this.carried(expr, out);
    return { value, twin: carry };
  }

  private carried(expr: Expr, out: Emitter, view: View = {}): Carried {
    const none = zero(this.twinType(expr.type));
    if (!this.demand.hasCarry(expr, view)) return { value: expr, carry: none };
    const { as = integerKindOf(expr), readings = expr.readings?.length ?? 0 } = view;
    if (this.rules.ordersWhole && readings === 0 && isOrdering(expr))
      return this.ordered(expr as ExprOf<'builtin'>, out);
    const isFollowed = readings === 0 && (!expr.overflow || this.rules.follows(expr.overflow));
    if (isFollowed && isReinterpretation(expr)) {
      const { value, carry } = this.carried(expr.operand, out, { as });
      return { value: { ...expr, operand: value }, carry };
    }
    const own =
      isFollowed && this.demand.hasCarry(expr, { readings }) ? this.own(expr, out) : { value: expr, carry: none };
    if (as === (expr.readings?.[readings - 1]?.as ?? integerKindOf(expr))) return own;
    // As a u32, a negative number has lost a carry. As an i32, one from 2^31 on has gained one.
    const value = out.temporary('bits', own.value);
    const topBit = convert(binary('>>', convert(value, 'u32'), literal('u32', 31)), 'f32');
    return { value, carry: binary(as === 'u32' ? '-' : '+', own.carry, topBit) };
  }

  /** The magnitude of a number is the larger of it and its negative. */
  private ordered({ name, args, readings }: ExprOf<'builtin'>, out: Emitter): Carried {
    const held = ({ value, carry }: Carried): Carried => ({
      value: out.temporary('operand', { ...value, readings: undefined }),
      carry: out.temporary('carry', carry),
    });
    const [a, given] = args.map((arg) => held(this.carried(arg, out, uncompared(arg))));
    const b =
      given ??
      held({
        value: unary('-', a.value),
        carry: builtin('carryOfDifference', F32, zero(I32), zero(F32), a.value, a.carry),
      });
    const order = name === 'min' ? '<' : '>';
    const byBits = binary('==', a.carry, b.carry);
    const isFirst = out.temporary(
      'isFirst',
      select(byBits, binary(order, a.value, b.value), binary(order, a.carry, b.carry)),
    );
    return { value: { ...select(isFirst, a.value, b.value), readings }, carry: select(isFirst, a.carry, b.carry) };
  }

  /** In the expression's own type, before any reading. */
  private own(expr: Expr, out: Emitter): Carried {
    if (expr.kind === 'load') {
      const place = out.temporaryIndices(expr.place);
      return { value: { ...expr, place }, carry: load(this.twinPlace(place)) };
    }
    const parts: Carried[] = [];
    const value = mapOperands(expr, (operand) => {
      const part = this.carried(operand, out);
      const isRepeated = expr.overflow !== undefined || (expr.kind === 'select' && parts.length === 0);
      parts.push(isRepeated ? { ...part, value: out.temporary('operand', part.value) } : part);
      return parts.at(-1)!.value;
    });
    const carries = parts.map(({ carry }) => carry);
    if (value.kind === 'construct') return { value, carry: construct(this.twinType(expr.type), carries) };
    if (value.kind === 'member') return { value, carry: member(carries[0], value.index) };
    if (value.kind === 'select') return { value, carry: select(value.condition, carries[1], carries[2]) };
    if (value.kind === 'builtin') return { value, carry: carryOfBuiltin(value) };
    const operands = value.kind === 'unary' ? [{ value: zero(expr.type), carry: zero(F32) }, ...parts] : parts;
    const name = OPERATIONS[(value as ExprOf<'binary' | 'unary'>).operator];
    return { value, carry: builtin(name, F32, ...operands.flatMap((operand) => [operand.value, operand.carry])) };
  }
}
