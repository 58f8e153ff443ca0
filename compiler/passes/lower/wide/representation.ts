// For passes that hold some scalars in another type, wherever they lie: in variables, structs, arrays and functions.
import { flowsOf, ingredientsOf, sourceOf, type Source } from '../../../analysis/flows.js';
import { construct, follow, load, movedTo, placeOf, zero } from '../../../ir/build.js';
import { addTo, cached } from '../../../ir/collections.js';
import { Emitter, lowerExpressions } from '../../../ir/emitter.js';
import type { Block, Expr, Func, Kernel, Place, Statement, Variable } from '../../../ir/nodes.js';
import { mapExpressions, mapOperands } from '../../../ir/rewrite.js';
import { memberType, sameType, type Type } from '../../../ir/types.js';
import { expressionsOf, operandsOf } from '../../../ir/walk.js';
import { assemble, mapLeafTypes } from '../retype.js';

/** Where a scalar came from: an expression of the kernel as it was, and the fields that lead into that. */
export interface Origin {
  readonly expr: Expr;
  readonly fields: readonly number[];
}

export interface Representation {
  /** What holds a scalar in that variable, in that function's result, or in a value that is made there. */
  leafType(leaf: Type, holder: Variable | Func | Expr): Type;
  /** Rewrites a literal or an operation, whose operands may each be held in any way. Undefined for the usual way. */
  lower(original: Expr, operands: readonly Expr[], out: Emitter): Expr | undefined;
  /** Takes a scalar from one way of holding it to another. */
  convert(value: Expr, to: Type, origin: Origin, out: Emitter): Expr;
  /** Whether an expression's value must go back to its own type at once. */
  keepsType?(original: Expr): boolean;
  /** For a variable that needs more than a new type. */
  complete?(changed: Variable, original: Variable): Variable;
}

/** The expressions that the seeds' values are made of, and the variables and functions that they come through. */
export function feeding(
  kernel: Kernel,
  seeds: readonly Expr[],
  isFollowed: (expr: Expr) => boolean,
): Set<Expr | Source> {
  const assigned = new Map<Source, Expr[]>(kernel.constants.map(({ variable, value }) => [variable, [value]]));
  for (const { into, value } of seeds.length > 0 ? flowsOf(kernel) : []) addTo(assigned, into, value);
  const found = new Set<Expr | Source>();
  const pending = [...seeds];
  for (const expr of pending) {
    if (found.has(expr) || !isFollowed(expr)) continue;
    const source = sourceOf(expr);
    const inputs = source ? (found.has(source) ? [] : (assigned.get(source) ?? [])) : ingredientsOf(expr);
    found.add(expr).add(source ?? expr);
    for (const input of inputs) pending.push(input);
  }
  return found;
}

export function represent(kernel: Kernel, representation: Representation): Kernel {
  const rewriter = new Rewriter(representation);
  const constants = kernel.constants.map(({ variable, value }) => {
    const [{ value: lowered }] = rewriter.block([{ kind: 'let', variable, value, span: variable.span }]) as [
      Statement & { kind: 'let' },
    ];
    return { variable: rewriter.variable(variable), value: lowered };
  });
  return {
    ...kernel,
    parameters: kernel.parameters.map((each) => rewriter.variable(each)),
    shared: kernel.shared.map((each) => rewriter.variable(each)),
    constants,
    body: rewriter.block(kernel.body),
  };
}

class Rewriter {
  private readonly variables = new Map<Variable, Variable>();
  private readonly functions = new Map<Func, Func>();

  constructor(private readonly representation: Representation) {}

  private typeIn(holder: Variable | Func | Expr, type: Type): Type {
    return mapLeafTypes(type, (leaf) => this.representation.leafType(leaf, holder));
  }

  variable(original: Variable): Variable {
    return cached(this.variables, original, () => {
      const type = this.typeIn(original, original.type);
      if (type === original.type) return original;
      return this.representation.complete?.({ ...original, type }, original) ?? { ...original, type };
    });
  }

  private place(place: Place): Place {
    const root = this.variable(place.root);
    return root === place.root ? place : movedTo(place, root);
  }

  private func(original: Func): Func {
    return cached(this.functions, original, () => {
      const returns = this.typeIn(original, original.returns);
      const parameters = original.parameters.map((each) => this.variable(each));
      return { ...original, parameters, returns, body: this.block(original.body, returns) };
    });
  }

  block(block: Block, returns?: Type): Block {
    return lowerExpressions(
      block,
      (expr, out, original) => {
        const value = expr.kind === original.kind ? this.expr(expr, original, out) : expr;
        if (!this.representation.keepsType?.(original)) return value;
        // The marks still say how it is read.
        return { ...this.fit(value, original.type, { expr: original, fields: [] }, out), readings: original.readings };
      },
      (statement, out, original) => this.statement(statement, original, out, returns),
    );
  }

  /** The value in exactly that type. */
  private fit(value: Expr, type: Type, origin: Origin, out: Emitter): Expr {
    if (sameType(value.type, type)) return value;
    if (type.kind !== 'array' && type.kind !== 'struct') return this.representation.convert(value, type, origin, out);
    if (value.kind === 'zero') return zero(type);
    const inside = (fields: readonly number[]): Origin => ({ ...origin, fields: [...origin.fields, ...fields] });
    if (value.kind === 'construct') {
      const fitPart = (part: Expr, k: number): Expr =>
        this.fit(part, memberType(type, k), inside(type.kind === 'struct' ? [k] : []), out);
      return construct(type, value.parts.map(fitPart));
    }
    const whole = placeOf(out.bind('whole', value));
    return assemble(type, out, (path, leaf, inner) => {
      const fields = path.flatMap((step) => (step.kind === 'field' ? step.field : []));
      return this.fit(load(follow(whole, path)), leaf, inside(fields), inner);
    });
  }

  /** Fits each of a node's parts to the type that `typeOf` gives, or else to the one that it had. */
  private fitter(originals: readonly Expr[], out: Emitter, typeOf: (k: number) => Type | undefined) {
    let position = 0;
    return (part: Expr): Expr => {
      const expr = originals[position];
      return this.fit(part, typeOf(position++) ?? expr.type, { expr, fields: [] }, out);
    };
  }

  private expr(expr: Expr, original: Expr, out: Emitter): Expr {
    const fitted = (typeOf: (k: number) => Type | undefined): Expr =>
      mapOperands(expr, this.fitter(operandsOf(original), out, typeOf));
    switch (expr.kind) {
      case 'load': {
        const place = this.place((fitted(() => undefined) as typeof expr).place);
        return place === expr.place ? expr : { ...expr, place, type: place.type };
      }
      case 'length':
        return { ...expr, buffer: this.variable(expr.buffer) };
      case 'zero':
        return { ...expr, type: this.typeIn(original, expr.type) };
      case 'member':
        return { ...expr, type: memberType(expr.of.type, expr.index) };
      case 'call': {
        const callee = this.func(expr.callee);
        return { ...(fitted((k) => callee.parameters[k].type) as typeof expr), callee, type: callee.returns };
      }
      case 'select': {
        const type = this.typeIn(original, expr.type);
        return { ...fitted((k) => (k > 0 ? type : undefined)), type };
      }
      case 'construct': {
        if (expr.type.kind !== 'array' && expr.type.kind !== 'struct') return fitted(() => undefined);
        const type = this.typeIn(original, expr.type);
        return { ...fitted((k) => memberType(type, k)), type };
      }
      default:
        return this.representation.lower(original, operandsOf(expr), out) ?? fitted(() => undefined);
    }
  }

  private statement(given: Statement, original: Statement, out: Emitter, returns?: Type): Statement {
    // A loop has only conditions, and lowering may have moved those.
    if (given.kind === 'loop') return given;
    let statement = given;
    if ('variable' in statement) statement = { ...statement, variable: this.variable(statement.variable) };
    if ('result' in statement && statement.result)
      statement = { ...statement, result: this.variable(statement.result) };
    if ('place' in statement) statement = { ...statement, place: this.place(statement.place) };
    const originals = expressionsOf(original);
    const typeOf = (k: number): Type | undefined => {
      if ('variable' in statement) return statement.variable.type;
      if (statement.kind === 'store') return k === originals.length - 1 ? statement.place.type : undefined;
      return statement.kind === 'return' ? returns : undefined;
    };
    return mapExpressions(statement, this.fitter(originals, out, typeOf));
  }
}
