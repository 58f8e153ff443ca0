import { vec4f } from 'typekernel';
import { productAt } from '../../samples/matrix/main.js';
import { multiply, TILE } from '../../samples/matrix/matrix.kernel.js';
import type { Bench } from '../harness.js';
import { prepareProduct } from '../peers/tfjs.js';
import { expectEach, randomFloats } from './data.js';

export default async function multiplyMatrices(bench: Bench): Promise<void> {
  const { gpu } = bench;
  const side = bench.small ? 256 : 4096;
  const [left, right] = [10, 11].map((seed) => randomFloats(side * side, seed).map((value) => value - 0.5));
  const [a, b, product] = [gpu.buffer(vec4f, left), gpu.buffer(vec4f, right), gpu.buffer(vec4f, (side * side) / 4)];
  const peer = await prepareProduct(bench.raw, left, right, side);
  // This step meets every row and every column.
  const check = (numbers: Float32Array): void =>
    expectEach(numbers, (at) => productAt(left, right, side, at), 1e-4, side - 3);
  const times = await bench.time({
    ours: {
      run: () => gpu.run(multiply, { workgroups: [side / TILE, side / TILE] }, a, b, product, side / 4, side / 4),
      check: async () => check(new Float32Array(await product.readBytes())),
    },
    tfjs: { run: peer.run, check: async () => check(await peer.read()) },
  });
  for (const buffer of [a, b, product]) buffer.dispose();
  bench.report('Matrix product, 4096²', times.ours, 'TensorFlow.js', times.tfjs, 1 / 1.3);
}
