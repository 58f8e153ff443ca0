import { describe, expect, test } from 'vitest';
import { i32, u32, type Device } from 'typekernel';
import { contents, expectEach, range, withDevice, type Open } from './helpers.js';
import { countThreads, gridCells, groupIds, setCount, tinyGroups } from './kernels.kernel.js';

const onceUpTo = (count: number) => (index: number) => (index < count ? index + 1 : 0);

export function launchTests(open: Open) {
  describe('launches', () => {
    let gpu: Device;
    withDevice(open, (device) => (gpu = device));

    test.each([0, 1, 63, 257, 5001])(
      'exactly %i threads run, whether the host or the device counts them',
      async (threads) => {
        const [direct, indirect] = [gpu.buffer(u32, threads + 300), gpu.buffer(u32, threads + 300)];
        const counts = gpu.buffer(u32, [9, 9, 9]);
        gpu.run(countThreads, { threads }, direct);
        gpu.run(setCount, { threads: 1 }, counts.subarray(1), threads);
        gpu.run(countThreads, { threads: counts.subarray(1) }, indirect);
        counts.write([1, 1, 1]);
        for (const out of [direct, indirect]) expectEach(await out.read(), threads + 300, onceUpTo(threads));
      },
    );

    test.each(['threads', 'workgroups', 'counted threads', 'indirect'])(
      'more than 65,535 workgroups, as %s',
      async (kind) => {
        const count = 2 * 65_535 + 7;
        const counts = gpu.buffer(u32, [count, 1, 1]);
        const launch = {
          threads: { threads: count },
          workgroups: { workgroups: count },
          indirect: { indirect: counts },
        }[kind];
        const out = gpu.buffer(u32, count + 10);
        gpu.run(tinyGroups, launch ?? { threads: counts }, out);
        expectEach(await out.read(), count + 10, onceUpTo(count));
      },
    );

    test.each([
      [3, 2, 2],
      [1, 70_000, 1],
      [1, 1, 66_000],
      [2, 0, 70_000],
    ])('a grid of %i, %i, %i workgroups', async (x, y, z) => {
      const cells = 2 * x * y * z;
      const counts = gpu.buffer(u32, [7, x, y, z]);
      for (const launch of [
        { threads: [2 * x, y, z] as const },
        { workgroups: [x, y, z] as const },
        { indirect: counts, offset: 1 },
      ]) {
        const out = gpu.buffer(i32, cells + 4);
        gpu.run(gridCells, launch, out);
        expectEach(await out.read(), cells + 4, onceUpTo(cells));
      }
    });

    test('a kernel that sees its workgroup runs whole ones', async () => {
      for (const launch of [
        { threads: 5 },
        { threads: gpu.buffer(u32, [5]) },
        { indirect: gpu.buffer(u32, [2, 1, 1]) },
      ]) {
        const out = gpu.buffer(i32, 9);
        gpu.run(groupIds, launch, out);
        expect(await contents(out)).toEqual([200, 200, 200, 200, 201, 201, 201, 201, 0]);
      }
    });

    test('a kernel may overwrite the count that launched it', async () => {
      const counts = gpu.buffer(u32, [3, 0, 0, 0, 0]);
      gpu.run(setCount, { threads: counts }, counts, 4);
      expect(await contents(counts)).toEqual([4, 4, 4, 0, 0]);
    });

    test('indirect runs in a row each get their own count', async () => {
      const counts = gpu.buffer(u32, [1, 3, 2]);
      const out = gpu.buffer(u32, 4);
      for (const k of range(3)) gpu.run(countThreads, { threads: counts.subarray(k) }, out);
      expect(await contents(out)).toEqual([3, 4, 3, 0]);
    });
  });
}
