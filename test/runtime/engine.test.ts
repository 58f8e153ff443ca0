// Living inside someone else's WebGPU code.
import { describe, expect, test } from 'vitest';
import { f32, i32, u32, type Device } from 'typekernel';
import { scan, sort } from 'typekernel/primitives';
import { COPY_DST, COPY_SRC, STORAGE } from '../../runtime/webgpu/flags.js';
import { findBackend } from '../support/backends.js';
import { spyOn } from './spy.js';
import { contents, expectEach, expectThrow, range, withDevice } from './suites/helpers.js';
import { appendDigit, countThreads, fill, plus, setCount } from './suites/kernels.kernel.js';

const open = (await findBackend('webgpu'))!;
const one = { threads: 1 };

const POINTS = `
@vertex fn place(@location(0) pixel: u32) -> @builtin(position) vec4f { return vec4f(f32(pixel) / 4 - 0.875, 0, 0, 1); }
@fragment fn paint() -> @location(0) u32 { return 1; }`;

/** Draws a point at each pixel that a buffer names, into a row of eight, and copies the row to `to`. */
function drawPoints(device: GPUDevice, encoder: GPUCommandEncoder, pixels: unknown, counts: unknown, to: unknown) {
  const module = device.createShaderModule({ code: POINTS });
  const texture = device.createTexture({ size: [8, 1], format: 'r32uint', usage: 0x11 });
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }],
  });
  pass.setPipeline(
    device.createRenderPipeline({
      layout: 'auto',
      vertex: {
        module,
        buffers: [{ arrayStride: 4, attributes: [{ shaderLocation: 0, offset: 0, format: 'uint32' }] }],
      },
      fragment: { module, targets: [{ format: 'r32uint' }] },
      primitive: { topology: 'point-list' },
    }),
  );
  pass.setVertexBuffer(0, pixels as GPUBuffer);
  pass.drawIndirect(counts as GPUBuffer, 0);
  pass.end();
  encoder.copyTextureToBuffer({ texture }, { buffer: to as GPUBuffer }, [8, 1]);
}

describe.skipIf(!open)("the caller's WebGPU", () => {
  let gpu: Device;
  let raw: GPUDevice;
  withDevice(open, (device) => ([gpu, raw] = [device, device.raw as GPUDevice]));

  const submit = (record: (encoder: GPUCommandEncoder) => void) => {
    const encoder = raw.createCommandEncoder();
    record(encoder);
    raw.queue.submit([encoder.finish()]);
  };

  test('its device and buffers are used, and outlive ours', async () => {
    const handle = raw.createBuffer({ size: 12, usage: STORAGE | COPY_SRC | COPY_DST });
    const guest = await open({ device: raw });
    expect(guest.raw).toBe(raw);
    guest.run(fill, { threads: 9 }, guest.wrap(i32, handle, 2), 7);
    guest.dispose();
    expect(await contents(gpu.wrap(i32, handle))).toEqual([7, 7, 0]);
  });

  test('a wrapped buffer is checked', () => {
    const bare = gpu.wrap(i32, raw.createBuffer({ size: 8, usage: STORAGE }));
    const own = gpu.buffer(i32, 2);
    expectThrow(() => gpu.wrap(i32, raw.createBuffer({ size: 8, usage: COPY_SRC })), 'argument', /STORAGE/);
    expectThrow(() => gpu.wrap(i32, bare.raw, 3), 'argument', /from 0 to 2/);
    expectThrow(() => gpu.clear(bare), 'argument', /COPY_DST/);
    expectThrow(() => gpu.copy(bare, own), 'argument', /COPY_SRC/);
    expectThrow(() => gpu.run(plus, one, bare, gpu.wrap(i32, bare.raw), 1), 'aliased', /from and to/);
    expectThrow(() => gpu.run(plus, one, own, gpu.wrap(i32, own.raw), 1), 'aliased', /from and to/);
  });

  test("work on a raw handle keeps its order with the caller's", async () => {
    const [digits, seen] = [gpu.buffer(i32, 1), gpu.buffer(i32, 2)];
    const peek = (index: number, [from, to]: GPUBuffer[]) =>
      submit((encoder) => encoder.copyBufferToBuffer(from, 0, to, index * 4, 4));
    gpu.run(appendDigit, one, digits, 1);
    const handles = [digits.raw, seen.raw] as GPUBuffer[];
    peek(0, handles);
    gpu.run(appendDigit, one, digits, 2);
    peek(1, handles);
    gpu.run(appendDigit, one, digits, 3);
    raw.queue.writeBuffer(handles[0], 0, new Int32Array([9]));
    expect([await contents(seen), await contents(digits)]).toEqual([[1, 12], [9]]);
  });

  test('a batch is one submit, at its end, even if it throws', async () => {
    const digits = gpu.wrap(i32, gpu.buffer(i32, 1).raw);
    const spy = spyOn(raw);
    const work = () => {
      gpu.batch(() => gpu.run(appendDigit, one, digits, 1));
      gpu.run(appendDigit, one, digits, 2);
      expect(spy.take().submit).toBeUndefined();
      throw new Error('mine');
    };
    expect(() => gpu.batch(work)).toThrow('mine');
    expect(spy.take().submit).toBe(1);
    expect(await contents(digits)).toEqual([12]);
  });

  test('kernels and a render pass that draws their results go in one submit', async () => {
    const [pixels, counts, row] = [gpu.buffer(u32, 8), gpu.buffer(u32, 4), gpu.buffer(u32, 8)];
    const spy = spyOn(raw);
    submit((encoder) => {
      const on = gpu.record(encoder);
      on.run(setCount, one, counts, 3);
      on.run(setCount, one, counts.subarray(1), 1);
      for (const _ of range(2)) on.run(countThreads, { threads: counts }, pixels);
      drawPoints(raw, encoder, pixels.raw, counts.raw, row.raw);
      on.clear(pixels);
    });
    expect(spy.take().submit).toBe(1);
    expect(await contents(row)).toEqual([0, 0, 1, 0, 1, 0, 1, 0]);
  });

  test('encoders take effect when they are submitted, however late and in whatever order', async () => {
    const digits = gpu.buffer(i32, 1);
    const encoders = range(3).map(() => raw.createCommandEncoder());
    gpu.run(appendDigit, one, digits, 9);
    for (const digit of range(6)) gpu.record(encoders[digit % 3]).run(appendDigit, one, digits, digit + 1);
    expect(await contents(digits)).toEqual([9]);
    gpu.run(appendDigit, one, digits, 8);
    raw.queue.submit([encoders[2].finish(), encoders[0].finish()]);
    expect(await contents(digits)).toEqual([983614]);
  });

  test('a graph may be disposed between recording and submitting', async () => {
    const out = gpu.buffer(i32, 1);
    const graph = await gpu.graph((graph) => {
      const temporary = graph.transient(i32, 1);
      graph.run(fill, one, temporary, 4);
      graph.run(plus, one, temporary, out, 1);
    });
    submit((encoder) => {
      graph.run(gpu.record(encoder));
      graph.dispose();
    });
    expect(await contents(out)).toEqual([5]);
  });

  test('a buffer may be disposed between recording and submitting', async () => {
    const out = gpu.buffer(i32, 1);
    submit((encoder) => {
      using temporary = gpu.buffer(i32, [4]);
      gpu.record(encoder).run(plus, one, temporary, out, 1);
    });
    expect(await contents(out)).toEqual([5]);
  });

  test('an encoder holds any number of runs', async () => {
    const out = gpu.buffer(i32, 600);
    const bulky = { ...fill, uniformSize: 4096 };
    submit((encoder) => range(600).forEach((k) => gpu.record(encoder).run(bulky, one, out.subarray(k), k)));
    expectEach(await out.read(), 600, (k) => k);
  });

  test('so does a graph in an encoder, with indirect runs among them', async () => {
    const [out, count] = [gpu.buffer(i32, 200), gpu.buffer(u32, [1])];
    const graph = await gpu.graph((graph) => {
      for (const k of range(200)) graph.run(fill, k % 7 ? one : { threads: count }, out.subarray(k), k);
    });
    submit((encoder) => graph.run(gpu.record(encoder)));
    expectEach(await out.read(), 200, (k) => k);
  });

  test('primitives and a kernel go in one submit, and their scratch memory lasts until it', async () => {
    const [keys, sums] = [
      gpu.buffer(
        u32,
        range(3000, (k) => 2999 - k),
      ),
      gpu.buffer(u32, 3000),
    ];
    const encoder = raw.createCommandEncoder();
    const spy = spyOn(raw);
    const on = gpu.record(encoder);
    sort(on, keys);
    scan(on, keys, sums);
    on.run(countThreads, { threads: 3000 }, sums);
    expect(spy.take().submit).toBeUndefined();
    const longer = gpu.buffer(u32, 4000);
    sort(gpu, longer);
    await longer.read();
    raw.queue.submit([encoder.finish()]);
    expectEach(await sums.read(), 3000, (k) => (k * (k - 1)) / 2 + k + 1);
  });

  test('a replay is one submit, and creates no GPU objects', async () => {
    const [count, out] = [gpu.buffer(u32, [2]), gpu.buffer(i32, 3)];
    let digit = 1;
    const graph = await gpu.graph((graph) => {
      const between = graph.transient(i32, 3);
      graph.copy(out, between);
      graph.run(
        { ...appendDigit },
        { threads: count },
        between,
        graph.input(() => digit),
      );
      graph.run({ ...plus }, { threads: 3 }, between, out, 0);
    });
    expect(out.raw).toBeDefined();
    const spy = spyOn(raw);
    for (; digit <= 3; digit++) graph.run();
    expect(spy.take()).toEqual({ submit: 3, createCommandEncoder: 3, beginComputePass: 6 });
    submit((encoder) => {
      for (; digit <= 5; digit++) graph.run(gpu.record(encoder));
    });
    expect(Object.keys(spy.take()).filter((name) => /Pipeline|Group|Module/.test(name))).toEqual([]);
    expect(await contents(out)).toEqual([12345, 12345, 0]);
  });

  test("a graph's pipelines are all asked for before the first is ready", async () => {
    const out = gpu.buffer(i32, 1);
    const spy = spyOn(raw);
    const original = raw.createComputePipelineAsync;
    let [pending, most] = [0, 0];
    const value = (descriptor: GPUComputePipelineDescriptor) => {
      most = Math.max(most, ++pending);
      return original(descriptor).finally(() => pending--);
    };
    Object.defineProperty(raw, 'createComputePipelineAsync', { value, configurable: true });
    await gpu.graph((graph) => range(3).forEach(() => graph.run({ ...appendDigit }, one, out, 1)));
    expect(most).toBeGreaterThanOrEqual(3);
    expect(spy.take()).not.toHaveProperty('createComputePipeline');
  });

  test.each(['the device', 'an encoder'])("a graph on %s draws its transients in the caller's pass", async (where) => {
    const row = gpu.buffer(u32, 8);
    const graph = await gpu.graph((graph) => {
      const [pixels, counts] = [graph.transient(u32, 8), graph.transient(u32, 4)];
      for (const buffer of [pixels, counts]) graph.clear(buffer);
      graph.run(setCount, { threads: 2 }, counts, 2);
      graph.run(countThreads, { threads: counts }, pixels);
      graph.pass({ reads: [pixels, counts], writes: [pixels, row] }, (encoder, resolve) => {
        gpu.record(encoder!).run(setCount, one, resolve(pixels), 5);
        drawPoints(raw, encoder!, resolve(pixels).raw, resolve(counts).raw, row.raw);
      });
    });
    const spy = spyOn(raw);
    if (where === 'the device') graph.run();
    else submit((encoder) => graph.run(gpu.record(encoder)));
    expect(spy.take().submit).toBe(1);
    expect(await contents(row)).toEqual([0, 0, 1, 0, 0, 1, 0, 0]);
  });

  test('nodes are timed by timestamps', async () => {
    const [many, few] = [gpu.buffer(u32, 2 ** 22), gpu.buffer(f32, 1)];
    const graph = await gpu.graph((graph) => {
      graph.run(countThreads, { threads: many.length }, many);
      graph.run(countThreads, { threads: 0 }, many);
      graph.clear(few);
    });
    const { clock, milliseconds } = await graph.time();
    expect([clock, milliseconds[0] > 0, milliseconds[1]]).toEqual(['gpu', true, 0]);
    const spy = spyOn(gpu.raw as GPUDevice);
    await graph.time();
    expect(spy.take()).not.toHaveProperty('createComputePipeline');
  });
});
