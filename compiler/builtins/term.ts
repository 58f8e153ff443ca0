// A small notation for writing polyfills as IR.
import { binary, builtin, construct, convert, filled, member, read, select, splat, unary } from '../ir/build.js';
import type { BinaryOperator, Expr } from '../ir/nodes.js';
import { assign, countedLoop, when } from '../ir/statements.js';
import { memberCount, scalarOf, vectorType, withScalar, type ScalarKind, type Size, type Type } from '../ir/types.js';
import { Emitter } from '../ir/emitter.js';
import type { Dialect } from './builtin.js';

export type Operand = Term | number;

/** An expression. A number or scalar that it is combined with takes its shape. */
export class Term {
  constructor(readonly expr: Expr) {}

  get type(): Type {
    return this.expr.type;
  }
  get scalar(): ScalarKind {
    return scalarOf(this.type);
  }
  /** A vector's components, a matrix's columns, or a scalar alone. */
  get parts(): Term[] {
    const length = memberCount(this.type);
    return length ? Array.from({ length }, (_, index) => new Term(member(this.expr, index))) : [this];
  }

  /** The operand in this term's shape; a number takes its scalar type too. */
  like(operand: Operand): Term {
    return new Term(typeof operand === 'number' ? filled(this.type, operand) : splat(operand.expr, this.type));
  }
  op(operator: BinaryOperator, other: Operand): Term {
    return new Term(binary(operator, this.expr, this.like(other).expr));
  }
  add(other: Operand): Term {
    return this.op('+', other);
  }
  sub(other: Operand): Term {
    return this.op('-', other);
  }
  mul(other: Operand): Term {
    return this.op('*', other);
  }
  div(other: Operand): Term {
    return this.op('/', other);
  }
  and(other: Operand): Term {
    return this.op(this.scalar === 'bool' && this.type.kind === 'scalar' ? '&&' : '&', other);
  }
  or(other: Operand): Term {
    return this.op(this.scalar === 'bool' && this.type.kind === 'scalar' ? '||' : '|', other);
  }
  shl(count: Operand): Term {
    return this.op('<<', this.to('u32').like(count));
  }
  shr(count: Operand): Term {
    return this.op('>>', this.to('u32').like(count));
  }
  lt(other: Operand): Term {
    return this.op('<', other);
  }
  gt(other: Operand): Term {
    return this.op('>', other);
  }
  eq(other: Operand): Term {
    return this.op('==', other);
  }
  ne(other: Operand): Term {
    return this.op('!=', other);
  }
  neg(): Term {
    return this.scalar === 'u32' ? this.like(0).sub(this) : new Term(unary('-', this.expr));
  }
  not(): Term {
    return new Term(unary(this.scalar === 'bool' ? '!' : '~', this.expr));
  }
  to(scalar: ScalarKind): Term {
    return new Term(convert(this.expr, scalar));
  }
  /** This, but `other` where the condition holds. */
  unless(condition: Term, other: Operand): Term {
    return new Term(select(condition.expr, this.like(other).expr, this.expr));
  }
  /** A builtin whose arguments and result are all of this term's type. */
  call(name: string, ...rest: Operand[]): Term {
    return apply(name, this.type, this, ...rest.map((operand) => this.like(operand)));
  }
  /** The bits of an f32, as a u32. */
  bits(): Term {
    return apply('bitcastToU32', withScalar(this.type, 'u32'), this);
  }
  /** The f32 that has these bits. */
  asFloat(): Term {
    return apply('bitcastToF32', withScalar(this.type, 'f32'), this);
  }
}

export function apply(name: string, type: Type, ...args: Term[]): Term {
  return new Term(builtin(name, type, ...args.map((arg) => arg.expr)));
}

export function compose(type: Type, parts: readonly Term[]): Term {
  const exprs = parts.map((part) => part.expr);
  return new Term(construct(type, exprs));
}

/** A vector of the scalars, or a single one as it is. */
export function gather(parts: readonly Term[]): Term {
  return parts.length === 1 ? parts[0] : compose(vectorType(parts[0].scalar, parts.length as Size), parts);
}

export const sum = (terms: readonly Term[]): Term => terms.reduce((total, term) => total.add(term));

/** The coefficients start with the constant one. */
export function polynomial(x: Term, coefficients: readonly number[]): Term {
  return coefficients.map((value) => x.like(value)).reduceRight((higher, value) => higher.mul(x).add(value));
}

export interface Mutable {
  readonly value: Term;
  set(value: Operand): void;
}

/** The statements in front of an expansion's result. */
export class Body {
  constructor(
    readonly dialect: Dialect,
    private out: Emitter,
  ) {}

  let(name: string, value: Term): Term {
    return new Term(read(this.out.bind(name, value.expr)));
  }

  var(name: string, initial: Term): Mutable {
    const variable = this.out.local(name, initial.expr);
    const set = (value: Operand): void => this.out.emit(assign(variable, initial.like(value).expr, this.out.span));
    return { value: new Term(read(variable)), set };
  }

  if(condition: Term, then: () => void): void {
    this.out.emit(when(condition.expr, this.nest(then).statements, this.out.span));
  }

  while(condition: Term, iteration: () => void): void {
    const { statements: body, span } = this.nest(iteration);
    this.out.emit({ kind: 'loop', label: { name: 'steps' }, condition: condition.expr, body, continuing: [], span });
  }

  repeat(times: number, iteration: () => void): void {
    const { statements, span } = this.nest(iteration);
    this.out.emit(...countedLoop(times, span, () => statements));
  }

  private nest(build: () => void): Emitter {
    const [outer, inner] = [this.out, new Emitter(this.out.span)];
    this.out = inner;
    build();
    this.out = outer;
    return inner;
  }
}
