import { scalarType, vectorType, type MatrixType, type ScalarKind, type Size, type Type } from '../ir/types.js';

/**
 * A parameter or result, in terms of a call's scalar `S` and its number of components `N`:
 * - `T` is S, or a vector of N of them; a scalar argument among vectors is repeated.
 * - `S` is the scalar alone.
 * - `{ scalar }` is like T but of that scalar; with `size` it is exactly that many components (1 is a scalar).
 * - `matrix` is any matrix of S, `square` a square one, and `transposed` the argument's with its sides swapped.
 */
export type Slot =
  'T' | 'S' | 'matrix' | 'square' | 'transposed' | { readonly scalar: ScalarKind; readonly size?: 1 | Size };

/** All that the front end needs to type a call. The arguments in the IR have exactly these types. */
export interface Signature {
  readonly parameters: readonly Slot[];
  readonly result: Slot;
  /** What S may be. Integer arguments become f32 where this has no integer. */
  readonly scalars: readonly ScalarKind[];
  /** What N may be. Default: 1 to 4. */
  readonly sizes?: readonly (1 | Size)[];
  /** `always`: the result is a whole number, and may serve as an integer. `ifArgumentsAre`: as for `abs` or `clamp`. */
  readonly whole?: 'always' | 'ifArgumentsAre';
  /** It sees only bits, so the sign of an integer argument need not be known. */
  readonly bits?: boolean;
  /** The positions of arguments that must be build-time constants. They are literals in the IR. */
  readonly constantArguments?: readonly number[];
  /** Such a call is a statement, not an expression. */
  readonly effect?: 'subgroup';
}

/** What S and N are in one call. */
export interface Binding {
  readonly scalar: ScalarKind;
  readonly size: 1 | Size;
  readonly matrix?: MatrixType;
}

const shaped = (scalar: ScalarKind, size: 1 | Size): Type =>
  size === 1 ? scalarType(scalar) : vectorType(scalar, size);
export const followsSize = (slot: Slot): boolean =>
  slot === 'T' || (typeof slot === 'object' && slot.size === undefined);

export function typeFor(slot: Slot, { scalar, size, matrix }: Binding): Type {
  if (typeof slot === 'object') return shaped(slot.scalar, slot.size ?? size);
  if (slot === 'T' || slot === 'S') return shaped(scalar, slot === 'T' ? size : 1);
  const { columns, rows } = matrix as MatrixType;
  return {
    kind: 'matrix',
    scalar: scalar === 'f16' ? 'f16' : 'f32',
    ...(slot === 'transposed' ? { columns: rows, rows: columns } : { columns, rows }),
  };
}
