// For passes that keep a second number beside some numbers, wherever those go. A variable gets a twin, and a function
// more parameters and a pair for a result.
import { flowsOf, type Source } from '../../analysis/flows.js';
import { construct, member, movedTo, read } from '../../ir/build.js';
import { addTo, cached } from '../../ir/collections.js';
import { lowerExpressions, type Emitter } from '../../ir/emitter.js';
import type { Block, Expr, ExprOf, Func, Kernel, Place, Statement, StatementOf, Variable } from '../../ir/nodes.js';
import { arrayType, containsType, type Type } from '../../ir/types.js';
import { calledFunctions, someExpr } from '../../ir/walk.js';
import { layoutOf } from '../../memory/layout.js';

export interface Pair {
  readonly value: Expr;
  readonly twin: Expr;
}

/** The origin of a twin that an expression makes itself. */
export const OWN = 'a twin of its own';

/** A larger local has no twin in a shader, where that might not fit. */
const LARGEST_TWIN = 256;

export const hasRoomInShader = (type: Type): boolean => layoutOf(type).size <= LARGEST_TWIN;

/** The variables and functions that a twin may pass through, on its way to one of the `wanted`. */
export function sourcesWithTwins(
  kernel: Kernel,
  originsOf: (value: Expr) => readonly Source[],
  wanted: readonly Source[],
  hasRoom: (type: Type) => boolean,
): Set<Source> {
  const readers = new Map<Source, Source[]>();
  const inputs = new Map<Source, Source[]>();
  for (const { into, value } of flowsOf(kernel)) {
    const isVariable = typeof into === 'object' && 'space' in into;
    if (isVariable && !((into.space === 'local' || into.space === 'value') && hasRoom(into.type))) continue;
    for (const origin of originsOf(value)) {
      addTo(readers, origin, into);
      addTo(inputs, into, origin);
    }
  }
  const tracked = new Set(readers.get(OWN));
  for (const source of tracked) for (const reader of readers.get(source) ?? []) tracked.add(reader);
  const needed = new Set<Source>();
  const need = (source: Source): unknown => tracked.has(source) && needed.add(source);
  wanted.forEach(need);
  for (const source of needed) inputs.get(source)?.forEach(need);
  return needed;
}

export abstract class Twins {
  /** The variables and functions that have twins. */
  protected abstract readonly needed: Set<Source>;
  private readonly twins = new Map<Variable, Variable>();
  private readonly functions = new Map<Func, Func>();

  /** `suffix` ends the names of twins, and `leaf` is the twin of anything but a struct or an array. */
  constructor(
    private readonly suffix: string,
    private readonly leaf: Type,
  ) {}

  protected abstract paired(expr: Expr, out: Emitter): Pair;
  /** Rewrites the expressions that use a twin. */
  protected abstract lower(expr: Expr, out: Emitter, original: Expr): Expr;
  protected abstract changesTwin(store: StatementOf<'store'>): boolean;

  rewrite(kernel: Kernel): Kernel {
    for (const func of calledFunctions(kernel.body)) this.func(func);
    return { ...kernel, body: this.body(kernel.body) };
  }

  protected twinType(type: Type): Type {
    if (type.kind === 'array') return { ...arrayType(this.twinType(type.element), type.length), sizedBy: type.sizedBy };
    if (type.kind !== 'struct') return this.leaf;
    const fields = type.fields.map((field) => ({ ...field, type: this.twinType(field.type) }));
    return { kind: 'struct', name: `${type.name}${this.suffix}`, fields };
  }

  protected twinOf(variable: Variable): Variable {
    // An array's twin has its name, so that the checked CPU takes an index out of range in both for one finding.
    const hasArray = containsType(variable.type, ({ kind }) => kind === 'array');
    const name = hasArray ? variable.name : `${variable.name}${this.suffix}`;
    return cached(this.twins, variable, () => ({ ...variable, name, type: this.twinType(variable.type) }));
  }

  protected twinPlace(place: Place): Place {
    return movedTo(place, this.twinOf(place.root));
  }

  /** Declares a constant that has a twin. */
  protected bindPair(name: string, { value, twin }: Pair, out: Emitter): Expr {
    const variable = out.bind(name, value);
    this.needed.add(variable);
    out.emit({ kind: 'let', variable: this.twinOf(variable), value: twin, span: out.span });
    return read(variable);
  }

  private func(func: Func): void {
    const { needed } = this;
    const twins = func.parameters.filter((each) => needed.has(each)).map((each) => this.twinOf(each));
    const fields = [
      { name: 'value', type: func.returns },
      { name: this.suffix.toLowerCase(), type: this.twinType(func.returns) },
    ];
    const pair: Type | undefined = needed.has(func)
      ? { kind: 'struct', name: `With${this.suffix}`, fields }
      : undefined;
    const parameters = [...func.parameters, ...twins];
    this.functions.set(func, { ...func, parameters, returns: pair ?? func.returns, body: this.body(func.body, pair) });
  }

  private body(body: Block, pair?: Type): Block {
    return lowerExpressions(
      body,
      (expr, out, original) => this.lower(expr.kind === 'call' ? this.call(expr, out) : expr, out, original),
      (statement, out) => this.statement(statement, out, pair),
    );
  }

  private statement(statement: Statement, out: Emitter, pair?: Type): Statement | Block {
    const { needed } = this;
    if (statement.kind === 'return' && pair && statement.value) {
      const { value, twin } = this.paired(statement.value, out);
      return { ...statement, value: construct(pair, [value, twin]) };
    }
    if ((statement.kind === 'let' || statement.kind === 'var') && needed.has(statement.variable)) {
      const { value, twin } = this.paired(statement.value, out);
      return [
        { ...statement, variable: this.twinOf(statement.variable), value: twin },
        { ...statement, value },
      ];
    }
    if (statement.kind !== 'store' || !needed.has(statement.place.root) || !this.changesTwin(statement))
      return statement;
    const place = out.temporaryIndices(statement.place);
    const { value, twin } = this.paired(statement.value, out);
    // The value may read the twin, and the twin the variable.
    const twinPlace = this.twinPlace(place);
    const readsTwin = someExpr(value, (expr) => expr.kind === 'load' && expr.place.root === twinPlace.root);
    const stored = readsTwin ? read(out.bind('stored', value)) : value;
    return [
      { ...statement, place: twinPlace, value: twin },
      { ...statement, place, value: stored },
    ];
  }

  private call(call: ExprOf<'call'>, out: Emitter): Expr {
    const { needed } = this;
    const twins: Expr[] = [];
    const args = call.args.map((arg, k) => {
      if (!needed.has(call.callee.parameters[k])) return arg;
      const { value, twin } = this.paired(arg, out);
      twins.push(twin);
      return value;
    });
    const callee = this.functions.get(call.callee)!;
    const result = { ...call, type: callee.returns, callee, args: [...args, ...twins] };
    if (!needed.has(call.callee)) return result;
    const pair = read(out.bind('pair', { ...result, readings: undefined }));
    const value = this.bindPair(callee.name, { value: member(pair, 0), twin: member(pair, 1) }, out);
    return { ...value, readings: call.readings };
  }
}
