import { f32, i8 } from 'typekernel';
import { sumOfRow } from '../../samples/quantised/main.js';
import { multiplyQuantised } from '../../samples/quantised/quantised.kernel.js';
import type { Bench } from '../harness.js';
import { timeAlike } from './compare.js';
import { expectEach, randomFloats, randomWords } from './data.js';
import { handWritten } from './hand-written.js';

/** Four bytes at a time, with the instruction for it. */
const WGSL = `
  @group(0) @binding(0) var<storage> weights: array<u32>;
  @group(0) @binding(1) var<storage> scales: array<f32>;
  @group(0) @binding(2) var<storage> vector: array<u32>;
  @group(0) @binding(3) var<storage, read_write> product: array<f32>;
  var<workgroup> sums: array<i32, 64>;
  @compute @workgroup_size(64)
  fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let words = arrayLength(&vector);
    var sum = 0;
    for (var k = local; k < words; k += 64) { sum += dot4I8Packed(weights[group.x * words + k], vector[k]); }
    sums[local] = sum;
    for (var half = 32u; half > 0; half >>= 1) {
      workgroupBarrier();
      if (local < half) { sums[local] += sums[local + half]; }
    }
    if (local == 0) { product[group.x] = f32(sums[0]) * scales[group.x]; }
  }`;

export default async function multiplyBytes(bench: Bench): Promise<void> {
  const { gpu, elements } = bench;
  const columns = bench.small ? 2048 : 8192;
  const rows = (4 * elements) / columns;
  const [matrix, column] = [elements, columns / 4].map((words) => new Int8Array(randomWords(words, words).buffer));
  const factors = randomFloats(rows, 4);
  const right = factors.map((factor, row) => sumOfRow(matrix, column, row) * factor);
  const args = [
    gpu.buffer(i8, matrix),
    gpu.buffer(f32, factors),
    gpu.buffer(i8, column),
    gpu.buffer(f32, rows),
  ] as const;
  const times = await timeAlike(
    bench,
    { reset: () => gpu.clear(args[3]), check: async () => expectEach(await args[3].read(), (row) => right[row], 1e-6) },
    {
      ours: () => gpu.run(multiplyQuantised, { workgroups: rows }, ...args),
      wgsl: handWritten(gpu, WGSL, args, [rows]),
    },
  );
  for (const buffer of args) buffer.dispose();
  bench.report('int8 matrix × vector, 16,384 × 8,192', times.ours, 'WGSL with dot4I8Packed', times.wgsl);
}
