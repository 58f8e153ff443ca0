// What a compiled kernel says of its `Const` parameters. It is part of the stored format, and of the reflection JSON.
import type { ShaderVariant, SourceLocation } from '../core/format.js';

/** `/` must leave no remainder. `div` rounds down. It and `%` take no negative number. A comparison gives 1 or 0. */
export type Operator =
  '+' | '-' | '*' | '/' | 'div' | '%' | 'min' | 'max' | '<<' | '>>' | '&' | '|' | '^' | '<' | '<=' | '==' | '!=';

/** A whole number that follows from the constants: itself, the name of a `Const` parameter, or an operation. */
export type Formula = number | string | readonly [Operator, Formula, Formula];

/** A size that must be from `least`, or else 1, to `most`. */
export interface SizeLimit extends SourceLocation {
  readonly what: string;
  readonly formula: Formula;
  readonly least?: number;
  readonly most: number;
}

/**
 * Until a kernel is specialised, a `Formula` stands for each size that depends on these: in `workgroupSize`,
 * `sharedSize`, a variant's shape, and WebGL2's scratch memory and streams. Its shaders lack the `symbol`s' definitions.
 */
export interface Constants {
  /** The source's `Const` parameters, by position in `parameters`. */
  readonly given: readonly { readonly parameter: number; readonly symbol: string }[];
  /** Uniform i32 parameters that follow the source's. Shaders work these out for themselves. */
  readonly derived: readonly { readonly parameter: number; readonly formula: Formula }[];
  readonly limits: readonly SizeLimit[];
  /** The most bytes of variables that one function has, where constants size some. A specialisation has the number. */
  readonly localBytes?: Formula;
}

/** A variant for large launches on a real GPU, in which one `Const` is a literal. Without `code` it serves only usual runs. */
export type LiteralShader = Omit<ShaderVariant, 'code'> & { readonly code?: string };

/** What WGSL promises a function for all its variables together. */
export const GUARANTEED_LOCAL_BYTES = 8192;

export type Evaluate = (formula: Formula) => number;
