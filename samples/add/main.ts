import { f32, type Device } from 'typekernel';
import { check } from '../check.js';
import { add } from './add.kernel.js';

export async function addVectors(gpu: Device): Promise<string> {
  const length = 1_000_000;
  const a = Float32Array.from({ length }, (_, i) => i / 4);
  const b = Float32Array.from({ length }, (_, i) => 1000 - (i % 2000));

  const sum = gpu.buffer(f32, length);
  gpu.run(add, { threads: length }, gpu.buffer(f32, a), gpu.buffer(f32, b), sum);

  check(
    'sum',
    await sum.read(),
    a.map((x, i) => x + b[i]),
  );
  return `added two vectors of ${length} floats`;
}
