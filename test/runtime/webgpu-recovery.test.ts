// What one call leaves behind on a WebGPU device, for the calls after it.
import { i32, u32, type Device } from 'typekernel';
import { histogram, reduce, scan } from 'typekernel/primitives';
import { describe, expect, test } from 'vitest';
import { forcedRoutes } from '../../runtime/primitives/route.js';
import { COPY_DST, COPY_SRC, STORAGE } from '../../runtime/webgpu/flags.js';
import { buildCulling } from '../../samples/culling/main.js';
import { findBackend } from '../support/backends.js';
import { spyOn } from './spy.js';
import { contents, expectRejection, expectThrow, range, withDevice } from './suites/helpers.js';
import { countThreads, fill, plus } from './suites/kernels.kernel.js';

const open = (await findBackend('webgpu'))!;
const dawn = open && (await import('webgpu')).create([]);

describe.skipIf(!open)('WebGPU', () => {
  let gpu: Device;
  let raw: GPUDevice;
  withDevice(open, (device) => ([gpu, raw] = [device, device.raw as GPUDevice]));

  test("a failure does not stay in a primitive's scratch memory or in a transient", async () => {
    const handle = raw.createBuffer({ size: 400, usage: STORAGE | COPY_SRC | COPY_DST });
    let [input, output] = [gpu.wrap(i32, handle), gpu.buffer(i32, 100)];
    using graph = await gpu.graph((builder) => {
      const between = builder.transient(i32, 100);
      builder.run(
        plus,
        { threads: 100 },
        builder.input(() => input),
        between,
        1,
      );
      builder.run(
        plus,
        { threads: 100 },
        between,
        builder.input(() => output),
        1,
      );
    });
    const sum = () => {
      const total = gpu.buffer(i32, 1);
      graph.run();
      reduce(gpu, output, total);
      return total.read();
    };
    handle.destroy();
    await expectRejection(sum(), 'gpu', /destroyed/);
    [input, output] = [gpu.buffer(i32, 100), gpu.buffer(i32, 100)];
    expect([...(await sum())]).toEqual([200]);
  });

  test('work that was once recorded is still batched on other buffers', async () => {
    const work = (on: any) => {
      const out = gpu.buffer(u32, 100);
      on.run(countThreads, { threads: gpu.buffer(u32, [100]) }, out);
      reduce(on, out, gpu.buffer(u32, 1));
      return out;
    };
    const encoder = raw.createCommandEncoder();
    work(gpu.record(encoder));
    raw.queue.submit([encoder.finish()]);
    const spy = spyOn(raw);
    await range(5)
      .map(() => work(gpu))[4]
      .read();
    expect(spy.take().submit).toBe(1);
  });

  test('a replay that cannot clear a wrapped buffer changes nothing', async () => {
    const filled = gpu.buffer(i32, 1);
    let cleared = gpu.buffer(i32, 1);
    using graph = await gpu.graph((builder) => {
      builder.run(fill, { threads: 1 }, filled, 7);
      builder.clear(builder.input(() => cleared));
    });
    cleared = gpu.wrap(i32, raw.createBuffer({ size: 4, usage: STORAGE }));
    expectThrow(() => graph.run(), 'argument', /COPY_DST/);
    expect(await contents(filled)).toEqual([0]);
  });

  test('a primitive whose input is past a binding changes nothing', async () => {
    const device = await (await dawn.requestAdapter())!.requestDevice();
    using small = await open({ device });
    const bins = small.buffer(u32, [7, 7]);
    const input = small.buffer(u32, small.limits.maxBindingSize / 4 + 1);
    expectThrow(() => histogram(small, input, bins, { min: 0, max: 2 }), 'limit', /histogram: input.*maxBindingSize/);
    expect(await contents(bins)).toEqual([7, 7]);
  });

  test("a scan by tiles takes no elements, and a graph's input at any offset", async () => {
    using device = await open();
    forcedRoutes.set(device, 'workgroups');
    const [numbers, sums] = [device.buffer(u32, [100, 1, 2, 3, 4]), device.buffer(u32, 5)];
    scan(device, device.buffer(u32, 0), device.buffer(u32, 0));
    using graph = await device.graph((builder) => {
      const [from, to] = [numbers, sums].map((buffer) => builder.input(() => buffer.subarray(1)));
      scan(builder, from, to, { inclusive: true });
    });
    graph.run();
    expect(await contents(sums)).toEqual([0, 1, 3, 6, 10]);
  });

  test("the culling sample's frame is one submit, and reads nothing back", async () => {
    const culling = await buildCulling(gpu, 10_000);
    const spy = spyOn(raw);
    culling.run();
    await Promise.resolve();
    expect(spy.take()).toEqual({ createCommandEncoder: 1, beginComputePass: 2, submit: 1 });
    expect(await culling.check()).toBeGreaterThan(0);
  });
});
