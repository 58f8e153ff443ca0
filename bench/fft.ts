import { vec2f } from 'typekernel';
import { fft } from 'typekernel/primitives';
import { expectEach, randomFloats } from './gpu/data.js';
import type { Bench } from './harness.js';

const SIZES = [
  ['16 points', 16, 1],
  ['256 points', 256, 1],
  ['1,024 points', 1024, 1, 1.5],
  ['4,096 points', 4096, 1],
  ['2¹⁶ points', 2 ** 16, 1],
  ['2²⁰ points', 2 ** 20, 1],
  ['1024 × 1024', 1024, 1024],
] as const;

/** The last transform's last but one output, by the definition. */
function lastButOne(data: Float32Array, width: number, height: number): number[] {
  const sum = [0, 0];
  for (let k = 0, at = data.length - 2 * width * height; at < data.length; k++, at += 2) {
    const angle = 2 * Math.PI * ((2 * (k % width)) / width + Math.floor(k / width) / height);
    sum[0] += data[at] * Math.cos(angle) - data[at + 1] * Math.sin(angle);
    sum[1] += data[at] * Math.sin(angle) + data[at + 1] * Math.cos(angle);
  }
  return sum;
}

/** Each batch has as many bytes as the copy. */
export default async function timeTransforms(bench: Bench): Promise<void> {
  const { gpu } = bench;
  const data = randomFloats(bench.elements, 21).map((value) => value - 0.5);
  using input = gpu.buffer(vec2f, data);
  using output = gpu.buffer(vec2f, input.length);
  for (const [name, width, height, atMost] of SIZES) {
    if (width * height > input.length) continue;
    const size = [width, height] as const;
    const check = async (): Promise<void> => {
      const right = lastButOne(data, width, height);
      const result = new Float32Array(await output.subarray(output.length - 2, output.length - 1).readBytes());
      expectEach(result, (k) => right[k], 1e-6 * Math.sqrt(width * height));
      fft(gpu, output, output, { size, inverse: true });
      expectEach(new Float32Array(await output.readBytes()), (k) => data[k], 2e-6, 7);
    };
    const times = await bench.time({ ours: { run: () => fft(gpu, input, output, { size }), check }, copy: bench.copy });
    bench.report(`FFT, batches of ${name}`, times.ours, 'Copy', times.copy, atMost);
  }
}
