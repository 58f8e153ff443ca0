import { describe, expect, test } from 'vitest';
import { f32, i32, type Device } from 'typekernel';
import { contents, expectEach, range, withDevice, type Open } from './helpers.js';
import { appendDigit, fill, plus, weigh } from './kernels.kernel.js';

export function orderTests(open: Open) {
  describe('order', () => {
    let gpu: Device;
    withDevice(open, (device) => (gpu = device));

    test('calls take effect in the order made, with no await between them', async () => {
      const [a, b] = [gpu.buffer(i32, [1]), gpu.buffer(i32, 1)];
      const reads = [a.read()];
      gpu.run(appendDigit, { threads: 1 }, a, 2);
      gpu.copy(a, b);
      a.write([3]);
      gpu.run(appendDigit, { threads: 1 }, a, 4);
      reads.push(a.read());
      gpu.run(plus, { threads: 1 }, a, b.subarray(0), 100);
      a.write([5]);
      reads.push(b.read());
      gpu.clear(b);
      gpu.run(appendDigit, { threads: 1 }, b, 6);
      reads.push(a.read(), b.read());
      expect((await Promise.all(reads)).map(([value]) => value)).toEqual([1, 34, 134, 5, 6]);
    });

    test('arguments and data are copied before the call returns', async () => {
      const data = new Float32Array([1, 2]);
      const out = gpu.buffer(f32, data);
      data[1] = 9;
      const body = { pos: [0, 0, 10], mass: 5, id: 0 };
      gpu.run(weigh, { threads: 1 }, body, out);
      body.pos[2] = body.mass = 0;
      expect(await contents(out)).toEqual([15, 2]);
    });

    test('each of many runs keeps its own arguments', async () => {
      const out = gpu.buffer(i32, 300);
      for (const k of range(300)) gpu.run(fill, { threads: 1 }, out.subarray(k), k * 3);
      expectEach(await out.read(), 300, (k) => k * 3);
    });

    test('two buffers used in turn never mix', async () => {
      const buffers = [gpu.buffer(i32, 1), gpu.buffer(i32, 1)];
      gpu.batch(() => range(8).forEach((k) => gpu.run(appendDigit, { threads: 1 }, buffers[k % 2], k + 1)));
      expect(await Promise.all(buffers.map(contents))).toEqual([[1357], [2468]]);
    });

    test('work and reads outlive the buffers that they use', async () => {
      const [from, to] = [gpu.buffer(i32, [1]), gpu.buffer(i32, 1)];
      gpu.run(plus, { threads: 1 }, from, to, 2);
      from.dispose();
      const read = contents(to);
      to.dispose();
      to.dispose();
      expect(await read).toEqual([3]);
    });

    test('a read outlives its device', async () => {
      const device = await open();
      const out = device.buffer(i32, 1);
      device.run(fill, { threads: 1 }, out, 8);
      const read = contents(out);
      device.dispose();
      device.dispose();
      expect(await read).toEqual([8]);
    });

    test('preparing and tuning leave the data as it was', async () => {
      const out = gpu.buffer(i32, [1, 2]);
      await gpu.prepare(appendDigit, plus);
      const profile = await gpu.tune(appendDigit, { threads: 2 }, out, 3);
      expect(JSON.parse(JSON.stringify(profile))).toEqual(profile);
      gpu.run(appendDigit, { threads: 2 }, out, 4);
      expect(await contents(out)).toEqual([14, 24]);
    });
  });
}
