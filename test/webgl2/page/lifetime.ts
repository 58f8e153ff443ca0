import { createDevice, i32, u32 } from 'typekernel';
import { describe, expect, onTestFinished, test } from 'vitest';
import { contents, expectRejection, range } from '../../runtime/suites/helpers.js';
import { watchedDevice } from './helpers.js';
import { addTo, fillByStride, rotate, total } from './page.kernel.js';
import { release, watchedContext } from './watched-context.js';

export function lifetimeTests() {
  describe('lifetime', () => {
    test('10,000 rounds of allocate, run, read and dispose leave no object behind', async () => {
      const { device, live } = await watchedDevice();
      async function round(iteration: number) {
        const [a, b] = [device.buffer(i32, [iteration, 0]), device.buffer(i32, 2)];
        device.run(addTo, { threads: 2 }, a, 1);
        const scatters = iteration % 50 === 0;
        if (scatters) device.run(rotate, { threads: 2 }, a, b);
        const reading = (scatters ? b : a).read();
        a.dispose();
        b.dispose();
        return (await reading)[scatters ? 1 : 0] - iteration;
      }
      await round(0);
      const objects = live.size;
      for (let start = 0; start < 10_000; start += 500) {
        expect(new Set(await Promise.all(range(500).map((iteration) => round(start + iteration))))).toEqual(
          new Set([1]),
        );
        expect(live.size).toBe(objects);
      }
    });

    test('disposing a device deletes every object, also with work under way', async () => {
      const { device, live } = await watchedDevice();
      const [data, sum] = [device.buffer(i32, 10), device.buffer(i32, 1)];
      device.run(fillByStride, { threads: 2 }, data);
      device.run(total, { threads: 10 }, data, sum);
      const reading = contents(sum);
      device.dispose();
      expect(live.size).toBe(0);
      expect(await reading).toEqual([45]);
    });

    test('40 devices made and disposed evict no other context', async () => {
      const { gl } = watchedContext();
      onTestFinished(() => release(gl));
      const kept = [];
      for (const iteration of range(40)) {
        const device = await createDevice({ backend: 'webgl2' });
        kept.push({ device, reading: contents(device.buffer(i32, [iteration])) });
        device.dispose();
      }
      expect(await Promise.all(kept.map(({ reading }) => reading))).toEqual(range(40).map((iteration) => [iteration]));
      expect(gl.isContextLost()).toBe(false);
    });

    test('an allocation that fails in a context of our own rejects the read', async () => {
      using device = await createDevice({ backend: 'webgl2' });
      const { prototype } = WebGL2RenderingContext;
      const { bufferData, getError } = prototype;
      onTestFinished(() => void Object.assign(prototype, { bufferData, getError }));
      Object.assign(prototype, { bufferData() {}, getError: () => prototype.OUT_OF_MEMORY });
      const data = device.buffer(i32, 2);
      Object.assign(prototype, { bufferData });
      await expectRejection(device.buffer(i32, [1]).read(), 'out-of-memory', /WebGL2/);
      data.dispose();
    });

    test('a lost context rejects pending, queued and later reads, and a new device then works', async () => {
      const device = await createDevice({ backend: 'webgl2' });
      const data = device.buffer(i32, [1, 2]);
      const pending = data.read();
      device.run(addTo, { threads: device.buffer(u32, [2]) }, data, 1);
      const queued = data.read();
      release(device.raw as WebGL2RenderingContext);
      await Promise.all([pending, queued].map((reading) => expectRejection(reading, 'lost', /lost/)));
      expect(await device.lost).toMatchObject({ code: 'lost' });
      await expectRejection(data.read(), 'lost', /lost/);
      device.dispose();

      const next = await createDevice({ backend: 'webgl2' });
      const fresh = next.buffer(i32, [1, 2]);
      next.run(addTo, { threads: 2 }, fresh, 1);
      expect(await contents(fresh)).toEqual([2, 3]);
      next.dispose();
    });

    test("once the caller's context is restored, the old device stays lost and a new one works", async () => {
      const { device, gl } = await watchedDevice();
      const data = device.buffer(i32, [1]);
      const extension = gl.getExtension('WEBGL_lose_context')!;
      gl.canvas.addEventListener('webglcontextlost', (event) => event.preventDefault(), { once: true });
      extension.loseContext();
      await device.lost;
      await new Promise((resolve) => {
        gl.canvas.addEventListener('webglcontextrestored', resolve);
        setTimeout(() => extension.restoreContext());
      });
      await expectRejection(data.read(), 'lost', /lost/);
      device.buffer(i32, 4);
      device.dispose();
      const next = await createDevice({ context: gl });
      const sum = next.buffer(i32, 1);
      next.run(total, { threads: 2 }, next.buffer(i32, [3, 4]), sum);
      expect(await contents(sum)).toEqual([7]);
      expect(gl.getError()).toBe(gl.NO_ERROR);
    });
  });
}
