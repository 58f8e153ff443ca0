// On WebGPU a primitive that is called as before, and a graph's run, plays its earlier commands. Nothing that has changed may go unseen.
import { f32, i32, u32, type Device, type Recorder } from 'typekernel';
import { reduce, scan, sort, topK } from 'typekernel/primitives';
import { describe, expect, test, vi } from 'vitest';
import { COPY_DST, COPY_SRC, STORAGE } from '../../runtime/webgpu/flags.js';
import { addChoice } from '../../runtime/webgpu/profile.js';
import { randomWords } from '../primitives/inputs.js';
import { findBackend } from '../support/backends.js';
import { spyOn } from './spy.js';
import { scaledSum, refuse } from './call-cache.kernel.js';
import { contents, expectRejection, expectThrow, range, withDevice } from './suites/helpers.js';

const open = (await findBackend('webgpu'))!;

describe.skipIf(!open)('a repeated call', () => {
  let gpu: Device;
  let raw: GPUDevice;
  withDevice(open, (device) => ([gpu, raw] = [device, device.raw as GPUDevice]));

  test('is not planned again, and works on the new contents', async () => {
    const [input, output] = [gpu.buffer(u32, 100), gpu.buffer(u32, 100)];
    const encode = vi.spyOn((gpu as any).heap.backend.dispatcher, 'encode');
    const plans = [];
    for (const value of [1, 2, 3]) {
      input.write(range(100, () => value));
      encode.mockClear();
      scan(gpu, input.subarray(1), output, { inclusive: true });
      plans.push(encode.mock.calls.length > 0);
      expect(await contents(output)).toEqual(range(100, (k) => (k < 99 ? value * (k + 1) : 0)));
    }
    encode.mockRestore();
    expect([plans[0], plans[2]]).toEqual([true, false]);
  });

  test('sees a change in its options, in a subarray and in the uniforms of a map', async () => {
    const [values, total] = [gpu.buffer(f32, [1, 2, 4]), gpu.buffer(f32, 1)];
    const totals: number[] = [];
    const note = async (call: () => void) => (call(), totals.push(...(await total.read())));
    const options: { op: 'add' | 'max' } = { op: 'add' };
    for (options.op of ['add', 'add', 'max', 'add'] as const) await note(() => reduce(gpu, values, total, options));
    for (const start of [0, 0, 1, 0]) await note(() => reduce(gpu, values.subarray(start, start + 2), total));
    const inputs = { values, scale: [1, 1] as [number, number] };
    for (inputs.scale[1] of [1, 1, 10, 1]) await note(() => reduce(gpu, inputs, total, { op: scaledSum }));
    expect(totals).toEqual([7, 7, 4, 7, 3, 3, 6, 3, 7, 7, 70, 7]);
  });

  test('refuses a buffer or a view that was disposed since', () => {
    const [input, total] = [gpu.buffer(u32, 4), gpu.buffer(u32, 1)];
    const view = input.subarray(0);
    range(3).forEach(() => reduce(gpu, view, total));
    view.dispose();
    expectThrow(() => reduce(gpu, view, total), 'disposed', /reduce: input/);
    total.dispose();
    expectThrow(() => reduce(gpu, input, total), 'disposed', /reduce: output/);
  });

  test('does without scratch memory that has been freed since, or that another primitive holds', async () => {
    using device = await open({ device: raw });
    const [keys, best] = [device.buffer(u32, 3), device.buffer(u32, 2)];
    for (const length of [4, 4, 4, 5, 7, 7, 11]) {
      keys.write([length, 1, 2]);
      sort(device, keys);
      topK(device, device.buffer(u32, range(length)), best);
      expect([await contents(keys), await contents(best)]).toEqual([
        [1, 2, length],
        [length - 1, length - 2],
      ]);
    }
  });

  test("goes into a caller's encoder, and only there", async () => {
    const data = gpu.buffer(u32, [1, 0, 0]);
    const encoder = raw.createCommandEncoder();
    for (const on of [gpu, gpu.record(encoder)]) range(3).forEach(() => scan(on, data, data, { inclusive: true }));
    expect(await contents(data)).toEqual([1, 3, 6]);
    raw.queue.submit([encoder.finish()]);
    expect(await contents(data)).toEqual([1, 6, 21]);
  });

  test('is free of a failure that went through its scratch memory, but not of one in its input', async () => {
    using device = await open({ device: raw });
    const handle = raw.createBuffer({ size: 400, usage: STORAGE | COPY_SRC | COPY_DST });
    const [broken, sound] = [device.wrap(i32, handle), device.buffer(i32, range(100))];
    const total = device.buffer(i32, 1);
    const sum = (input: typeof sound) => (device.clear(total), reduce(device, input, total), total.read());
    for (const input of [sound, broken, sound, broken]) await sum(input);
    handle.destroy();
    await expectRejection(sum(broken), 'gpu', /destroyed/);
    expect([...(await sum(sound))]).toEqual([4950]);
  });

  test("passes on a throw from the device's first kernel that has one", async () => {
    using device = await open({ device: raw });
    const [input, total] = [device.buffer(u32, 2), device.buffer(u32, 1)];
    range(3).forEach(() => reduce(device, input, total));
    device.run(refuse, { threads: 1 }, input);
    range(3).forEach(() => reduce(device, input, total));
    await expectRejection(total.read(), 'thrown', /no input/);
  });

  test('is refused each time if its first run is, and works once it is put right', async () => {
    const [values, total] = [gpu.buffer(f32, [1, 2]), gpu.buffer(f32, 1)];
    const inputs = { values, scale: [1, 'two'] as any };
    const call = () => reduce(gpu, inputs, total, { op: scaledSum });
    range(2).forEach(() => expectThrow(call, 'argument', /scale/));
    inputs.scale[1] = 2;
    call();
    expect(await contents(total)).toEqual([6]);
  });

  test('is submitted at once when a handle has gone out since', async () => {
    const [input, total] = [gpu.buffer(u32, [1, 2]), gpu.buffer(u32, 1)];
    range(3).forEach(() => reduce(gpu, input, total));
    const handle = input.raw as GPUBuffer;
    reduce(gpu, input, total);
    raw.queue.writeBuffer(handle, 0, Uint32Array.of(10));
    expect(await contents(total)).toEqual([3]);
  });

  test('on a lost device rejects its reads', async () => {
    using doomed = await open();
    const [input, total] = [doomed.buffer(u32, 2), doomed.buffer(u32, 1)];
    range(3).forEach(() => reduce(doomed, input, total));
    (doomed.raw as GPUDevice).destroy();
    reduce(doomed, input, total);
    await expectRejection(total.read(), 'lost', /lost/);
  });

  test('keeps its own uniforms past the room that a submit or a recorder has for them', async () => {
    const data = gpu.buffer(u32, [1, 0, 0]);
    const many = (on: Recorder) =>
      gpu.batch(() => range(4200).forEach((k) => scan(on, data.subarray(0, 2 + (k % 2)), data, { inclusive: true })));
    const encoder = raw.createCommandEncoder();
    [gpu, gpu.record(encoder)].forEach(many);
    raw.queue.submit([encoder.finish()]);
    expect(await contents(data)).toEqual([1, 8400, 4200 * 4201]);
  });

  test('agrees with JavaScript among other calls, subarrays, new buffers and recorders', async () => {
    using device = await open({ device: raw });
    const choices = [...randomWords(6000, 7)];
    const pick = <T>(items: readonly T[]) => items[(choices.pop()! >>> 8) % items.length];
    const fresh = () => {
      const model = randomWords(pick([40, 70, 130, 250]), choices.pop()!, 255);
      return { model, buffer: device.buffer(u32, model) };
    };
    const slots = range(3).map(fresh);
    for (let round = 0; round < 60; round++) {
      const encoder = pick([false, true]) && raw.createCommandEncoder();
      const on = encoder ? device.record(encoder) : device;
      for (let step = 0; step < 8; step++) {
        const index = pick([0, 1, 2]);
        const [from, to, start] = [slots[index], slots[(index + 1) % 3], pick([0, 3])];
        const [input, numbers] = [from.buffer.subarray(start), from.model.subarray(start)];
        const flag = pick([false, true]);
        pick([
          () => {
            sort(on, input, { descending: flag });
            numbers.sort((a, b) => (flag ? b - a : a - b));
          },
          () => {
            scan(on, input, input, { inclusive: flag });
            let sum = 0;
            numbers.set(numbers.map((each) => (sum += each) - (flag ? 0 : each)));
          },
          () => {
            topK(on, input, to.buffer.subarray(0, 5));
            to.model.set(numbers.toSorted().reverse().subarray(0, 5));
          },
        ])();
      }
      if (encoder) raw.queue.submit([encoder.finish()]);
      for (const { buffer, model } of slots) expect(await buffer.read()).toEqual(model);
      if (round % 10 === 9) slots.splice(pick([0, 1, 2]), 1, fresh())[0].buffer.dispose();
    }
  });

  test('is submitted with at most 64 runs, unless it is in a batch', async () => {
    const [input, total] = [gpu.buffer(u32, [1, 2]), gpu.buffer(u32, 1)];
    const spy = spyOn(raw);
    const submitsOf = async (work: () => void) => (work(), await total.read(), spy.take().submit);
    const many = () => range(200).forEach(() => reduce(gpu, input, total));
    expect(await submitsOf(many)).toBe(4);
    gpu.batch(() => (many(), expect(spy.take().submit).toBeUndefined()));
    expect(await contents(total)).toEqual([3]);
  });

  test("in a graph sees a tuner's choice, and a throw", async () => {
    using device = await open({ device: raw });
    const { backend } = (device as any).heap;
    const [input, total] = [device.buffer(u32, [0, 5]), device.buffer(u32, 1)];
    using graph = await device.graph((builder) => reduce(builder, input, total));
    const encode = vi.spyOn(backend.dispatcher, 'encode');
    const plans = () => (encode.mockClear(), graph.run(), encode.mock.calls.length);
    expect([plans(), plans()]).toEqual([1, 0]);
    addChoice(backend, { kernel: 'another', hash: 0, threads: 1, variant: 0, milliseconds: [] });
    expect([plans(), plans()]).toEqual([1, 0]);
    expect(await contents(total)).toEqual([5]);

    device.run(refuse, { threads: 1 }, input);
    graph.run();
    await expectRejection(total.read(), 'thrown', /no input/);
  });

  test('in a graph changes nothing if a buffer was disposed since', async () => {
    const [data, other] = [gpu.buffer(u32, [1, 0]), gpu.buffer(u32, 1)];
    using graph = await gpu.graph((builder) => {
      scan(builder, data, data, { inclusive: true });
      reduce(builder, data, other);
    });
    range(2).forEach(() => graph.run());
    other.dispose();
    expectThrow(() => graph.run(), 'disposed', /disposed/);
    expect(await contents(data)).toEqual([1, 2]);
  });
});
