import { createDevice, f32, i32, type Device } from 'typekernel';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { RuntimeDevice } from '../../../runtime/core/device.js';
import { forcedStages } from '../../../runtime/webgl2/fragments/index.js';
import { grayscale } from '../../../samples/images/images.kernel.js';
import { diffusedAt } from '../../../samples/stencil/main.js';
import { diffuse } from '../../../samples/stencil/stencil.kernel.js';
import { expectEach, range } from '../../runtime/suites/helpers.js';
import { count, watchedDevice } from './helpers.js';
import { clutter, stateOf } from './interop.js';
import { addTo, age, Particle, reverse, rotate } from './page.kernel.js';
import { release, watchedContext } from './watched-context.js';

/** Enough for fragments, and no whole number of rows. */
const LENGTH = 20_001;

export async function openWithStage(stage: 'vertex' | 'fragment'): Promise<Device> {
  const device = await createDevice({ backend: 'webgl2' });
  forcedStages.set((device as unknown as RuntimeDevice).heap.backend, stage);
  return device;
}

export function fragmentTests() {
  describe('fragments', () => {
    test('a steady loop captures nothing, copies nothing and makes no object', async () => {
      const { device, calls, live } = await watchedDevice({ side: 2048 });
      const [width, height] = [331, 67];
      let right = Float32Array.from({ length: width * height }, (_, i) => (i * i) % 64);
      const sides = [device.buffer(f32, right), device.buffer(f32, right.length)];
      for (let step = 0; step < 7; step++) {
        if (step === 4) calls.length = 0;
        device.run(diffuse, { threads: [width, height] }, sides[0], sides[1], width, height, 0.25);
        sides.reverse();
        right = right.map((_, i, before) => diffusedAt(before, i, width, 0.25));
      }
      expect(count(calls, /^draw/)).toBe(3);
      expect(count(calls, /^(beginTransformFeedback|create|delete|copy|texSub|read|getError)/)).toBe(0);
      expectEach(await sides[0].read(), right.length, (i) => right[i]);
      device.dispose();
      expect([...live]).toEqual([]);
    });

    test('every other use of a buffer sees what they wrote, and they see what it wrote', async () => {
      const { device, gl } = await watchedDevice();
      const cpu = await createDevice({ backend: 'cpu' });
      const all = { threads: LENGTH };
      const uses: ((on: Device, a: any, b: any) => unknown)[] = [
        (_, a) => a.write([5, 6], LENGTH - 2),
        (_, a) => a.write(range(LENGTH)),
        (on, a, b) => on.copy(a, b),
        (on, a) => on.clear(a.subarray(9, 3000)),
        (on, a, b) => on.run(rotate, all, a, b),
        (on, a, b) => on.run(reverse, all, b.subarray(7), a.subarray(0, LENGTH - 7)),
        (on, a) => on.run(addTo, { threads: 17_000 }, a, 3),
        (on, a) => on.run(addTo, all, a.subarray(1), 3),
        (on, a) => on.run(reverse, all, a.subarray(10_000), a.subarray(0, 10_000)),
        (_, a) => a.raw,
      ];
      const [got, right] = [device, cpu].map((on) => {
        const [a, b] = [on.buffer(i32, range(LENGTH)), on.buffer(i32, LENGTH)];
        const steps = () => {
          for (let step = 0; step < 2; step++) {
            on.run(addTo, all, a, step + 1);
            on.run(reverse, all, a, b);
            on.run(reverse, all, b, a);
          }
        };
        return uses.flatMap((use) => (steps(), use(on, a, b), on.run(addTo, all, b, 1), [a.read(), b.read()]));
      });
      for (const [k, reading] of got.entries()) {
        const values = await right[k];
        expectEach(await reading, LENGTH, (i) => values[i]);
      }
      expect(gl.getError()).toBe(gl.NO_ERROR);
    });

    test('a buffer whose handle is out holds their results at once, and they see what its owner writes', async () => {
      const { device, gl, calls } = await watchedDevice({ side: 2048 });
      const data = device.buffer(i32, range(LENGTH));
      const seen = new Int32Array(LENGTH);
      gl.bindBuffer(gl.ARRAY_BUFFER, data.raw as WebGLBuffer);
      for (let step = 1; step <= 4; step++) {
        gl.bufferSubData(gl.ARRAY_BUFFER, 4 * (LENGTH - 2), Int32Array.of(-step));
        calls.length = 0;
        device.run(addTo, { threads: LENGTH - 1 }, data, 10);
        gl.getBufferSubData(gl.ARRAY_BUFFER, 0, seen);
        expectEach(seen, LENGTH, (i) => (i < LENGTH - 2 ? i + 10 * step : i < LENGTH - 1 ? 10 - step : i));
      }
      // Only pixels read a buffer's own element from a texture.
      expect(calls).toContain('texSubImage2D');
      expect(gl.getError()).toBe(gl.NO_ERROR);
    });

    test("they keep the bits that they do not write, and the caller's state", async () => {
      const { gl, calls } = watchedContext();
      onTestFinished(() => release(gl));
      clutter(gl);
      const indexed = gl.getExtension('OES_draw_buffers_indexed')!;
      indexed.colorMaskiOES(1, false, false, true, false);
      const before = stateOf(gl);
      using device = await createDevice({ context: gl });
      const element = [0x7fc00001, 0xff800001, 1, 0xdeadbeef, 0x80000000, 0x007fffff, 0xffffffff, 0x40a00000];
      const particles = device.buffer(Particle, LENGTH);
      particles.writeBytes(Uint32Array.from({ length: 8 * LENGTH }, (_, k) => element[k % 8]));
      const [colours, grays] = [device.image('rgba8unorm', [1, 1], [9, 9, 9, 7]), device.image('rgba8unorm', [2, 1])];
      for (let step = 0; step < 4; step++) device.run(age, { threads: LENGTH }, particles, 1);
      device.run(grayscale, { threads: [1, 1] }, colours, grays);
      expect(count(calls, /^beginTransformFeedback/)).toBe(2);
      const after = element.with(7, 0x3f800000);
      expectEach(new Uint32Array(await particles.readBytes()), 8 * LENGTH, (k) => (k & 8 ? element : after)[k % 8]);
      expect([...(await grays.read())]).toEqual([9, 9, 9, 7, 0, 0, 0, 0]);
      expect([...stateOf(gl)].filter(([name, value]) => before.get(name) !== value)).toEqual([]);
      expect(gl.getIndexedParameter(gl.COLOR_WRITEMASK, 1)).toEqual([false, false, true, false]);
      expect(gl.getError()).toBe(gl.NO_ERROR);
    });
  });
}
