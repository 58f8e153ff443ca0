import { describe, expect, test } from 'vitest';
import { f32, i32, u32, type Device } from 'typekernel';
import type { CompiledKernel } from '../../runtime/core/format.js';
import { COPY_DST, COPY_SRC, STORAGE } from '../../runtime/webgpu/flags.js';
import { findBackend } from '../support/backends.js';
import { spyOn } from './spy.js';
import { contents, expectEach, expectRejection, expectThrow, range, withDevice } from './suites/helpers.js';
import { appendDigit, Body, countThreads, fill, plus, push, setCount } from './suites/kernels.kernel.js';

const open = (await findBackend('webgpu'))!;
/** Dawn's backend without a GPU, which has 512 MiB to give out and never touches them. */
const nullBackend = open && (await import('webgpu')).create(['backend=null']);
const one = { threads: 1 };

/** The kernel with other shader code, as a fault of the compiler or of the driver would leave it. */
function withCode<K>(kernel: K, code: string): K {
  const [variant] = (kernel as CompiledKernel).programs.wgsl!.variants;
  return { ...kernel, programs: { wgsl: { variants: [{ ...variant, code }] } } };
}

/** A device whose limits read as other than they are. */
function withLimits(device: GPUDevice, changed: Record<string, number>): GPUDevice {
  const limits = new Proxy(device.limits, { get: (real: any, name: string) => changed[name] ?? real[name] });
  return new Proxy(device, {
    get: (real: any, name) =>
      name === 'limits' ? limits : typeof real[name] === 'function' ? real[name].bind(real) : real[name],
  });
}

describe.skipIf(!open)('WebGPU', () => {
  let gpu: Device;
  let raw: GPUDevice;
  withDevice(open, (device) => ([gpu, raw] = [device, device.raw as GPUDevice]));

  test("has the adapter's limits, not the defaults", () => {
    expect(gpu.limits.maxBindingSize).toBeGreaterThan(2 ** 27);
    expect(raw.limits.maxStorageBuffersPerShaderStage).toBeGreaterThan(8);
  });

  test('3,000 runs share one pass, one submit, one pipeline and one bind group', async () => {
    const out = gpu.buffer(i32, 3000);
    const spy = spyOn(raw);
    const fresh = { ...fill };
    for (const k of range(3000)) gpu.run(fresh, one, out.subarray(k), k);
    expectEach(await out.read(), 3000, (k) => k);
    expect(spy.take()).toMatchObject({ beginComputePass: 1, submit: 1, createComputePipeline: 1, createBindGroup: 1 });
  });

  test('runs past the room for uniforms still keep their own', async () => {
    const out = gpu.buffer(i32, 2200);
    const count = gpu.buffer(u32, [1]);
    const bulky = { ...fill, uniformSize: 1024 };
    for (const k of range(2200)) gpu.run(bulky, k % 1023 ? one : { threads: count }, out.subarray(k), k);
    expectEach(await out.read(), 2200, (k) => k);
  });

  test('work is submitted even if nobody reads', async () => {
    const spy = spyOn(raw);
    gpu.run(fill, one, gpu.buffer(i32, 1), 1);
    await Promise.resolve();
    expect(spy.take().submit).toBe(1);
  });

  test('a prepared kernel compiles nothing when it runs', async () => {
    const fresh = { ...fill };
    await gpu.prepare(fresh);
    const spy = spyOn(raw);
    gpu.run(fresh, one, gpu.buffer(i32, 1), 1);
    expect(spy.take()).not.toHaveProperty('createShaderModule');
  });

  test('the cache of bind groups is bounded', async () => {
    const sources = range(4100).map((k) => gpu.buffer(i32, [k]));
    const out = gpu.buffer(i32, 4100);
    const runFrom = (k: number) => gpu.run(plus, one, sources[k], out.subarray(k), 0);
    range(4100).forEach(runFrom);
    const spy = spyOn(raw);
    runFrom(4099);
    expect(spy.take()).not.toHaveProperty('createBindGroup');
    runFrom(0);
    expect(spy.take().createBindGroup).toBe(1);
    expectEach(await out.read(), 4100, (k) => k);
  });

  test('more than 65,535 workgroups of the size that the compiler chose', async () => {
    const threads = 2 ** 24 + 2 ** 16 + 3;
    const out = gpu.buffer(u32, threads + 5);
    gpu.run(countThreads, { threads }, out);
    expectEach(await out.read(), threads + 5, (k) => (k < threads ? k + 1 : 0));
    out.dispose();
  });

  test('an indirect run reads nothing back', async () => {
    const [count, out] = [gpu.buffer(u32, 1), gpu.buffer(u32, 3)];
    const spy = spyOn(raw);
    gpu.run(setCount, one, count, 2);
    gpu.run(countThreads, { threads: count }, out);
    expect(await contents(out)).toEqual([1, 2, 0]);
    expect(spy.take().submit).toBe(1);
  });

  test('subarrays work in a buffer that is larger than a binding', async () => {
    using small = await open({ device: withLimits(raw, { maxStorageBufferBindingSize: 2048 }) });
    const bodies = small.buffer(
      Body,
      range(200).map((id) => ({ pos: [0, 0, 0], mass: 0, id })),
    );
    expectThrow(() => small.run(push, one, bodies, [1, 0, 0]), 'limit', /push: bodies.*maxBindingSize of 2048/);
    for (const start of [0, 50, 100, 150])
      small.run(push, { threads: 50 }, bodies.subarray(start, start + 50), [start, 0, 0]);
    small.run(push, one, bodies.subarray(200), [1, 0, 0]);
    expect((await bodies.read()).map(({ pos }) => pos.x)).toEqual(range(200, (k) => k - (k % 50)));
  });

  test('a kernel past a limit of the device is refused by that name', async () => {
    using small = await open({ device: withLimits(raw, { maxStorageBuffersPerShaderStage: 1 }) });
    const buffers = [small.buffer(i32, 1), small.buffer(i32, 1)] as const;
    expectThrow(
      () => small.run(plus, one, ...buffers, 1),
      'unsupported',
      /kernels\.kernel\.ts:\d+.*maxStorageBuffersPerShaderStage of 1/,
    );
  });

  test('10,000 rounds of allocate, run, read and dispose leave nothing behind', async () => {
    const spy = spyOn(raw);
    const device = await open({ device: raw });
    for (let round = 0; round < 10_000; round += 100) {
      const reads = range(100).map((k) => {
        using out = device.buffer(i32, 1 + (k % 7));
        device.run(fill, one, out, k);
        return out.read();
      });
      expect((await Promise.all(reads)).map(([value]) => value)).toEqual(range(100));
    }
    expect(spy.alive.size).toBeLessThanOrEqual(5);
    device.image('r32float', [1, 1]);
    device.run(fill, { threads: device.buffer(u32, 1) }, device.buffer(i32, 1), 1);
    device.dispose();
    await expect.poll(() => spy.alive.size).toBe(0);
  });

  describe('failures', () => {
    test('a validation error rejects the reads that depend on it, until the data is replaced', async () => {
      const [bad, derived, unrelated] = range(3).map(() => gpu.buffer(i32, [1]));
      gpu.run(withCode(fill, 'not WGSL'), one, bad, 5);
      await expectRejection(bad.read(), 'gpu', /not WGSL/);
      gpu.run(plus, one, bad, derived, 1);
      gpu.run(appendDigit, one, unrelated, 2);
      await expectRejection(derived.read(), 'gpu', /not WGSL/);
      expect(await contents(unrelated)).toEqual([12]);
      bad.write([3]);
      gpu.clear(derived);
      expect([await contents(bad), await contents(derived)]).toEqual([[3], [0]]);
    });

    test('good work that went down in the same submit rejects too', async () => {
      const [good, bad] = [gpu.buffer(i32, 1), gpu.buffer(i32, 1)];
      gpu.run(fill, one, good, 5);
      gpu.run(withCode(fill, 'not WGSL'), one, bad, 5);
      await expectRejection(good.read(), 'gpu', /not WGSL/);
    });

    test('preparing a bad shader rejects', () =>
      expectRejection(gpu.prepare(withCode(fill, 'not WGSL')), 'gpu', /not WGSL/));

    test('a buffer that could not be made rejects its reads', async () => {
      using boastful = await open({ device: withLimits(raw, { maxBufferSize: 2 ** 50 }) });
      const [huge, out] = [boastful.buffer(f32, 2 ** 40), boastful.buffer(f32, 1)];
      boastful.copy(huge.subarray(0, 1), out);
      await expect(out.read()).rejects.toMatchObject({ code: expect.stringMatching(/^(gpu|out-of-memory)$/) });
    });

    test('running out of memory rejects reads', async () => {
      using starved = await open({ gpu: nullBackend });
      const buffers = range(3).map(() => starved.buffer(f32, 2 ** 26 - 1));
      await expectRejection(buffers[2].read(0, 1), 'out-of-memory', /memory/i);
    });

    test('a wrapped buffer that its owner destroyed rejects reads', async () => {
      const handle = raw.createBuffer({ size: 4, usage: STORAGE | COPY_SRC | COPY_DST });
      const wrapped = gpu.wrap(i32, handle);
      handle.destroy();
      await expectRejection(wrapped.read(), 'gpu', /destroyed/);
    });

    test('a lost device rejects pending and later reads, and a new one works', async () => {
      const doomed = await open();
      const out = doomed.buffer(i32, 1);
      doomed.run(fill, one, out, 5);
      const pending = out.read();
      (doomed.raw as GPUDevice).destroy();
      await expectRejection(pending, 'lost', /lost/);
      expect(await doomed.lost).toMatchObject({ code: 'lost' });
      doomed.run(fill, one, out, 6);
      await expectRejection(out.read(), 'lost', /lost/);
      doomed.dispose();
      using next = await open();
      expect(await contents(next.buffer(i32, [4]))).toEqual([4]);
    });
  });
});
