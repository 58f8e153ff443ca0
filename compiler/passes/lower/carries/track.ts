// Keeps a carry beside each integer that may wrap: how many times 2^32 its bits have lost of the number that JavaScript
// has. A variable gets a twin for its carries, and a function more parameters and a pair for a result.
import {
  allOf,
  binary,
  builtin,
  construct,
  convert,
  follow,
  literal,
  load,
  member,
  placeOf,
  read,
  select,
  unary,
  zero,
} from '../../../ir/build.js';
import { cached } from '../../../ir/collections.js';
import { lowerExpressions, type Emitter } from '../../../ir/emitter.js';
import { integerKindOf, isReinterpretation } from '../../../ir/marks.js';
import type { Block, Expr, ExprOf, Func, Kernel, Place, Statement, Variable } from '../../../ir/nodes.js';
import { mapOperands } from '../../../ir/rewrite.js';
import { arrayType, containsType, F32, I32, type Type } from '../../../ir/types.js';
import { calledFunctions, findInKernel } from '../../../ir/walk.js';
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

function carryType(type: Type): Type {
  if (type.kind === 'array') return { ...arrayType(carryType(type.element), type.length), sizedBy: type.sizedBy };
  if (type.kind !== 'struct') return F32;
  const fields = type.fields.map((field) => ({ ...field, type: carryType(field.type) }));
  return { kind: 'struct', name: `${type.name}Carries`, fields };
}

/** The magnitude of −2^31, and its quotient by −1, come out negative. */
function carryOfBuiltin(call: ExprOf<'builtin'>): Expr {
  if (call.name === 'wrapToI32') return builtin('carryOfFloat', F32, ...call.args);
  const [a, b = literal('i32', -1)] = call.args;
  return convert(allOf([binary('==', a, literal('i32', -(2 ** 31))), binary('==', b, literal('i32', -1))]), 'f32');
}

export function trackCarries(kernel: Kernel, rules: CarryRules): Kernel {
  const sinks = findInKernel(kernel, rules.sinkAt);
  if (sinks.length === 0) return kernel;
  const tracker = new Tracker(kernel, rules, sinks);
  if (!sinks.some((sink) => tracker.demand.hasCarry(sink.of, viewOf(sink)))) return kernel;
  for (const func of calledFunctions(kernel.body)) tracker.func(func);
  return { ...kernel, body: tracker.body(kernel.body) };
}

class Tracker {
  readonly demand: Demand;
  private readonly twins = new Map<Variable, Variable>();
  private readonly functions = new Map<Func, Func>();
  /** The rules know expressions as they were. */
  private readonly originals = new Map<Expr, Expr>();

  constructor(
    kernel: Kernel,
    private readonly rules: CarryRules,
    sinks: readonly Sink[],
  ) {
    const changesWithType = (expr: Expr): boolean => rules.changesWithType(this.originals.get(expr) ?? expr);
    this.demand = new Demand(kernel, { ...rules, changesWithType }, sinks);
  }

  func(func: Func): void {
    const { needed } = this.demand;
    const twins = func.parameters.filter((each) => needed.has(each)).map((each) => this.twinOf(each));
    const fields = [
      { name: 'value', type: func.returns },
      { name: 'carry', type: carryType(func.returns) },
    ];
    const pair: Type | undefined = needed.has(func) ? { kind: 'struct', name: 'Carried', fields } : undefined;
    const parameters = [...func.parameters, ...twins];
    this.functions.set(func, { ...func, parameters, returns: pair ?? func.returns, body: this.body(func.body, pair) });
  }

  body(body: Block, pair?: Type): Block {
    return lowerExpressions(
      body,
      (given, out, original) => {
        let expr = given.kind === 'call' ? this.call(given, out) : given;
        this.originals.set(expr, original);
        const sink = this.rules.sinkAt(expr);
        if (!sink || !this.demand.hasCarry(sink.of, viewOf(sink))) return expr;
        const { value, carry } = this.carried(sink.of, out, viewOf(sink));
        expr = sink.replace(convert({ ...value, readings: undefined }, sink.reading.as), carry, out);
        this.originals.set(expr, original);
        return expr;
      },
      (statement, out) => this.statement(statement, out, pair),
    );
  }

  private statement(statement: Statement, out: Emitter, pair?: Type): Statement | Block {
    const { needed } = this.demand;
    if (statement.kind === 'return' && pair && statement.value) {
      const { value, carry } = this.carried(statement.value, out);
      return { ...statement, value: construct(pair, [value, carry]) };
    }
    if ((statement.kind === 'let' || statement.kind === 'var') && needed.has(statement.variable)) {
      const { value, carry } = this.carried(statement.value, out);
      return [
        { ...statement, variable: this.twinOf(statement.variable), value: carry },
        { ...statement, value },
      ];
    }
    if (statement.kind !== 'store' || !needed.has(statement.place.root) || !holdsIntegers(statement.place.type))
      return statement;
    if (statement.value.overflow && this.rules.keepsCarry?.(statement.value.overflow)) return statement;
    const place = out.temporaryIndices(statement.place);
    const { value, carry } = this.carried(statement.value, out);
    // The value may read the twin, and the carry the variable.
    const stored = read(out.bind('stored', value));
    return [
      { ...statement, place: this.twinPlace(place), value: carry },
      { ...statement, place, value: stored },
    ];
  }

  private call(call: ExprOf<'call'>, out: Emitter): Expr {
    const { needed } = this.demand;
    const carries: Expr[] = [];
    const args = call.args.map((arg, k) => {
      if (!needed.has(call.callee.parameters[k])) return arg;
      const { value, carry } = this.carried(arg, out);
      carries.push(carry);
      return value;
    });
    const callee = this.functions.get(call.callee)!;
    const result = { ...call, type: callee.returns, callee, args: [...args, ...carries] };
    if (!needed.has(call.callee)) return result;
    const pair = read(out.bind('carried', { ...result, readings: undefined }));
    const variable = out.bind(callee.name, member(pair, 0));
    needed.add(variable);
    out.emit({ kind: 'let', variable: this.twinOf(variable), value: member(pair, 1), span: out.span });
    return { ...read(variable), readings: call.readings };
  }

  private twinOf(variable: Variable): Variable {
    // An array's twin has its name, so that the checked CPU takes an index out of range in both for one finding.
    const name = containsType(variable.type, ({ kind }) => kind === 'array') ? variable.name : `${variable.name}Carry`;
    return cached(this.twins, variable, () => ({ ...variable, name, type: carryType(variable.type) }));
  }

  private twinPlace({ root, path, span }: Place): Place {
    return follow(placeOf(this.twinOf(root), span), path);
  }

  private carried(expr: Expr, out: Emitter, view: View = {}): Carried {
    const none = zero(carryType(expr.type));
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
    if (value.kind === 'construct') return { value, carry: construct(carryType(expr.type), carries) };
    if (value.kind === 'member') return { value, carry: member(carries[0], value.index) };
    if (value.kind === 'select') return { value, carry: select(value.condition, carries[1], carries[2]) };
    if (value.kind === 'builtin') return { value, carry: carryOfBuiltin(value) };
    const operands = value.kind === 'unary' ? [{ value: zero(expr.type), carry: zero(F32) }, ...parts] : parts;
    const name = OPERATIONS[(value as ExprOf<'binary' | 'unary'>).operator];
    return { value, carry: builtin(name, F32, ...operands.flatMap((operand) => [operand.value, operand.carry])) };
  }
}
