// The primitives that build on the first five. It uses nothing of Node, so it runs in the browser too.
import { f32, u32, vec2f, type Device, type Recorder } from 'typekernel';
import { fft, matmul, reduceByKey, segmentedReduce, segmentedScan, topK } from 'typekernel/primitives';
import { expect, test } from 'vitest';
import { repeatTests } from './repeat.js';
import { segmentTests } from './segments.js';
import { fftTests, productTests } from './transforms.js';

/** The tests for a device's own route, where that has no tiles. */
export function furtherTests(deviceOf: () => Device, cases?: number) {
  segmentTests(deviceOf, [0, 1, 9, 469, 2345], cases);
  productTests(deviceOf);
  fftTests(deviceOf);
  repeatTests(deviceOf);

  test('each works in a graph on inputs that move, and in a recorder', async () => {
    const device = deviceOf();
    const [pool, keys] = [device.buffer(f32, [9, 1, 2, 3, 4]), device.buffer(u32, [1, 0, 1, 0])];
    const outputs = [2, 4, 2, 2, 4].map((length) => device.buffer(f32, length));
    const [signal, spectrum] = [device.buffer(vec2f, Float32Array.of(1, 2, 3, 4)), device.buffer(vec2f, 2)];
    const work = (on: Recorder, input: typeof pool) => {
      segmentedReduce(on, input, 2, outputs[0]);
      segmentedScan(on, input, 2, outputs[1]);
      reduceByKey(on, keys, input, outputs[2]);
      topK(on, input, outputs[3]);
      matmul(on, input, input, outputs[4], { m: 2, k: 2, n: 2 });
      fft(on, signal, spectrum);
    };
    const check = async () => {
      const results = await Promise.all(
        [...outputs, spectrum].map(async (each) => new Float32Array(await each.readBytes()).join()),
      );
      expect(results).toEqual(['3,7', '0,1,0,3', '6,4', '4,3', '7,10,15,22', '4,6,-2,-2']);
      for (const buffer of [...outputs, spectrum]) device.clear(buffer);
    };
    let start = 0;
    using graph = await device.graph((graph) =>
      work(
        graph,
        graph.input(() => pool.subarray(start, start + 4)),
      ),
    );
    start = 1;
    graph.run();
    await check();
    if (device.backend !== 'webgpu') return;
    const raw = device.raw as GPUDevice;
    const encoder = raw.createCommandEncoder();
    work(device.record(encoder), pool.subarray(1));
    raw.queue.submit([encoder.finish()]);
    await check();
  });
}
