// Runs the modules that earlier compilers wrote. It is used in Node and in the browser.
import { columns, f16, f32, i32, i8, u32 } from 'typekernel';
import { describe, expect, test } from 'vitest';
import * as format1 from '../fixtures/compiled/format-1.js';
import * as constants from '../fixtures/features/constants.js';
import * as first from '../fixtures/features/first.js';
import * as fragments from '../fixtures/features/fragments.js';
import * as narrow from '../fixtures/features/narrow.js';
import * as requests from '../fixtures/features/requests.js';
import * as wide from '../fixtures/features/wide.js';
import type { Open } from '../runtime/suites/helpers.js';

export const STORED: Record<number, any> = { 1: format1 };

export function storedFormatTests(backend: string, open: Open) {
  describe(`on ${backend}`, () => {
    for (const [format, { Body, move, sumFours, count, paint }] of Object.entries(STORED)) {
      test(`kernels of format ${format} still run`, async () => {
        const device: any = await open();
        const bodies = device.buffer(Body, [{ position: [1, 2, 3], age: 4 }]);
        device.run(move, { threads: 1 }, bodies, [2, 4, 6], 0.5);
        expect((await bodies.read()).map(({ position, age }: any) => [...Array.from(position), age])).toEqual([
          [2, 4, 6, 4.5],
        ]);

        const sums = device.buffer(i32, 2);
        device.run(sumFours, { threads: 8 }, device.buffer(i32, [1, 2, 3, 4, -5, -6, -7]), sums);
        expect([...(await sums.read())]).toEqual([10, -18]);

        const bins = device.buffer(u32, 3);
        device.run(count, { threads: 4 }, device.buffer(u32, [2, 0, 2, 9]), bins);
        expect([...(await bins.read())]).toEqual([1, 0, 2]);

        const image = device.image('rgba8unorm', [2, 1]);
        device.run(paint, { threads: [2, 1] }, image);
        expect([...(await image.read())]).toEqual([0, 0, 255, 255, 255, 0, 255, 255]);
        device.dispose();
      });
    }

    test('a stored kernel with Const parameters still runs', async () => {
      const device = await open();
      const data = device.buffer(f32, [1, 2, 3, 4, 5, 6]);
      device.run((constants as any).mirror, { threads: 6 }, 3, 0.5, data);
      expect([...(await data.read())]).toEqual([2.5, 3, 3.5, 7, 7.5, 8]);
      device.dispose();
    });

    test('a stored kernel with narrow numbers still runs', async () => {
      const device = await open();
      const bytes = device.buffer(i8, [9, -8, 100, 5]);
      device.run((narrow as any).scale, { threads: 3 }, bytes.subarray(1), device.buffer(f16, [0.5, 2, -1]));
      expect([...(await bytes.read())]).toEqual([9, -4, -56, -5]);
      device.dispose();
    });

    test('stored kernels with columns, samplers, unions, objects, throws and long tables still run', async () => {
      const { Body, Shape, age, sample, square, lookUp } = first as any;
      const device: any = await open();
      const bodies = device.buffer(columns(Body), [{ mass: 2, age: 4 }]);
      device.run(age, { threads: 1 }, bodies);
      expect(await bodies.read()).toEqual([{ mass: 2, age: 5 }]);

      const mean = device.buffer(f32, 1);
      device.run(sample, { threads: 1 }, device.image('rgba16float', [2, 1], [2, 0, 0, 0, 4, 0, 0, 0]), mean);
      expect([...(await mean.read())]).toEqual([3]);

      const shapes = device.buffer(Shape, [
        { kind: 'disc', radius: 2 },
        { kind: 'box', w: 1 },
      ]);
      device.run(square, { threads: 1 }, shapes, null);
      expect(await shapes.read()).toEqual([
        { kind: 'box', w: 4, h: 4 },
        { kind: 'box', w: 1 },
      ]);

      const found = device.buffer(i32, 1);
      device.run(lookUp, { threads: 1 }, { keys: device.buffer(i32, [2099]), offset: 1 }, found);
      expect([...(await found.read())]).toEqual([2099 ** 2 + 1]);
      device.run(lookUp, { threads: 1 }, { keys: device.buffer(i32, [-1]), offset: 1 }, found);
      await expect(found.read()).rejects.toThrow(/first\.kernel\.ts:\d+:\d+: lookUp threw RangeError: negative/);
      device.dispose();
    });

    test('a stored kernel with atomic results and a log still runs', async () => {
      const lines: string[] = [];
      const device = await open({ log: ({ text }) => lines.push(text) });
      const [count, list] = [device.buffer(i32, [1]), device.buffer(i32, 4)];
      device.run((requests as any).append, { threads: 5 }, count, list);
      expect([...(await list.read())].sort()).toEqual([0, 0, 1, 3]);
      expect(lines.sort()).toEqual(['at 1', 'at 2']);
      device.dispose();
    });

    test('stored kernels with fragment shaders still run', async () => {
      const { addReversed, swapChannels } = fragments as any;
      const device = await open();
      const ramp = Array.from({ length: 20_000 }, (_, k) => k);
      const [from, to] = [device.buffer(i32, ramp), device.buffer(i32, ramp.length)];
      for (let run = 0; run < 4; run++) device.run(addReversed, { threads: ramp.length }, from, to);
      expect([...(await to.read())].join()).toBe(ramp.map((k) => 4 * (ramp.length - 1 - k)).join());
      const images = [device.image('rgba8uint', [1, 1], [1, 2, 3, 4]), device.image('rgba8uint', [1, 1])];
      device.run(swapChannels, { threads: [1, 1] }, ...images);
      expect([...(await images[1].read())]).toEqual([4, 3, 2, 1]);
      device.dispose();
    });

    test('a stored kernel with 64-bit numbers still runs', async () => {
      const { Tick, shift } = wide as any;
      const device: any = await open();
      const ticks = device.buffer(Tick, [{ time: 1n, price: -0.1 }]);
      device.run(shift, { threads: 1 }, ticks, 2n ** 40n);
      expect(await ticks.read()).toEqual([{ time: 1n - 2n ** 40n, price: 0.1 }]);
      device.dispose();
    });
  });
}
