import { f32 } from 'typekernel';
import { add } from '../../samples/add/add.kernel.js';
import type { Bench } from '../harness.js';
import { atEachSize, fastestWgsl, onePerInvocation, timeAlike } from './compare.js';
import { expectSame, randomFloats } from './data.js';
import { handWritten, linearLaunch } from './hand-written.js';

export async function timeAdd(bench: Bench, threads: number): Promise<Record<string, number>> {
  const { gpu } = bench;
  const [left, right] = [randomFloats(threads, 2), randomFloats(threads, 3)];
  const [a, b, sum] = [gpu.buffer(f32, left), gpu.buffer(f32, right), gpu.buffer(f32, threads)];
  const sums = new Float32Array(threads);
  for (let i = 0; i < threads; i++) sums[i] = left[i] + right[i];
  const plain = onePerInvocation(add);
  const obvious = atEachSize(bench, (size) => {
    const { head, workgroups } = linearLaunch(threads, size);
    const code = `
      @group(0) @binding(0) var<storage> a: array<f32>;
      @group(0) @binding(1) var<storage> b: array<f32>;
      @group(0) @binding(2) var<storage, read_write> sum: array<f32>;
      ${head}
        if (i < arrayLength(&sum)) { sum[i] = a[i] + b[i]; }
      }`;
    return handWritten(gpu, code, [a, b, sum], workgroups);
  });
  const times = await timeAlike(
    bench,
    {
      reset: () => gpu.clear(sum),
      check: async () => expectSame(await sum.read(), sums),
    },
    {
      ours: () => gpu.run(add, { threads }, a, b, sum),
      plain: () => gpu.run(plain, { threads }, a, b, sum),
      ...obvious,
    },
  );
  for (const buffer of [a, b, sum]) buffer.dispose();
  return times;
}

export default async function addVectors(bench: Bench): Promise<void> {
  const times = await timeAdd(bench, bench.elements);
  bench.report('Add, 2²⁵', times.ours, ...fastestWgsl(times), 1 / 1.25);
  bench.report('Add, 2²⁵', times.ours, 'Copy of as many bytes', 1.5 * times.copy, 1 / 0.95);
  bench.report(
    'Add, 2²⁵, one element an invocation',
    times.plain,
    'WGSL, workgroup 256',
    times['WGSL, workgroup 256'],
    1.05,
  );
}
