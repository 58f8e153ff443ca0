import { createDevice, u32, type DeviceOptions } from 'typekernel';
import { describe, expect, onTestFinished, test } from 'vitest';
import { contents, expectThrow } from '../../runtime/suites/helpers.js';
import { rotate, sumSubgroups } from './page.kernel.js';

async function open(options?: DeviceOptions) {
  const device = await createDevice(options);
  onTestFinished(() => device.dispose());
  return device;
}

/** Hides the browser's own until the test ends. */
function replaceGpu(value: unknown) {
  Object.defineProperty(navigator, 'gpu', { value, configurable: true });
  onTestFinished(() => delete (navigator as any).gpu);
}

export function choiceTests() {
  describe('the choice of backend', () => {
    test('is WebGPU where there is one', async () => {
      expect(await open()).toMatchObject({ backend: 'webgpu', passedOver: [] });
    });

    test.each([
      ['no navigator.gpu', undefined],
      ['no adapter', { requestAdapter: async () => null }],
      ['an adapter request that fails', { requestAdapter: () => Promise.reject(new Error('blocked')) }],
    ])('is WebGL2 with %s', async (_: string, gpu: unknown) => {
      replaceGpu(gpu);
      expect(await open()).toMatchObject({ backend: 'webgl2', passedOver: [{ backend: 'webgpu' }] });
    });

    test('is the CPU for a kernel that WebGL2 refuses, with the line and the reason', async () => {
      replaceGpu(undefined);
      const reason = /page\.kernel\.ts:\d+:\d+: sumSubgroups .* no subgroups/;
      const device = await open({ kernels: [rotate, sumSubgroups] });
      expect(device.backend).toBe('cpu');
      expect(device.passedOver[1]).toEqual({ backend: 'webgl2', reason: expect.stringMatching(reason) });

      const refusing = await open({ kernels: [rotate] });
      const data = refusing.buffer(u32, [5, 6]);
      expectThrow(() => refusing.run(sumSubgroups, { threads: 2 }, data), 'unsupported', reason);
      expect(await contents(data)).toEqual([5, 6]);
    });

    test('WebGL2 works in a worker', async () => {
      const worker = new Worker('/worker.js', { type: 'module' });
      onTestFinished(() => worker.terminate());
      const result = await new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => reject(new Error(message));
      });
      expect(result).toEqual({ backend: 'webgl2', rotated: [3, 1, 2] });
    });
  });
}
