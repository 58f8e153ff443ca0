import { f16, f32 } from 'typekernel';
import { matmul, type MatmulOptions } from 'typekernel/primitives';
import { expectEach, randomWords } from './gpu/data.js';
import type { Bench } from './harness.js';
import { prepareProduct } from './peers/tfjs.js';

/** TensorFlow.js has no halves, and takes the same numbers as `f32`. */
type Work = MatmulOptions & { readonly name: string; readonly halves?: boolean; readonly atMost?: number };

const WORKS: readonly Work[] = [
  { name: '4096²', m: 4096, k: 4096, n: 4096, atMost: 1 / 1.3 },
  { name: '4096², both transposed', m: 4096, k: 4096, n: 4096, transposeA: true, transposeB: true },
  { name: '4096², f16', m: 4096, k: 4096, n: 4096, halves: true },
  { name: '1024²', m: 1024, k: 1024, n: 1024 },
  { name: '256²', m: 256, k: 256, n: 256, atMost: 1 },
  { name: '1001 × 777 by 777 × 1235', m: 1001, k: 777, n: 1235, atMost: 1 },
  { name: '256 of 64²', m: 64, k: 64, n: 64, batch: 256 },
  { name: '64 × 65,536 by 65,536 × 64', m: 64, k: 65536, n: 64 },
  { name: '4096² by a vector', m: 4096, k: 4096, n: 1, atMost: 1 },
  { name: '4096² by a vector, f16', m: 4096, k: 4096, n: 1, halves: true },
  { name: 'a vector by 4096²', m: 1, k: 4096, n: 4096, atMost: 1 },
];

/** Sixteenths, which a half holds exactly. */
const numbers = (count: number, seed: number): Float32Array =>
  new Float32Array(randomWords(count, seed)).map((word) => (((word / 2 ** 28) | 0) - 8) / 16);

function productAt(
  a: Float32Array,
  b: Float32Array,
  { m, k, n, transposeA, transposeB }: MatmulOptions,
  at: number,
): number {
  const [matrix, row, column] = [Math.floor(at / (m * n)), Math.floor(at / n) % m, at % n];
  let sum = 0;
  for (let term = 0; term < k; term++) {
    const inA = matrix * m * k + (transposeA ? term * m + row : row * k + term);
    sum += a[inA] * b[matrix * k * n + (transposeB ? column * k + term : term * n + column)];
  }
  return sum;
}

export default async function timeProducts(bench: Bench): Promise<void> {
  const { gpu } = bench;
  const shrunk = (side: number): number => (bench.small ? Math.ceil(Math.sqrt(side)) : side);
  for (const { name, halves, atMost, ...full } of WORKS) {
    const shape = { ...full, m: shrunk(full.m), k: shrunk(full.k), n: shrunk(full.n), batch: shrunk(full.batch ?? 1) };
    const { m, k, n, batch } = shape;
    const [left, right] = [numbers(batch * m * k, 10), numbers(batch * k * n, 11)];
    const [a, b] = [left, right].map((data) => (halves ? gpu.buffer(f16, data) : gpu.buffer(f32, data)));
    const product = gpu.buffer(f32, batch * m * n);
    const peer = await prepareProduct(bench.raw, left, right, shape);
    const check = (results: Float32Array): void =>
      expectEach(results, (at) => productAt(left, right, shape, at), 0, (results.length >> 10) | 1);
    const times = await bench.time({
      ours: { run: () => matmul(gpu, a, b, product, shape), check: async () => check(await product.read()) },
      tfjs: { run: () => (peer.run(), queueMicrotask(peer.submit)), check: async () => check(await peer.read()) },
    });
    for (const each of [a, b, product, peer]) each.dispose();
    const rate = ((2 * batch * m * k * n) / times.ours / 1e9).toFixed(1);
    bench.report(`Matrix product, ${name} (${rate} TFLOP/s)`, times.ours, 'TensorFlow.js', times.tfjs, atMost);
  }
}
