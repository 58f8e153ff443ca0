import type { Expr } from '../ir/nodes.js';
import type { ScalarKind, Type } from '../ir/types.js';
import type { Body, Term } from './term.js';
import type { Signature } from './signature.js';

export type ComputeDialect = '430' | '310es';
export type GlslDialect = ComputeDialect | '300es';
export type Dialect = 'wgsl' | GlslDialect | 'js';

/** A call in the IR: a `builtin` expression, or a `subgroup` statement with its result's type. */
export interface Call {
  readonly name: string;
  readonly args: readonly Expr[];
  readonly type: Type;
}

export interface Site extends Call {
  readonly dialect: Dialect;
  /** The scalar that the first argument is made of. */
  readonly scalar: ScalarKind;
  /** Declares it once, outside the kernel, and gives the name to use. `source` is a value, or in GLSL a whole function. */
  helper(name: string, source: string): string;
}

/**
 * A function's name, or code made from the printed arguments; `undefined` where this call must be expanded instead.
 * The code needs no parentheses around it. A shader's uses each argument once, where any expression may stand.
 */
export type Spelling = string | ((args: readonly string[], site: Site) => string | undefined);

/** Builds the result from simpler IR, which may hold other builtins. Each argument may be used many times. */
export type Expansion = (args: readonly Term[], body: Body) => Term;

export interface Builtin {
  readonly signature: Signature;
  readonly wgsl?: Spelling;
  readonly glsl?: Spelling;
  /**
   * One component of the result, from that component of each argument: a name or a literal that is not negative or is
   * in parentheses. An integer result is in its type's range; a float is a double that the target rounds.
   */
  readonly js?: Spelling;
  /** For every dialect that has no spelling. */
  readonly expand?: Expansion;
}

export type BuiltinTable = Readonly<Record<string, Builtin>>;
