// Operators that have a map, against plain JavaScript.
import { f32, i32, u32, u8, type Device } from 'typekernel';
import { reduce, scan } from 'typekernel/primitives';
import { expect, test } from 'vitest';
import { expectSame, Fixture, forLengths, placements, randomWords } from './inputs.js';
import { argmax, Best, countAbove, dot } from './maps.kernel.js';

export function mapTests(deviceOf: () => Device, lengths: number[], timeout: number) {
  test(
    'a dot product, its running sums, and an argmax',
    () =>
      forLengths(lengths, placements, async (length, placement) => {
        const device = deviceOf();
        const fixture = new Fixture(device, placement);
        const [x, y] = [0, 1].map((k) => Array.from(randomWords(length, placement.seed + k, 15), (word) => word - 7));
        const [a, b] = [x, y].map((data) => fixture.buffer(f32, data));
        const { count, inUse } = fixture.count(length);
        const [total, sums, best] = [device.buffer(f32, 1), device.buffer(f32, length), device.buffer(Best, 1)];
        reduce(device, { a, b }, total, { op: dot, count });
        scan(device, { a, b }, sums, { op: dot, count, inclusive: true });
        reduce(device, a, best, { op: argmax, count });

        let sum = 0;
        expectSame(
          await sums.read(),
          x.map((_, i) => (i < inUse ? (sum += x[i] * y[i]) : 0)),
        );
        expectSame(await total.read(), [sum]);
        const value = Math.max(Math.fround(-1e30), ...x.slice(0, inUse));
        expect(await best.read()).toEqual([{ value, index: x.indexOf(value) }]);
        await fixture.close();
      }),
    timeout,
  );

  test(
    'a graph replays a map with the uniform that each replay finds',
    async () => {
      const device = deviceOf();
      const [data, places] = [[5, 200, 90], Array.from(randomWords(301, 4), (word) => word % 3)];
      const [levels, picks, total] = [device.buffer(u8, data), device.buffer(i32, places), device.buffer(u32, 1)];
      let limit = 0;
      const graph = await device.graph((on) =>
        reduce(on, { levels, picks, limit: on.input(() => limit) }, total, { op: countAbove, length: picks.length }),
      );
      for (limit of [10, 100]) {
        graph.run();
        expectSame(await total.read(), [places.filter((place) => data[place] > limit).length]);
      }
      graph.dispose();
    },
    timeout,
  );
}
