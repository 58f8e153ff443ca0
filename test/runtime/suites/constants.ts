import { describe, expect, test } from 'vitest';
import { f32, i32, specialise, type Device } from 'typekernel';
import { attend, headOffsets, lengthOfHalf, project, rmsNorm } from './constants.kernel.js';
import { contents, expectThrow, range, withDevice, type Open } from './helpers.js';

const one = { threads: 1 };
const sum = (length: number, term: (k: number) => number) => range(length, term).reduce((a, b) => a + b);

export function constantTests(open: Open) {
  describe('Const parameters', () => {
    let gpu: Device;
    withDevice(open, (device) => (gpu = device));

    test('a step of a transformer runs as a graph in one arena', async () => {
      const [config, tokens] = [{ heads: 3, headSize: 5 }, 70];
      const { heads, headSize } = config;
      const width = heads * headSize;
      const lengths = [width, width * width, tokens * width, width, width, width];
      const starts = lengths.map((_, k) => lengths.slice(0, k).reduce((a, b) => a + b, 0));
      const data = range(starts[5] + width, (k) => Math.fround(Math.sin(k * k)));
      const arena = gpu.buffer(f32, data);
      const [x, matrix, cache, normed, q, out] = lengths.map((n, k) => arena.subarray(starts[k], starts[k] + n));
      using graph = await gpu.graph((g) => {
        g.run(rmsNorm, { workgroups: 1 }, 4, x, normed);
        g.run(project, { threads: width }, width, matrix, normed, q);
        g.run(attend, { threads: heads }, config, tokens, q, cache, out);
      });
      graph.run();

      const rms = Math.sqrt(sum(width, (k) => data[k] ** 2) / width);
      const query = range(width, (row) => sum(width, (k) => (data[starts[1] + row * width + k] * data[k]) / rms));
      const cached = (token: number, at: number) => data[starts[2] + token * width + at];
      for (const [at, value] of (await contents(out)).entries()) {
        const first = at - (at % headSize);
        const weight = (token: number) =>
          Math.exp(sum(headSize, (d) => query[first + d] * cached(token, first + d)) / Math.sqrt(headSize));
        expect(value).toBeCloseTo(sum(tokens, (token) => weight(token) * cached(token, at)) / sum(tokens, weight), 3);
      }
    });

    test('a kernel is prepared before its values are known, by itself and in a graph', async () => {
      await gpu.prepare(rmsNorm, project, attend);
      const [matrix, x, out] = [gpu.buffer(f32, [1, 2, 3, 4]), gpu.buffer(f32, [10, 1]), gpu.buffer(f32, 2)];
      using graph = await gpu.graph((g) => {
        const width = g.input(() => 2);
        g.run(project, { threads: 2 }, width, matrix, x, out);
      });
      graph.run();
      expect(await contents(out)).toEqual([12, 34]);
    });

    test("a graph's input may be one, and a bad value stops the whole replay", async () => {
      const out = gpu.buffer(i32, 2);
      let n = 6;
      using graph = await gpu.graph((g) => {
        g.run(lengthOfHalf, one, 2 * 50, out);
        g.run(
          lengthOfHalf,
          one,
          g.input(() => n),
          out.subarray(1),
        );
      });
      for (n of [8, 6]) {
        graph.run();
        expect(await contents(out)).toEqual([50, n / 2]);
      }
      gpu.clear(out);
      n = 0;
      expectThrow(() => graph.run(), 'limit', /n = 0/);
      expect(await contents(out)).toEqual([0, 0]);
    });

    test('an error names the parameter', () => {
      const [out, x, y] = [gpu.buffer(i32, 1), gpu.buffer(f32, 1), gpu.buffer(f32, 1)];
      const half = (n: any) => () => gpu.run(lengthOfHalf, one, n, out);
      expectThrow(
        half(20_000),
        'limit',
        /with n = 20000, the length of half is 10000, .* 1 to 8192 \(.*kernel\.ts:\d+/,
      );
      expectThrow(half(7), 'limit', /with n = 7, the length of half is 3\.5/);
      expectThrow(half(-2), 'limit', /with n = -2/);
      const uneven = () => gpu.run(headOffsets, one, 10, 4, out);
      expectThrow(uneven, 'limit', /with dim = 10, heads = 4, a quotient that serves as an integer is 2\.5/);
      for (const bad of [2.5, '4', undefined, NaN, out]) expectThrow(half(bad), 'argument', /^lengthOfHalf: n /);
      expectThrow(() => gpu.run(rmsNorm, one, 2048, x, y), 'limit', /size = 2048, the workgroup's size is 2048/);
      const huge = { heads: 1, headSize: 1e6 };
      expectThrow(() => gpu.run(attend, one, huge, 1, x, x, y), 'limit', /\.headSize = 1000000/);
      expectThrow(() => specialise(lengthOfHalf, { m: 2 }), 'argument', /lengthOfHalf: n is missing/);
    });
  });
}
