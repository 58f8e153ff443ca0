import { f32, u32 } from 'typekernel';
import { reduceByKey, segmentedReduce, segmentedScan, topK } from 'typekernel/primitives';
import { expectEach, expectSame, randomFloats, randomWords } from './gpu/data.js';
import type { Bench, Contender } from './harness.js';

/** Segments of any length from 0 to twice the mean. */
function randomOffsets(length: number, mean: number): Uint32Array {
  const offsets = randomWords(Math.ceil(length / mean) + 1, mean);
  let end = 0;
  for (let k = 0; k < offsets.length; k++)
    [offsets[k], end] = [Math.min(end, length), end + (offsets[k] % (2 * mean + 1))];
  return offsets.fill(length, -1);
}

export default async function timeSegments(bench: Bench): Promise<void> {
  const { gpu, elements } = bench;
  const report = async (name: string, ours: Contender): Promise<void> => {
    const times = await bench.time({ ours, copy: bench.copy });
    bench.report(name, times.ours, 'Copy', times.copy);
  };
  const data = randomFloats(elements, 31);
  const sums = new Float64Array(elements + 1);
  for (let i = 0; i < elements; i++) sums[i + 1] = sums[i] + data[i];
  using input = gpu.buffer(f32, data);
  using output = gpu.buffer(f32, elements);

  for (const mean of [8, 100, elements / 8]) {
    const offsets = randomOffsets(elements, mean);
    using segments = gpu.buffer(u32, offsets);
    const totals = output.subarray(0, offsets.length - 1);
    const what = `2²⁵ f32 in ${mean > 100 ? '8 segments' : `segments of about ${mean}`}`;
    await report(`Segmented reduce, ${what}`, {
      run: () => segmentedReduce(gpu, input, segments, totals),
      check: async () => expectEach(await totals.read(), (k) => sums[offsets[k + 1]] - sums[offsets[k]], 1e-6),
    });
    let segment = 0;
    const sumAt = (i: number): number => {
      while (offsets[segment + 1] <= i) segment++;
      return sums[i] - sums[offsets[segment]];
    };
    await report(`Segmented scan, ${what}`, {
      run: () => segmentedScan(gpu, input, segments, output),
      check: async () => expectEach(await output.read(), sumAt, 2e-6),
    });
  }

  for (const groups of [100, elements / 32]) {
    const labels = randomWords(elements, 32).map((word) => word % groups);
    const right = new Float64Array(groups);
    for (let i = 0; i < elements; i++) right[labels[i]] += data[i];
    using keys = gpu.buffer(u32, labels);
    const totals = output.subarray(0, groups);
    await report(`Reduce by key, 2²⁵ f32 with ${groups > 100 ? '2²⁰' : groups} keys in no order`, {
      run: () => reduceByKey(gpu, keys, input, totals),
      check: async () => expectEach(await totals.read(), (k) => right[k], 1e-6),
    });
  }

  const high: number[] = [];
  for (let i = 0; i < elements; i++) if (data[i] > 1 - 2000 / elements) high.push(i);
  high.sort((a, b) => data[b] - data[a]);
  for (const k of [10, 1000]) {
    using indices = gpu.buffer(u32, k);
    await report(`Top ${k} of 2²⁵ f32`, {
      run: () => topK(gpu, input, output.subarray(0, k), { indices }),
      check: async () => expectSame(await indices.read(), Uint32Array.from(high.slice(0, k))),
    });
  }
}
