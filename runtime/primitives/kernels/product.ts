// What the kernels of `matmul` share.
import type { i32 } from '../../lang/index.js';

/** The steps through an operand: to its next matrix, its next row or column of the product, and its next term. */
export interface Strides {
  matrix: i32;
  outer: i32;
  inner: i32;
}

/** A long sum is split into parts of `span` terms. Each part has `batch` matrices of the output to itself. */
export interface Product {
  m: i32;
  n: i32;
  k: i32;
  batch: i32;
  span: i32;
  a: Strides;
  b: Strides;
}

/** The terms that go into one matrix of the output, and where its operands start. */
export interface Terms {
  first: i32;
  end: i32;
  a: i32;
  b: i32;
}

export function termsOf(product: Product, layer: i32): Terms {
  const part = Math.trunc(layer / product.batch);
  const matrix = layer - part * product.batch;
  const first = part * product.span;
  const end = Math.min(first + product.span, product.k);
  return { first, end, a: matrix * product.a.matrix, b: matrix * product.b.matrix };
}
