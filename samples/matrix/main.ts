import { vec4f, type Device } from 'typekernel';
import { check } from '../check.js';
import { multiply, TILE } from './matrix.kernel.js';

/** Number `at` of the product, in plain JavaScript. */
export function productAt(a: Float32Array, b: Float32Array, columns: number, at: number): number {
  const inner = b.length / columns;
  const [row, column] = [Math.floor(at / columns), at % columns];
  let sum = 0;
  for (let k = 0; k < inner; k++) sum += a[row * inner + k] * b[k * columns + column];
  return sum;
}

export async function multiplyMatrices(gpu: Device): Promise<string> {
  const [rows, inner, columns] = [131, 44, 140];
  const a = Float32Array.from({ length: rows * inner }, (_, i) => Math.sin(i));
  const b = Float32Array.from({ length: inner * columns }, (_, i) => Math.cos(i));
  const product = gpu.buffer(vec4f, (rows * columns) / 4);

  const workgroups = [Math.ceil(columns / TILE), Math.ceil(rows / TILE)] as const;
  gpu.run(multiply, { workgroups }, gpu.buffer(vec4f, a), gpu.buffer(vec4f, b), product, inner / 4, columns / 4);

  const right = Array.from({ length: rows * columns }, (_, at) => productAt(a, b, columns, at));
  check('product', new Float32Array(await product.readBytes()), right, 1e-5);
  return `multiplied ${rows} × ${inner} by ${inner} × ${columns}`;
}
