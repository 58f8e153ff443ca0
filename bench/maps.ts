// Reductions with a map, against a plain sum of as many bytes as they read.
import { f32 } from 'typekernel';
import { reduce } from 'typekernel/primitives';
import { expectSame, randomFloats } from './gpu/data.js';
import type { Bench } from './harness.js';
import { argmax, Best, dot } from './maps.kernel.js';

export default async function timeMaps(bench: Bench): Promise<void> {
  const { gpu, elements } = bench;
  // No order of adding these rounds.
  const values = randomFloats(2 * elements, 5);
  for (let i = 0; i < values.length; i++) values[i] = Math.floor(3 * values[i]) - 1;
  const index = elements - 77;
  values[index] = 2;
  const [both, total, best] = [gpu.buffer(f32, values), gpu.buffer(f32, 1), gpu.buffer(Best, 1)];
  const [a, b] = [0, elements].map((start) => gpu.buffer(f32, values.subarray(start, start + elements)));
  let product = 0;
  for (let i = 0; i < elements; i++) product += values[i] * values[elements + i];

  const times = await bench.time({
    readOne: { run: () => reduce(gpu, a, total) },
    readTwo: { run: () => reduce(gpu, both, total) },
    dot: {
      run: () => reduce(gpu, { a, b }, total, { op: dot }),
      check: async () => expectSame(await total.read(), Float32Array.of(product)),
    },
    argmax: {
      run: () => reduce(gpu, a, best, { op: argmax }),
      check: async () => expectSame(Int32Array.of((await best.read())[0].index), Int32Array.of(index)),
    },
  });
  bench.report('Dot product, 2²⁵ f32', times.dot, 'Sum of 2²⁶ f32', times.readTwo, 1.1);
  bench.report('Argmax, 2²⁵ f32', times.argmax, 'Sum of 2²⁵ f32', times.readOne, 1.1);
}
