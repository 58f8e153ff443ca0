import { f32, type Device } from 'typekernel';
import { check } from '../check.js';
import { partialSums, TILE } from './reduction.kernel.js';

export async function sumByTree(gpu: Device): Promise<string> {
  const data = Float32Array.from({ length: 250_001 }, (_, i) => 1 + Math.sin(i));

  let values = gpu.buffer(f32, data);
  while (values.length > 1) {
    const sums = gpu.buffer(f32, Math.ceil(values.length / TILE));
    gpu.run(partialSums, { threads: values.length }, values, sums);
    values.dispose();
    values = sums;
  }

  check('total', await values.read(), [data.reduce((sum, x) => sum + x)], 1e-6);
  return `summed ${data.length} floats in shared memory`;
}
