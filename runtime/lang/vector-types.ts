// The `in out` annotations spare tsc from comparing hundreds of swizzles whenever it relates two vectors.
import type { Size } from './data-type.js';
import type { i32, ScalarName, u32 } from './scalars.js';

type Swizzles<Position extends string, Colour extends string, One, Two, Three, Four> = Record<Position | Colour, One> &
  Readonly<Record<`${Position}${Position}` | `${Colour}${Colour}`, Two>> &
  Readonly<Record<`${Position}${Position}${Position}` | `${Colour}${Colour}${Colour}`, Three>> &
  Readonly<Record<`${Position}${Position}${Position}${Position}` | `${Colour}${Colour}${Colour}${Colour}`, Four>>;

type Integers = {
  readonly x: i32 | u32;
};

/** A vector's methods give a new one. They work by component, and repeat a scalar operand. */
interface Arithmetic<Self, S, N extends Size, Key extends string, Mask> {
  [index: number]: S;
  add(other: Self | number): Self;
  sub(other: Self | number): Self;
  mul(other: Self | number): Self;
  /** This row vector times a matrix. */
  mul<Columns extends Size>(matrix: Mat<Columns, N, S>): VecOf<Columns, S>;
  /** Integers truncate, and give 0 for a zero divisor. */
  div(other: Self | number): Self;
  /** As `%`. Integers give 0 for a zero divisor. */
  mod(other: Self | number): Self;
  neg(): Self;
  /** A copy with some components replaced. */
  with(components: Partial<Record<Key, number>>): Self;
  eq(other: Self | number): Mask;
  ne(other: Self | number): Mask;
  lt(other: Self | number): Mask;
  le(other: Self | number): Mask;
  gt(other: Self | number): Mask;
  ge(other: Self | number): Mask;
  and(this: Integers, other: Self | number): Self;
  or(this: Integers, other: Self | number): Self;
  xor(this: Integers, other: Self | number): Self;
  not(this: Integers): Self;
  shl(this: Integers, count: Self | number): Self;
  /** Keeps the sign of an i32, and fills a u32 with zeros. */
  shr(this: Integers, count: Self | number): Self;
}

interface Logic<Self, Key extends string> {
  [index: number]: boolean;
  with(components: Partial<Record<Key, boolean>>): Self;
  eq(other: Self | boolean): Self;
  ne(other: Self | boolean): Self;
  and(other: Self | boolean): Self;
  or(other: Self | boolean): Self;
  xor(other: Self | boolean): Self;
  not(): Self;
}

type XY = 'x' | 'y';
type XYZ = XY | 'z';
type XYZW = XYZ | 'w';
type RG = 'r' | 'g';
type RGB = RG | 'b';
type RGBA = RGB | 'a';

/** Two numbers. */
export interface Vec2<in out S>
  extends Arithmetic<Vec2<S>, S, 2, XY, Bool2>, Swizzles<XY, RG, S, Vec2<S>, Vec3<S>, Vec4<S>> {
  readonly __shape: [2, ScalarName<S>];
}
/** Three numbers. */
export interface Vec3<in out S>
  extends Arithmetic<Vec3<S>, S, 3, XYZ, Bool3>, Swizzles<XYZ, RGB, S, Vec2<S>, Vec3<S>, Vec4<S>> {
  readonly __shape: [3, ScalarName<S>];
}
/** Four numbers. */
export interface Vec4<in out S>
  extends Arithmetic<Vec4<S>, S, 4, XYZW, Bool4>, Swizzles<XYZW, RGBA, S, Vec2<S>, Vec3<S>, Vec4<S>> {
  readonly __shape: [4, ScalarName<S>];
}

/** Two booleans. */
export interface Bool2 extends Logic<Bool2, XY>, Swizzles<XY, RG, boolean, Bool2, Bool3, Bool4> {
  readonly __shape: [2, 'bool'];
}
/** Three booleans. */
export interface Bool3 extends Logic<Bool3, XYZ>, Swizzles<XYZ, RGB, boolean, Bool2, Bool3, Bool4> {
  readonly __shape: [3, 'bool'];
}
/** Four booleans. */
export interface Bool4 extends Logic<Bool4, XYZW>, Swizzles<XYZW, RGBA, boolean, Bool2, Bool3, Bool4> {
  readonly __shape: [4, 'bool'];
}

/** The vector of `N` components of type `S`. */
export type VecOf<N extends Size, S> = { 2: Vec2<S>; 3: Vec3<S>; 4: Vec4<S> }[N];

/** Matrices are column-major: `m[c]` is a column. */
export interface Mat<in out Columns extends Size, in out Rows extends Size, in out S> {
  readonly __shape: `mat${Columns}x${Rows}${'__f16' extends keyof S ? 'h' : 'f'}`;
  [column: number]: VecOf<Rows, S>;
  /** The number of columns. */
  readonly length: Columns;
  add(other: Mat<Columns, Rows, S>): Mat<Columns, Rows, S>;
  sub(other: Mat<Columns, Rows, S>): Mat<Columns, Rows, S>;
  mul(vector: VecOf<Columns, S>): VecOf<Rows, S>;
  mul(factor: number): Mat<Columns, Rows, S>;
  mul<Others extends Size>(other: Mat<Others, Columns, S>): Mat<Others, Rows, S>;
}

/** Any vector of that size and kind. It looks at the shape alone, and so is quick to check. */
export interface Shaped<N extends Size, Kind> {
  readonly __shape: [N, Kind];
}
/** Any vector of floats. */
export type FloatVector = Shaped<Size, 'f32' | 'f16'>;
/** Any vector of integers. */
export type IntegerVector = Shaped<Size, 'i32' | 'u32'>;
/** Any vector of numbers. */
export type NumberVector<N extends Size = Size> = Shaped<N, 'f32' | 'f16' | 'i32' | 'u32'>;
/** Any vector. */
export type AnyVector<N extends Size = Size> = Shaped<N, string>;
