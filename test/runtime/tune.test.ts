import { describe, expect, test } from 'vitest';
import { i32, type Device, type Profile } from 'typekernel';
import type { RuntimeDevice } from '../../runtime/core/device.js';
import type { WebGpuBackend } from '../../runtime/webgpu/backend.js';
import type { CompiledKernel, ShaderVariant } from '../../runtime/core/format.js';
import { findBackend } from '../support/backends.js';
import { contents, expectRejection, withDevice } from './suites/helpers.js';
import { fill } from './suites/kernels.kernel.js';

const open = (await findBackend('webgpu'))!;

/** A variant that tells which one ran: it writes its own number, after so many iterations of a loop. */
function variant(mark: number, iterations: number, more: Partial<ShaderVariant> = {}): ShaderVariant {
  const code = `
    @group(0) @binding(1) var<storage, read_write> out: array<i32>;
    @compute @workgroup_size(1) fn main() {
      for (var iteration = 0; iteration < ${iterations}; iteration++) { out[1] = out[1] * 3 + iteration; }
      out[0] = ${mark};
    }`;
  return { code, workgroupSize: [1, 1, 1], threadsPerWorkgroup: [2 ** 20, 1, 1], ...more };
}

const withVariants = (...variants: ShaderVariant[]) => ({
  ...fill,
  programs: { wgsl: { variants } } as CompiledKernel['programs'],
});

async function markOf(device: Device, kernel: typeof fill, threads: number) {
  const out = device.buffer(i32, 2);
  device.run(kernel, { threads }, out, 0);
  return (await out.read())[0];
}

describe.skipIf(!open)('variants', () => {
  let gpu: Device;
  withDevice(open, (device) => (gpu = device));

  test('the default is the first that fits the device and the launch', async () => {
    const kernel = withVariants(
      variant(1, 0, { workgroupSize: [2 ** 20, 1, 1] }),
      variant(2, 0, { minThreads: 1000 }),
      variant(3, 0),
    );
    expect([await markOf(gpu, kernel, 1000), await markOf(gpu, kernel, 999)]).toEqual([2, 3]);
  });

  test('a software GPU passes over those for hardware', async () => {
    const kernel = withVariants(variant(1, 0, { hardwareOnly: true }), variant(2, 0));
    expect(await markOf(gpu, kernel, 1)).toBe((gpu.raw as GPUDevice).adapterInfo.isFallbackAdapter ? 2 : 1);
  });

  test('tuning finds the one that is far faster, and its profile carries over as JSON', async () => {
    const variants = [variant(1, 1_000_000), variant(2, 0, { workgroupSize: [2 ** 20, 1, 1] }), variant(3, 0)];
    const kernel = withVariants(...variants);
    const out = gpu.buffer(i32, [5, 6]);
    const profile = await gpu.tune(kernel, { threads: 1000 }, out, 0);
    expect(await contents(out)).toEqual([5, 6]);
    expect(profile.choices).toMatchObject([
      { kernel: 'fill', threads: 1000, variant: 2, milliseconds: [expect.any(Number), null, expect.any(Number)] },
    ]);
    expect([await markOf(gpu, kernel, 2000), await markOf(gpu, kernel, 10)]).toEqual([3, 1]);

    const stored: Profile = JSON.parse(JSON.stringify(profile));
    using again = await open({ profile: stored });
    expect(await markOf(again, withVariants(...variants), 1000)).toBe(3);
    expect(await markOf(again, withVariants(variant(4, 0), variants[1], variants[2]), 1000), 'an edited kernel').toBe(
      4,
    );
    using elsewhere = await open({ profile: { ...stored, adapter: 'another GPU' } });
    expect(await markOf(elsewhere, kernel, 1000)).toBe(1);
  });

  /** A device as Firefox's may be: it is nameless, and a read ends at the next tick of a slow timer. */
  async function withSlowReads(clock: 'gpu' | 'wall') {
    const device = await open();
    const backend = (device as unknown as RuntimeDevice).heap.backend as WebGpuBackend;
    const read = backend.read.bind(backend);
    backend.read = async (range) => {
      const bytes = await read(range);
      await new Promise((resolve) => setTimeout(resolve, 20 - (performance.now() % 20)));
      return bytes;
    };
    const features = new Set([...backend.raw.features].filter((name) => clock === 'gpu' || name !== 'timestamp-query'));
    Object.defineProperties(backend.raw, { features: { value: features }, adapterInfo: { value: {} } });
    return device;
  }

  test.each(['gpu', 'wall'] as const)('slow reads do not hide the faster variant from the %s clock', async (clock) => {
    using device = await withSlowReads(clock);
    // Far longer than a dispatch, and shorter than the wait for a read.
    const kernel = withVariants(variant(1, 2_000_000), variant(2, 0));
    const profile = await device.tune(kernel, { threads: 1 }, device.buffer(i32, 2), 0);
    expect(profile).toMatchObject({ adapter: '', choices: [{ variant: 1 }] });
    expect(await markOf(device, kernel, 1)).toBe(2);
    using again = await open({ device: device.raw as GPUDevice, profile });
    expect(await markOf(again, kernel, 1), 'a nameless GPU may be any').toBe(1);
  });

  test('a profile that is newer or damaged is refused', async () => {
    await expectRejection(
      open({ profile: { format: 2, adapter: '', choices: [] } }),
      'version',
      /profile has format 2/,
    );
    await expectRejection(
      open({ profile: { format: 1, adapter: '', choices: [null as any] } }),
      'argument',
      /device.tune/,
    );
    await expectRejection(open({ profile: '{}' as any }), 'argument', /device.tune/);
  });
});
