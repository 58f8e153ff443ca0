// matmul and fft against their definitions.
import { f16, f32, vec2f, type Device } from 'typekernel';
import { fft, matmul, type FftOptions, type MatmulOptions } from 'typekernel/primitives';
import { expect, test } from 'vitest';
import { expectSame, Fixture, randomWords } from './inputs.js';

export type Product = MatmulOptions & { types?: any[] };

export const PRODUCTS: Product[] = [
  { m: 0, k: 3, n: 2 },
  { m: 2, k: 0, n: 3, types: [f32, f32, f16] },
  { m: 1, k: 1, n: 1 },
  { m: 3, k: 2, n: 3, batch: 0 },
  { m: 33, k: 17, n: 35 },
  { m: 5, k: 9, n: 70, batch: 3, broadcast: 'a', types: [f16, f32, f16] },
  { m: 18, k: 133, n: 19, batch: 2, transposeA: true, transposeB: true, types: [f32, f16, f32] },
  { m: 37, k: 75, n: 1, batch: 2, broadcast: 'b' },
  { m: 5, k: 2051, n: 1, types: [f16, f32, f32] },
  { m: 7, k: 131, n: 1, transposeA: true },
  { m: 3, k: 9, n: 11, types: [f16, f16, f16] },
  { m: 2, k: 33, n: 7, transposeA: true, transposeB: true },
  { m: 41, k: 40, n: 3, batch: 2, types: [f16, f32, f32] },
  { m: 1, k: 40_001, n: 1 },
];

export function productTests(deviceOf: () => Device, products = PRODUCTS) {
  test.each(products.map((product, index) => ({ ...product, index })))(
    'matmul of $m × $k by $k × $n',
    async ({ types = [f32, f32, f32], index, ...options }) => {
      const { m, k, n, batch = 1, broadcast, transposeA, transposeB } = options;
      const fixture = new Fixture(deviceOf(), { offset: index % 3 });
      // Small whole numbers, whose sums are exact in any order.
      const numbers = (name: string, side: number) =>
        Array.from(randomWords((broadcast === name ? 1 : batch) * side * k, side + index), (word) => (word % 7) - 3);
      const [a, b] = [numbers('a', m), numbers('b', n).reverse()];
      const right = Array.from({ length: batch * m * n }, (_, at) => {
        const [matrix, row, column] = [Math.floor(at / (m * n)), Math.floor(at / n) % m, at % n];
        let sum = 0;
        for (let term = 0; term < k; term++) {
          const inA = matrix * m * k + (transposeA ? term * m + row : row * k + term);
          const inB = matrix * k * n + (transposeB ? column * k + term : term * n + column);
          sum += a[inA % a.length] * b[inB % b.length];
        }
        return sum;
      });
      const output = fixture.buffer(types[2], Array(right.length + 1).fill(77));
      matmul(fixture.device, fixture.buffer(types[0], a), fixture.buffer(types[1], b), output, options);
      expectSame(await output.read(), [...right, 77]);
      await fixture.close();
    },
  );
}

/** One output by the definition, in doubles. */
function transformAt(data: Float32Array, at: number, width: number, height: number): number[] {
  const [first, u, v] = [at - (at % (width * height)), at % width, Math.floor(at / width) % height];
  let [re, im] = [0, 0];
  for (let k = 0; k < width * height; k++) {
    const angle =
      -2 * Math.PI * ((((k % width) * u) % width) / width + ((Math.floor(k / width) * v) % height) / height);
    const [x, y, cos, sin] = [data[2 * (first + k)], data[2 * (first + k) + 1], Math.cos(angle), Math.sin(angle)];
    [re, im] = [re + x * cos - y * sin, im + x * sin + y * cos];
  }
  return [re, im];
}

export type Transform = [size: FftOptions['size'] & {}, batch: number];

export const TRANSFORMS: Transform[] = [
  [4, 0],
  [1, 3],
  [2, 1],
  [16, 5],
  [32, 3],
  [128, 17],
  [1024, 3],
  [4096, 1],
  [8192, 1],
  [[8, 64], 3],
  [[1, 256], 1],
  [[64, 2], 1],
  [[2, 2048], 1],
  [[128, 64], 1],
];

export function fftTests(deviceOf: () => Device, transforms = TRANSFORMS) {
  test.each(transforms)('fft of %j, %i times, and back in place', async (size, batch) => {
    const [width, height] = typeof size === 'number' ? [size, 1] : size;
    const length = width * height * batch;
    const fixture = new Fixture(deviceOf(), { offset: batch % 2 });
    const data = Float32Array.from(randomWords(2 * length, length), (word) => word / 2 ** 31 - 1);
    const points = Array.from({ length }, (_, k) => [data[2 * k], data[2 * k + 1]]);
    const [input, output] = [fixture.buffer(vec2f, points), fixture.buffer(vec2f, points.toReversed())];

    fft(fixture.device, input, output, batch === 1 && height === 1 ? undefined : { size });
    const spectrum = new Float32Array(await output.readBytes());
    const sampled = Array.from(randomWords(Math.min(length, 40), 1), (word) => word % length);
    const errors = sampled.flatMap((at) =>
      transformAt(data, at, width, height).map((x, k) => x - spectrum[2 * at + k]),
    );
    expect(Math.max(0, ...errors.map(Math.abs))).toBeLessThan(2e-6 * Math.sqrt(width * height));

    fft(fixture.device, output, output, { size, inverse: true });
    const back = new Float32Array(await output.readBytes());
    expect(back.reduce((most, x, k) => Math.max(most, Math.abs(x - data[k])), 0)).toBeLessThan(3e-6);
    expectSame(new Float32Array(await input.readBytes()), data);
    await fixture.close();
  });
}
