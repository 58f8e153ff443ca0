// Matrices as plain JavaScript runs them.
import type { ScalarKind } from '../core/format.js';
import { componentOf, vectorOf, type Vector } from './vector.js';

/** Its own properties are its columns, by index. */
export class Matrix {
  readonly [column: number]: Vector;

  constructor(columns: readonly Vector[]) {
    Object.assign(this, columns);
  }

  get length(): number {
    return this[3] ? 4 : this[2] ? 3 : 2;
  }

  add(other: Matrix): Matrix {
    return new Matrix(Array.from(this, (column, index) => column.add(other[index])));
  }
  sub(other: Matrix): Matrix {
    return this.add(other.mul(-1) as Matrix);
  }
  mul(other: number | Vector | Matrix): Vector | Matrix {
    if (typeof other === 'number') return new Matrix(Array.from(this, (column) => column.mul(other)));
    if (isMatrix(other)) return new Matrix(Array.from(other, (column) => this.mul(column) as Vector));
    return Array.from(this, (column, index) => column.mul(componentOf(other, index))).reduce((sum, x) => sum.add(x));
  }
}

/** By its shape, since it may come from another copy of the package. */
export const isMatrix = (value: unknown): value is Matrix => typeof (value as Matrix | undefined)?.[0] === 'object';

/** A matrix from its numbers, column by column. */
export function matrixOf(scalar: ScalarKind, rows: number, numbers: readonly number[]): Matrix {
  const columnAt = (_: unknown, index: number): Vector =>
    vectorOf(scalar, numbers.slice(index * rows, (index + 1) * rows));
  return new Matrix(Array.from({ length: numbers.length / rows }, columnAt));
}
