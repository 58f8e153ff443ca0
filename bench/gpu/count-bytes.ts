import { u32 } from 'typekernel';
import { countBytes } from '../../samples/histogram/histogram.kernel.js';
import type { Bench } from '../harness.js';
import { timeAlike } from './compare.js';
import { expectEach, randomWords } from './data.js';
import { handWritten, linearLaunch } from './hand-written.js';

export default async function countWithAtomics(bench: Bench): Promise<void> {
  const { gpu, elements: threads } = bench;
  const words = randomWords(threads, 7);
  const counts = new Uint32Array(256);
  for (let i = 0; i < threads; i++) counts[words[i] & 255]++;
  const [values, bins] = [gpu.buffer(u32, words), gpu.buffer(u32, 256)];
  const { head, workgroups } = linearLaunch(threads, 256);
  const code = `
    @group(0) @binding(0) var<storage> values: array<u32>;
    @group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>>;
    ${head}
      if (i < arrayLength(&values)) { atomicAdd(&bins[values[i] & 255u], 1u); }
    }`;
  const times = await timeAlike(
    bench,
    { reset: () => gpu.clear(bins), check: async () => expectEach(await bins.read(), (bin) => counts[bin]) },
    {
      ours: () => gpu.run(countBytes, { threads }, values, bins),
      wgsl: handWritten(gpu, code, [values, bins], workgroups),
    },
  );
  for (const buffer of [values, bins]) buffer.dispose();
  bench.report('Atomic histogram, 2²⁵', times.ours, 'WGSL, workgroup 256', times.wgsl, 1.05);
}
