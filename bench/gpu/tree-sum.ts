import { f32 } from 'typekernel';
import { partialSums, TILE } from '../../samples/reduction/reduction.kernel.js';
import type { Bench } from '../harness.js';
import { timeAlike } from './compare.js';
import { expectEach, randomFloats } from './data.js';
import { handWritten, linearLaunch } from './hand-written.js';

export default async function sumByTree(bench: Bench): Promise<void> {
  const { gpu, elements: threads } = bench;
  const numbers = randomFloats(threads, 6);
  const [data, sums] = [gpu.buffer(f32, numbers), gpu.buffer(f32, threads / TILE)];
  const { head, workgroups } = linearLaunch(threads, TILE);
  const code = `
    @group(0) @binding(0) var<storage> data: array<f32>;
    @group(0) @binding(1) var<storage, read_write> sums: array<f32>;
    var<workgroup> tile: array<f32, ${TILE}>;
    ${head}
      tile[local] = select(0.0, data[i], i < arrayLength(&data));
      workgroupBarrier();
      for (var step = ${TILE / 2}u; step > 0u; step >>= 1u) {
        if (local < step) { tile[local] += tile[local + step]; }
        workgroupBarrier();
      }
      if (local == 0u) { sums[groupIndex] = tile[0]; }
    }`;
  const right = new Float64Array(threads / TILE);
  for (let i = 0; i < threads; i++) right[Math.floor(i / TILE)] += numbers[i];
  const times = await timeAlike(
    bench,
    { reset: () => gpu.clear(sums), check: async () => expectEach(await sums.read(), (k) => right[k], 1e-6) },
    {
      ours: () => gpu.run(partialSums, { threads }, data, sums),
      wgsl: handWritten(gpu, code, [data, sums], workgroups),
    },
  );
  for (const buffer of [data, sums]) buffer.dispose();
  bench.report('Tree reduction, first pass, 2²⁵', times.ours, `WGSL, workgroup ${TILE}`, times.wgsl, 1.05);
}
