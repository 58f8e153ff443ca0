import { dataType, matrixLayout, type DataType, type Size } from './data-type.js';
import { isMatrix, matrixOf, type Matrix } from './matrix.js';
import type { f16, f32 } from './scalars.js';
import type { Mat, NumberVector } from './vector-types.js';
import type { Vector } from './vector.js';

type Repeat<N extends Size, T extends unknown[]> = {
  2: [...T, ...T];
  3: [...T, ...T, ...T];
  4: [...T, ...T, ...T, ...T];
}[N];

type Make<Columns extends Size, Rows extends Size, S> = DataType<Mat<Columns, Rows, S>> & {
  /** All zero. */
  (): Mat<Columns, Rows, S>;
  (...columns: Repeat<Columns, [NumberVector<Rows>]>): Mat<Columns, Rows, S>;
  /** The top left of another matrix. What that one lacks comes from the identity. */
  (matrix: { readonly __shape: `mat${string}` }): Mat<Columns, Rows, S>;
  /** Ones on the diagonal. */
  identity(): Mat<Columns, Rows, S>;
  /** Column by column. */
  (...numbers: Repeat<Columns, Repeat<Rows, [number]>>): Mat<Columns, Rows, S>;
};

function matrixType<M>(scalar: 'f32' | 'f16', columns: Size, rows: Size): M {
  const count = columns * rows;
  const resized = (from?: Matrix): Matrix => {
    const entry = (column: number, row: number): number => Number(from?.[column]?.[row] ?? column === row);
    return matrixOf(
      scalar,
      rows,
      Array.from({ length: count }, (_, k) => entry(Math.floor(k / rows), k % rows)),
    );
  };
  const make = (...parts: (number | Vector)[]): Matrix => {
    if (isMatrix(parts[0])) return resized(parts[0]);
    const numbers = parts.flatMap((part) => (typeof part === 'number' ? part : Array.from(part, Number)));
    if (numbers.length === 0) return matrixOf(scalar, rows, new Array<number>(count).fill(0));
    if (numbers.length === count) return matrixOf(scalar, rows, numbers);
    throw new TypeError(`A matrix of ${count} numbers cannot be made from ${numbers.length}`);
  };
  return Object.assign(make, dataType(matrixLayout(scalar, columns, rows)), { identity: () => resized() }) as M;
}

export type mat2x2f = Mat<2, 2, f32>;
/** Two columns of two f32. */
export const mat2x2f: Make<2, 2, f32> = /* @__PURE__ */ matrixType('f32', 2, 2);
export type mat2x3f = Mat<2, 3, f32>;
/** Two columns of three f32. */
export const mat2x3f: Make<2, 3, f32> = /* @__PURE__ */ matrixType('f32', 2, 3);
export type mat2x4f = Mat<2, 4, f32>;
/** Two columns of four f32. */
export const mat2x4f: Make<2, 4, f32> = /* @__PURE__ */ matrixType('f32', 2, 4);
export type mat3x2f = Mat<3, 2, f32>;
/** Three columns of two f32. */
export const mat3x2f: Make<3, 2, f32> = /* @__PURE__ */ matrixType('f32', 3, 2);
export type mat3x3f = Mat<3, 3, f32>;
/** Three columns of three f32. */
export const mat3x3f: Make<3, 3, f32> = /* @__PURE__ */ matrixType('f32', 3, 3);
export type mat3x4f = Mat<3, 4, f32>;
/** Three columns of four f32. */
export const mat3x4f: Make<3, 4, f32> = /* @__PURE__ */ matrixType('f32', 3, 4);
export type mat4x2f = Mat<4, 2, f32>;
/** Four columns of two f32. */
export const mat4x2f: Make<4, 2, f32> = /* @__PURE__ */ matrixType('f32', 4, 2);
export type mat4x3f = Mat<4, 3, f32>;
/** Four columns of three f32. */
export const mat4x3f: Make<4, 3, f32> = /* @__PURE__ */ matrixType('f32', 4, 3);
export type mat4x4f = Mat<4, 4, f32>;
/** Four columns of four f32. */
export const mat4x4f: Make<4, 4, f32> = /* @__PURE__ */ matrixType('f32', 4, 4);

export type mat2x2h = Mat<2, 2, f16>;
/** Two columns of two f16. */
export const mat2x2h: Make<2, 2, f16> = /* @__PURE__ */ matrixType('f16', 2, 2);
export type mat2x3h = Mat<2, 3, f16>;
/** Two columns of three f16. */
export const mat2x3h: Make<2, 3, f16> = /* @__PURE__ */ matrixType('f16', 2, 3);
export type mat2x4h = Mat<2, 4, f16>;
/** Two columns of four f16. */
export const mat2x4h: Make<2, 4, f16> = /* @__PURE__ */ matrixType('f16', 2, 4);
export type mat3x2h = Mat<3, 2, f16>;
/** Three columns of two f16. */
export const mat3x2h: Make<3, 2, f16> = /* @__PURE__ */ matrixType('f16', 3, 2);
export type mat3x3h = Mat<3, 3, f16>;
/** Three columns of three f16. */
export const mat3x3h: Make<3, 3, f16> = /* @__PURE__ */ matrixType('f16', 3, 3);
export type mat3x4h = Mat<3, 4, f16>;
/** Three columns of four f16. */
export const mat3x4h: Make<3, 4, f16> = /* @__PURE__ */ matrixType('f16', 3, 4);
export type mat4x2h = Mat<4, 2, f16>;
/** Four columns of two f16. */
export const mat4x2h: Make<4, 2, f16> = /* @__PURE__ */ matrixType('f16', 4, 2);
export type mat4x3h = Mat<4, 3, f16>;
/** Four columns of three f16. */
export const mat4x3h: Make<4, 3, f16> = /* @__PURE__ */ matrixType('f16', 4, 3);
export type mat4x4h = Mat<4, 4, f16>;
/** Four columns of four f16. */
export const mat4x4h: Make<4, 4, f16> = /* @__PURE__ */ matrixType('f16', 4, 4);
