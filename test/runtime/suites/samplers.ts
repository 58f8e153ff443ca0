import { describe, expect, test } from 'vitest';
import { f32, type Device } from 'typekernel';
import { contents, withDevice, type Open } from './helpers.js';
import { logMiddle, paint, sampleMiddle } from './samplers.kernel.js';

const one = { threads: 1 };
/** Two texels, whose mean every sampler gets right. */
export const pair = (gpu: Device, a: number, b: number) => gpu.image('rgba16float', [2, 1], [a, 0, 0, 0, b, 0, 0, 0]);

export function samplerTests(open: Open) {
  describe('sampling with fastMath', () => {
    let gpu: Device;
    withDevice(open, (device) => (gpu = device));

    test('sees each change to an image, by the host or by a kernel', async () => {
      const [image, out] = [pair(gpu, 2, 4), gpu.buffer(f32, 4)];
      gpu.run(sampleMiddle, one, image, out);
      image.write([10, 0, 0, 0, 20, 0, 0, 0]);
      gpu.run(sampleMiddle, one, image, out.subarray(1));
      gpu.run(paint, { threads: [2, 1] }, image, 7);
      gpu.run(sampleMiddle, one, image, out.subarray(2));
      gpu.run(sampleMiddle, one, gpu.image('r32float', [2, 1], [1, 2]), out.subarray(3));
      image.dispose();
      expect(await contents(out)).toEqual([3, 15, 7.5, 1.5]);
    });

    test('runs in a graph', async () => {
      const [image, out] = [pair(gpu, 0, 0), gpu.buffer(f32, 1)];
      let base = 0;
      const graph = await gpu.graph((g) => {
        g.run(
          paint,
          { threads: [2, 1] },
          image,
          g.input(() => base),
        );
        g.run(sampleMiddle, one, image, out);
      });
      for (base of [3, 8]) {
        graph.run();
        expect(await contents(out)).toEqual([base + 0.5]);
      }
    });

    test('can be prepared and tuned, and can log', async () => {
      const [image, out] = [pair(gpu, 2, 4), gpu.buffer(f32, 1)];
      await gpu.prepare(sampleMiddle);
      await gpu.tune(logMiddle, one, image, out);
      const lines: unknown[] = [];
      const logging = await open({ log: (line) => lines.push(line) });
      const logged = logging.buffer(f32, 1);
      logging.run(logMiddle, one, pair(logging, 2, 4), logged);
      expect([await contents(out), await contents(logged)]).toEqual([[0], [3]]);
      expect(JSON.stringify(lines)).toMatch('middle 3');
      logging.dispose();
    });
  });
}
