import { f32, i8, type Device } from 'typekernel';
import { check } from '../check.js';
import { CHUNK, multiplyQuantised } from './quantised.kernel.js';

/** One row's sum, in plain JavaScript. */
export function sumOfRow(weights: Int8Array, vector: Int8Array, row: number): number {
  let sum = 0;
  for (let k = 0; k < vector.length; k++) sum += weights[row * vector.length + k] * vector[k];
  return sum;
}

export async function multiplyBytes(gpu: Device): Promise<string> {
  const [rows, columns] = [37, 70 * CHUNK];
  const weights = Int8Array.from({ length: rows * columns }, (_, i) => 127 * Math.sin(i));
  const vector = Int8Array.from({ length: columns }, (_, i) => 127 * Math.cos(i));
  const scales = Float32Array.from({ length: rows }, (_, row) => 1 / (100 + row));
  const product = gpu.buffer(f32, rows);

  gpu.run(
    multiplyQuantised,
    { workgroups: rows },
    gpu.buffer(i8, weights),
    gpu.buffer(f32, scales),
    gpu.buffer(i8, vector),
    product,
  );

  const right = scales.map((scale, row) => sumOfRow(weights, vector, row) * scale);
  check('product', await product.read(), right, 1e-6);
  return `multiplied ${rows} × ${columns} int8 weights by a vector`;
}
