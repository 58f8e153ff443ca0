import { f32, u32, type Device } from 'typekernel';
import { assertValues, compareWithGpu, testOnEachBackend, type BackendTestOptions } from 'typekernel/testing';
import { describe, expect, test } from 'vitest';
import { add } from '../../samples/add/add.kernel.js';
import { findBackend } from '../support/backends.js';
import { lanesPerSubgroup, racySum } from './fixture/sums.kernel.js';

const hasGpu = (await findBackend('webgpu')) !== undefined;

/** Runs the declared tests as a test framework would. */
async function outcomesOf(body: (device: Device) => unknown, options?: BackendTestOptions) {
  const declared: [string, (context: { skip(reason?: string): void }) => Promise<void>][] = [];
  testOnEachBackend((name, run) => declared.push([name, run]), 'it', body, options);
  const outcomes: Record<string, string> = {};
  for (const [name, run] of declared) {
    outcomes[name] = 'passed';
    await run({ skip: (reason) => (outcomes[name] = `skipped: ${reason}`) }).catch((error) => {
      outcomes[name] = `failed: ${error.message}`;
    });
  }
  return outcomes;
}

describe('testOnEachBackend', () => {
  test('runs on what there is, and skips the rest with the reason', async () => {
    const devices: Device[] = [];
    const outcomes = await outcomesOf(async (device) => {
      devices.push(device);
      const sum = device.buffer(f32, 1);
      device.run(add, { threads: 1 }, device.buffer(f32, [1]), device.buffer(f32, [2]), sum);
      await assertValues(sum, [3]);
    });
    expect(outcomes).toEqual({
      'it (checked-cpu)': 'passed',
      'it (cpu)': 'passed',
      'it (webgpu)': expect.stringMatching(hasGpu ? /^passed/ : /^skipped/),
      'it (webgl2)': expect.stringMatching(/^skipped: .*webgl2: \w/),
    });
    expect(devices.map(({ backend }) => backend)).toEqual(['cpu', 'cpu', ...(hasGpu ? ['webgpu'] : [])]);
    expect(() => devices[0].buffer(f32, 1)).toThrow(/disposed/);
  });

  test.each([true, ['webgl2'] as const])('fails a missing backend with require: %o', async (require) => {
    expect(await outcomesOf(() => {}, { backends: ['cpu', 'webgl2'], require })).toEqual({
      'it (cpu)': 'passed',
      'it (webgl2)': expect.stringMatching(/^failed/),
    });
  });

  test('fails on a fault even if the body reads nothing', async () => {
    const body = (device: Device) => device.run(racySum, { threads: 2 }, device.buffer(u32, 2), device.buffer(u32, 1));
    expect(await outcomesOf(body, { backends: ['checked-cpu', 'cpu'] })).toEqual({
      'it (checked-cpu)': expect.stringMatching(/^failed: racySum: data race on total\[0\]/),
      'it (cpu)': 'passed',
    });
  });

  test('never skips for a mistake', async () => {
    expect(await outcomesOf(() => {}, { backends: ['checked-cpu'], check: { seed: 0.5 } })).toEqual({
      'it (checked-cpu)': expect.stringMatching(/^failed: check.seed/),
    });
    await expect(outcomesOf(() => {}, { backends: ['gpu' as never] })).rejects.toThrow(/must be among/);
    await expect(outcomesOf(() => {}, { backends: ['cpu'], require: ['webgpu'] })).rejects.toThrow(
      /webgpu is required/,
    );
  });
});

describe('compareWithGpu', () => {
  test.skipIf(!hasGpu)('passes where they agree', async () => {
    const data = Float32Array.from({ length: 1000 }, (_, at) => Math.sin(at));
    const compared = compareWithGpu(add, { threads: 1000 }, (d) => [
      d.buffer(f32, data),
      d.buffer(f32, data),
      d.buffer(f32, 1000),
    ]);
    expect(await compared).toBe('webgpu');
  });

  test.skipIf(!hasGpu)('names the parameter and the index where they do not', async () => {
    const compared = compareWithGpu(lanesPerSubgroup, { workgroups: 1 }, (d) => [d.buffer(u32, 1)], {
      check: { subgroupSize: 128 },
    });
    await expect(compared).rejects.toThrow(
      /on webgpu does not give.*\nIn out, 1 value differs:\n {2}\[0\] is \d+, not 128/,
    );
  });

  test('rejects on a fault', async () => {
    const compared = compareWithGpu(racySum, { threads: 2 }, (d) => [d.buffer(u32, 2), d.buffer(u32, 1)]);
    await expect(compared).rejects.toMatchObject({ code: 'check' });
  });

  test('rejects where there is no GPU', async () => {
    const compared = compareWithGpu(racySum, { threads: 1 }, (d) => [d.buffer(u32, 1), d.buffer(u32, 1)], {
      backend: 'webgl2',
    });
    await expect(compared).rejects.toMatchObject({ code: 'unavailable' });
  });
});
