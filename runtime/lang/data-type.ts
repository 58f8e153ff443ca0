import type { Layout, ScalarKind } from '../core/format.js';
import { SCALAR_SIZES } from '../core/scalar-table.js';

/** How many components a vector has, or columns or rows a matrix. */
export type Size = 2 | 3 | 4;

/** How values of a type lie in memory, in bytes. */
export interface DataType<T> {
  readonly size: number;
  readonly align: number;
  /** Bytes from one array element to the next. */
  readonly stride: number;
  readonly layout: Layout;
  readonly __value?: T;
}

/** The layout of an interface. */
export interface StructType<T> extends DataType<T> {
  readonly offsets: { readonly [K in keyof T]: number };
}

export function dataType<T>(layout: Layout): DataType<T> {
  const { size, align } = layout;
  return { size, align, stride: Math.ceil(size / align) * align, layout };
}

export function scalarLayout(scalar: ScalarKind): Layout {
  const size = SCALAR_SIZES[scalar];
  return { kind: 'scalar', scalar, size, align: size };
}

export function vectorLayout(scalar: ScalarKind, length: Size): Layout {
  const bytes = SCALAR_SIZES[scalar];
  return { kind: 'vector', scalar, length, size: length * bytes, align: (length === 2 ? 2 : 4) * bytes };
}

export function matrixLayout(scalar: ScalarKind, columns: Size, rows: Size): Layout {
  const { align } = vectorLayout(scalar, rows);
  return { kind: 'matrix', scalar, columns, rows, stride: align, size: columns * align, align };
}
