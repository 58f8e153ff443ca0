import { i32, u32 } from 'typekernel';
import { describe, expect, test } from 'vitest';
import { contents, expectEach, range } from '../../runtime/suites/helpers.js';
import { count, watchedDevice } from './helpers.js';
import { raise, takeTickets } from './page.kernel.js';

export function requestTests() {
  describe('atomic updates in order', () => {
    test.each([
      [1, 64],
      [777, 64],
      [4096, 64],
      [20_011, 0],
    ])('%i threads draw each ticket of their queues once', async (threads: number, side: number) => {
      const { device } = await watchedDevice({ side });
      const queues = range(threads, (i) => (Math.imul(i, 0x9e3779b1) >>> 27) - 2);
      const [next, tickets] = [
        device.buffer(
          u32,
          range(28, (k) => 1000 * k),
        ),
        device.buffer(u32, threads),
      ];
      device.run(takeTickets, { threads }, device.buffer(i32, queues), next.subarray(1), tickets);
      const right = range(28, (k) => 1000 * k);
      const inOrder = queues.map((queue) => (queue >= 0 && queue < 27 ? right[queue + 1]++ : 0));
      expectEach(await tickets.read(), threads, (i) => inOrder[i]);
      expect(await contents(next)).toEqual(right);
    });

    test('more requests than one list holds are all applied', async () => {
      const { device } = await watchedDevice();
      const threads = 512 * 512 + 3;
      const [next, tickets] = [device.buffer(u32, 1), device.buffer(u32, threads)];
      device.run(takeTickets, { threads }, device.buffer(i32, threads), next, tickets);
      expectEach(await tickets.read(), threads, (i) => i);
    });

    test('a steady loop reads nothing back and makes no object, and all are deleted with the device', async () => {
      const { device, calls, live } = await watchedDevice();
      const [queues, next, tickets] = [device.buffer(i32, 9), device.buffer(u32, 1), device.buffer(u32, 9)];
      const run = () => device.run(takeTickets, { threads: 9 }, queues, next, tickets);
      run();
      calls.length = 0;
      range(3).forEach(run);
      expect(count(calls, /^(create|delete|read|getBufferSubData|getError|fence|finish)/)).toBe(0);
      expect(await contents(next)).toEqual([36]);
      device.dispose();
      expect(live.size).toBe(0);
    });

    test.each([1, -1])(
      'a comparing loop finds the largest of sorted values in few rounds (%i)',
      async (step: number) => {
        const { device } = await watchedDevice();
        const values = device.buffer(
          i32,
          range(3000, (i) => 5000 + step * i),
        );
        const [highest, rounds] = [device.buffer(i32, 1), device.buffer(i32, 1)];
        device.run(raise, { threads: 3000 }, values, highest, rounds);
        expect(await contents(highest)).toEqual([step > 0 ? 7999 : 5000]);
        expect((await rounds.read())[0]).toBeLessThan(30);
      },
    );
  });
}
