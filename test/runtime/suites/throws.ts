import { columns, f32, i32, type Device } from 'typekernel';
import { describe, expect, test } from 'vitest';
import type { Open } from './helpers.js';
import { Body, asserts, chooses, double, paints, pushes, roots, shares, sizes, spins, waits } from './throws.kernel.js';

const threw = (reading: Promise<unknown>, message = /throws\.kernel\.ts:\d+:\d+: \w+ threw RangeError: negative$/) =>
  expect(reading).rejects.toMatchObject({ code: 'thrown', message: expect.stringMatching(message) });

const one = { threads: 1 };

export function throwTests(open: Open) {
  const onDevice = (name: string, body: (gpu: Device) => Promise<void>) =>
    test(name, async () => {
      const gpu = await open();
      await body(gpu).finally(() => gpu.dispose());
    });

  describe('throw', () => {
    onDevice('rejects reads of what the run wrote, and of what comes from that, until it is replaced', async (gpu) => {
      const [good, bad] = [gpu.buffer(f32, [4, 9]), gpu.buffer(f32, [4, -9])];
      const [before, out, doubled, copied, after] = Array.from({ length: 5 }, () => gpu.buffer(f32, 2));
      gpu.run(roots, { threads: 2 }, good, before);
      gpu.run(roots, { threads: 2 }, bad, out);
      gpu.run(double, { threads: 2 }, out, doubled);
      gpu.copy(doubled, copied);
      gpu.run(roots, { threads: 2 }, good, after);
      for (const buffer of [out, doubled, copied, out.subarray(1)]) await threw(buffer.read());
      for (const buffer of [before, after]) expect([...(await buffer.read())]).toEqual([2, 3]);
      expect([...(await bad.read())]).toEqual([4, -9]);
      out.write([1]);
      await threw(out.read());
      out.write([1, 2]);
      gpu.clear(doubled);
      gpu.copy(good, copied);
      expect((await Promise.all([out, doubled, copied].map((each) => each.read()))).join()).toBe('1,2,0,0,4,9');
    });

    onDevice('says which one it was', async (gpu) => {
      const run = (way: number) => {
        const out = gpu.buffer(i32, 1);
        gpu.run(chooses, one, way, out);
        return out.read();
      };
      await threw(run(1), /chooses threw Error: way … is closed$/);
      await threw(run(2), /Error: two$/);
      await threw(run(3), /threw three$/);
      expect([...(await run(4))]).toEqual([4]);
    });

    onDevice('is what a push past the capacity does, at its own line', async (gpu) => {
      const out = gpu.buffer(i32, 1);
      gpu.run(pushes, one, 64, out);
      expect([...(await out.read())]).toEqual([64]);
      gpu.run(pushes, one, 65, out);
      await threw(out.read(), /throws\.kernel\.ts:\d+:35: .* past 64 elements: raise the kernel's arrayCapacity/);
    });

    onDevice('is what a missing value after ! does, and reduce of nothing', async (gpu) => {
      const run = (items: number[], least: number) => {
        const out = gpu.buffer(i32, 1);
        gpu.run(asserts, one, gpu.buffer(i32, items), least, out);
        return out.read();
      };
      expect([...(await run([1, 5], 2))]).toEqual([11]);
      await threw(run([1, 5], 6), /TypeError: items\.find\(.*\) is undefined$/);
      await threw(run([], 0), /TypeError: reduce of an empty array/);
    });

    onDevice('keeps no thread waiting at a barrier', async (gpu) => {
      const run = (steps: number[]) => {
        const out = gpu.buffer(i32, 4);
        gpu.run(shares, { threads: 4 }, gpu.buffer(i32, steps), out);
        return out.read();
      };
      expect([...(await run([1, 2, 3, 4]))]).toEqual([25, 25, 25, 25]);
      await threw(run([1, 0, 3, 4]), /no step/);
      await threw(run([1, 2, 99, 4]), /late/);
    });

    onDevice('ends a loop that waits for the thread', async (gpu) => {
      const run = (goal: number, stride: number) => {
        const out = gpu.buffer(i32, 4);
        gpu.run(waits, { threads: 4 }, gpu.buffer(i32, [goal]), stride, out);
        return out.read();
      };
      expect([...(await run(5, 2))]).toEqual([6, 6, 6, 6]);
      await threw(run(-1, 2), /no goal/);
      await threw(run(5, 0), /no stride/);
    });

    onDevice('ends a loop with a barrier that only throws leave', async (gpu) => {
      const out = gpu.buffer(i32, 4);
      gpu.run(spins, { threads: 4 }, gpu.buffer(i32, [1, 4, 2, 3]), out);
      await threw(out.read(), /too many steps/);
    });

    onDevice('is found among more runs than share their flags', async (gpu) => {
      const [good, bad] = [gpu.buffer(f32, [4]), gpu.buffer(f32, [-4])];
      const [out, other] = [gpu.buffer(f32, 1), gpu.buffer(f32, 1)];
      gpu.run(roots, one, bad, out);
      // So many draws take WebGL2 in software too long.
      for (let k = 0; k < (gpu.backend === 'webgl2' ? 3 : 1030); k++) gpu.run(roots, one, good, other);
      expect([...(await other.read())]).toEqual([2]);
      await threw(out.read());
    });

    onDevice("follows a graph's transients, for one replay", async (gpu) => {
      const [x, out] = [gpu.buffer(f32, [-1]), gpu.buffer(f32, 1)];
      const graph = await gpu.graph((on) => {
        const between = on.transient(f32, 1);
        on.run(roots, one, x, between);
        on.run(double, one, between, out);
      });
      graph.run();
      await threw(out.read());
      x.write([16]);
      gpu.clear(out);
      graph.run();
      expect([...(await out.read())]).toEqual([8]);
    });

    onDevice('works with columns, and counts the arguments that the source has', async (gpu) => {
      const bodies = gpu.buffer(columns(Body), [{ mass: 4, size: 0 }]);
      gpu.run(sizes, one, bodies);
      expect(await bodies.read()).toEqual([{ mass: 4, size: 2 }]);
      bodies.write([{ mass: -4, size: 0 }]);
      gpu.run(sizes, one, bodies);
      await threw(bodies.read());
      expect(() => (gpu as any).run(sizes, one, bodies, 1)).toThrow('sizes takes 1 arguments, not 2');
    });

    onDevice('rejects reads of an image', async (gpu) => {
      const image = gpu.image('rgba8unorm', [1, 1]);
      gpu.run(paints, one, -1, image);
      await threw(image.read());
      image.write([1, 2, 3, 4]);
      expect([...(await image.read())]).toEqual([1, 2, 3, 4]);
    });

    onDevice("is found in a caller's encoder, however late that is submitted", async (gpu) => {
      if (gpu.backend !== 'webgpu') return expect(() => gpu.record({} as GPUCommandEncoder)).toThrow('Only webgpu');
      const device = gpu.raw as GPUDevice;
      const [encoder, out] = [device.createCommandEncoder(), gpu.buffer(f32, 1)];
      gpu.record(encoder).run(roots, one, gpu.buffer(f32, [-1]), out);
      out.write([7]);
      expect([...(await out.read())]).toEqual([7]);
      device.queue.submit([encoder.finish()]);
      await threw(out.read());
      out.write([8]);
      expect([...(await out.read())]).toEqual([8]);
    });
  });
}
