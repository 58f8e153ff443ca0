import { describe, expect, test } from 'vitest';
import { f32, i32, type Device } from 'typekernel';
import { multiply } from '../../conformance/objects.kernel.js';
import { contents, expectRejection, expectThrow, withDevice, type Open } from './helpers.js';

export function objectTests(open: Open) {
  describe('objects of buffers', () => {
    let gpu: Device;
    withDevice(open, (device) => (gpu = device));
    const two = { threads: 2 };
    const swapping = () => ({
      rows: 2,
      starts: gpu.buffer(i32, [0, 1, 2]),
      columns: gpu.buffer(i32, [1, 0]),
      values: gpu.buffer(f32, [2, 3]),
    });

    test('a graph takes one, whose members may be inputs', async () => {
      const [matrix, x, y] = [swapping(), gpu.buffer(f32, [1, 10]), gpu.buffer(f32, 2)];
      let { values } = matrix;
      using graph = await gpu.graph((g) => {
        const between = g.transient(f32, 2);
        g.run(multiply, two, matrix, x, between);
        g.run(multiply, two, { ...matrix, rows: g.input(() => 2), values: g.input(() => values) }, between, y);
      });
      graph.run();
      expect(await contents(y)).toEqual([6, 60]);
      values = gpu.buffer(f32, [1, 1]);
      graph.run();
      expect(await contents(y)).toEqual([3, 20]);
      const whole = gpu.graph((g) => g.run(multiply, two, g.input(() => matrix) as any, x, y));
      await expectRejection(whole, 'argument', /matrix is an object of buffers: make each member/);
    });

    test('an error names the member', () => {
      const [matrix, x, y] = [swapping(), gpu.buffer(f32, 2), gpu.buffer(f32, 2)];
      // @ts-expect-error -- a buffer of floats
      expectThrow(
        () => gpu.run(multiply, two, { ...matrix, starts: x }, x, y),
        'argument',
        /matrix\.starts must be a buffer of i32/,
      );
      expectThrow(() => gpu.run(multiply, two, null as any, x, y), 'argument', /matrix must be an object with rows/);
      expectThrow(() => gpu.run<any>(multiply, two, matrix, x), 'argument', /multiply: y is missing/);
      expectThrow(() => gpu.run(multiply, two, matrix, x, matrix.values), 'aliased', /matrix\.values and y/);
    });
  });
}
