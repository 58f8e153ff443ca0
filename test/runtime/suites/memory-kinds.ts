import { describe, expect, test } from 'vitest';
import { f16, f32, vec3f, vec4f, type Device } from 'typekernel';
import { contents, expectThrow, withDevice, type Open } from './helpers.js';
import { Body, push } from './kernels.kernel.js';

/** A page has SharedArrayBuffer only if it is isolated, but can always get one from WebAssembly. */
export const MEMORIES: Record<string, () => ArrayBufferLike> = {
  shared: () => new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer,
  resizable: () => new (ArrayBuffer as any)(64, { maxByteLength: 128 }),
};

export function memoryKindTests(open: Open, memories = MEMORIES) {
  describe.each(Object.keys(memories))('data over %s memory', (kind) => {
    let gpu: Device;
    withDevice(open, (device) => (gpu = device));
    const floats = (...values: number[]) => {
      const view = new Float32Array(memories[kind](), 8, values.length);
      view.set(values);
      return view;
    };

    test('fills and is written to buffers', async () => {
      const buffer = gpu.buffer(f32, floats(1, 2, 3, 4));
      const data = floats(5);
      buffer.write(data, 1);
      data[0] = 6;
      buffer.writeBytes(new DataView(data.buffer, 8, 4), 8);
      expect(await contents(buffer)).toEqual([1, 5, 6, 4]);

      const whole = gpu.buffer(f32, data.buffer.byteLength / 4);
      whole.writeBytes(data.buffer);
      expect([...(await whole.read(0, 4))]).toEqual([0, 0, 6, 0]);
      expect(await contents(gpu.buffer(vec4f, floats(1, 2, 3, 4)))).toEqual([vec4f(1, 2, 3, 4)]);
      expect(await contents(gpu.buffer(f16, floats(1, 2, 3)))).toEqual([1, 2, 3]);
    });

    test('fills and is written to images', async () => {
      const image = gpu.image('r32float', [2, 1], floats(1, 2));
      expect(await contents(image)).toEqual([1, 2]);
      image.write(floats(3, 4));
      expect(await contents(image)).toEqual([3, 4]);
    });

    test('is a uniform, in a run and in a graph', async () => {
      const bodies = gpu.buffer(Body, 1);
      gpu.run(push, { threads: 1 }, bodies, floats(1, 2, 3));
      const graph = await gpu.graph((on) => {
        on.run(push, { threads: 1 }, bodies, floats(1, 1, 1));
        on.run(
          push,
          { threads: 1 },
          bodies,
          on.input(() => floats(2, 2, 2)),
        );
      });
      graph.run();
      expect(Object.values((await bodies.read())[0])).toContainEqual(vec3f(4, 5, 6));
    });

    test('is wrapped by the CPU alone', async () => {
      const data = floats(1, 2);
      if (gpu.backend !== 'cpu') return expectThrow(() => gpu.wrap(f32, data.buffer), 'argument', /Buffer/);
      gpu.wrap(f32, data.buffer).write([7], 3);
      expect([...data]).toEqual([1, 7]);
    });
  });
}
