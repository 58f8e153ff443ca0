import { i32, u32 } from 'typekernel';
import { describe, expect, test } from 'vitest';
import { contents, expectEach, expectRejection, range } from '../../runtime/suites/helpers.js';
import { count, watchedDevice } from './helpers.js';
import {
  addTo,
  age,
  fillByStride,
  firstTriples,
  mirrorGroups,
  Particle,
  reverse,
  rotate,
  total,
} from './page.kernel.js';

export function methodTests() {
  describe('methods', () => {
    test('a steady loop in place is one draw a run, with no copy, readback or new object', async () => {
      const { device, calls } = await watchedDevice();
      const data = device.buffer(i32, 1000);
      device.run(addTo, { threads: 1000 }, data, 1);
      calls.length = 0;
      for (let iteration = 0; iteration < 50; iteration++) device.run(addTo, { threads: 1000 }, data, iteration);
      expect(count(calls, /^draw/)).toBe(50);
      expect(count(calls, /^(create|delete|copy|tex|read|getBufferSubData|getError|fence|finish)/)).toBe(0);
      expectEach(await data.read(), 1000, () => 1 + (49 * 50) / 2);
    });

    test('a steady loop of gather, scatter, atomics and barriers reads nothing back and makes no object', async () => {
      const { device, calls } = await watchedDevice();
      const [a, b, sum] = [device.buffer(i32, range(128)), device.buffer(i32, 128), device.buffer(i32, 1)];
      const frame = () => {
        device.run(reverse, { threads: 128 }, a, b);
        device.run(rotate, { threads: 128 }, b, a);
        device.run(total, { threads: 128 }, a, sum);
        device.run(mirrorGroups, { threads: 128 }, b);
      };
      frame();
      frame();
      calls.length = 0;
      for (let iteration = 0; iteration < 8; iteration++) frame();
      expect(count(calls, /^(create|delete|read|getBufferSubData|getError|fence|finish)/)).toBe(0);
      expect(await contents(sum)).toEqual([10 * 127 * 64]);
    });

    test('words that a kernel does not write keep their bits: NaNs, denormals and padding', async () => {
      const { device } = await watchedDevice();
      const patterns = [0x7fc00001, 0xff800001, 1, 0xdeadbeef, 0x80000000, 0x007fffff, 0xffffffff];
      const words = new Uint32Array([...patterns, 0x40400000, ...patterns, 0x7f800001]);
      const particles = device.buffer(Particle, 2);
      particles.writeBytes(words);
      device.run(age, { threads: 2 }, particles, 1);
      expect(new Uint32Array(await particles.readBytes())).toEqual(words.with(7, 0x40000000));
    });

    test('two buffers used in turn with one kernel never mix, and there is no GL error', async () => {
      const { device, gl } = await watchedDevice();
      const [a, b] = [device.buffer(i32, [1, 2, 3]), device.buffer(i32, [100, 200, 300])];
      for (let iteration = 0; iteration < 5; iteration++) {
        device.run(addTo, { threads: 3 }, a, 1);
        device.run(addTo, { threads: 3 - (iteration % 2) }, b, 10);
      }
      expect([await contents(a), await contents(b)]).toEqual([
        [6, 7, 8],
        [150, 250, 330],
      ]);
      expect(gl.getError()).toBe(gl.NO_ERROR);
    });

    test('a read takes its bytes only after its fence has passed', async () => {
      const { device, calls } = await watchedDevice();
      const data = device.buffer(i32, [1, 2]);
      const reading = contents(data);
      expect(calls).not.toContain('getBufferSubData');
      expect(await reading).toEqual([1, 2]);
      expect(calls.filter((call) => /Sync|getBufferSubData/.test(call)).join()).toMatch(
        /^fenceSync(,clientWaitSync)+,getBufferSubData,deleteSync$/,
      );
    });

    test('work behind an indirect count or a polled loop waits in order, and blocks nothing', async () => {
      const { device, calls } = await watchedDevice();
      const [threads, data, copied] = [device.buffer(u32, [3]), device.buffer(i32, 9), device.buffer(i32, 9)];
      const patch = new Int32Array([50]);
      device.run(fillByStride, { threads: 2 }, data);
      device.run(addTo, { threads }, data, 10);
      const early = contents(data);
      threads.write([1]);
      data.write(patch, 1);
      patch[0] = -1;
      device.run(addTo, { threads }, data, 100);
      device.copy(data, copied);
      data.dispose();
      expect(calls).not.toContain('getBufferSubData');
      expect(await contents(copied)).toEqual([110, 50, 12, 3, 4, 5, 6, 7, 8]);
      expect(await early).toEqual([10, 11, 12, 3, 4, 5, 6, 7, 8]);
    });

    test('short loops inside one another end soon after the last thread has left them', async () => {
      const { device, calls } = await watchedDevice();
      const out = device.buffer(i32, 6);
      device.run(firstTriples, { threads: 2 }, 200, 3, out);
      expect(await contents(out)).toEqual([0, 1, 2, 0, 1, 2]);
      expect(count(calls, /^getBufferSubData/)).toBeLessThan(6);
    });

    test('work that fails later rejects the reads that depend on it, until they are overwritten', async () => {
      const { device } = await watchedDevice();
      const [a, b, other] = [device.buffer(i32, 2), device.buffer(i32, 2), device.buffer(i32, [7])];
      device.run(addTo, { threads: device.buffer(u32, [2 ** 32 - 1]) }, a, 1);
      device.run(reverse, { threads: 2 }, a, b);
      await expectRejection(b.read(), 'limit', /number of threads of addTo is 4294967295/);
      expect(await contents(other)).toEqual([7]);
      b.write([1, 2]);
      expect(await contents(b)).toEqual([1, 2]);
    });

    test('an atomic sum of more full bytes than a float can add up is exact', async () => {
      const { device } = await watchedDevice();
      const sum = device.buffer(i32, [-1]);
      device.run(total, { threads: 70_001 }, device.buffer(i32, new Int32Array(70_001).fill(-1)), sum);
      expect(await contents(sum)).toEqual([-70_002]);
    });

    test('a launch of several batches starts each with zeroed shared memory', async () => {
      const { device } = await watchedDevice();
      const length = 64 * 2100 - 5;
      const before = (i: number) => (i < length ? 3 * i + 1 : 0);
      const data = device.buffer(i32, range(length, before));
      device.run(mirrorGroups, { threads: length }, data);
      expectEach(await data.read(), length, (i) => before(i ^ 63) - before(i));
    });
  });
}
