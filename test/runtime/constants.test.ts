// When kernels with Const parameters are compiled, and for how long they are kept.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createDevice, i32, specialise, type Device } from 'typekernel';
import { describe, expect, test } from 'vitest';
import { MAX_SPECIALISATIONS } from '../../runtime/constants/cache.js';
import { findBackend } from '../support/backends.js';
import { spyOn } from './spy.js';
import { attend, lastOfTile, lengthOfHalf, twoRows } from './suites/constants.kernel.js';
import { contents, expectThrow, range, withDevice } from './suites/helpers.js';

const open = (await findBackend('webgpu'))!;
const one = { threads: 1 };

test('the cache keeps the latest values and those that are held, and no others', async () => {
  const made = (k: number) => specialise(lengthOfHalf, { n: 2 * k + 1000 });
  const held = made(0);
  const others = range(3 * MAX_SPECIALISATIONS).map((k) => new WeakRef(made(k + 1)));
  await new Promise((resolve) => setTimeout(resolve));
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  expect(others.map((each) => !!each.deref())).toEqual(others.map((_, k) => k >= 2 * MAX_SPECIALISATIONS));
  expect(made(0)).toBe(held);
});

test("an object's field goes by its own name too", () => {
  expect(specialise(attend, { headSize: 4, tokens: 2 }).name).toMatch(/headSize = 4, tokens = 2/);
});

test('a checked device warns once of values whose variables Safari has no room for', async () => {
  const lines: string[] = [];
  using device = await createDevice({
    backend: 'cpu',
    check: true,
    log: (line) => lines.push(`${line.kernel}: ${line.text}`),
  });
  const out = device.buffer(i32, 1);
  for (const n of [1000, 1100, 1100]) device.run(twoRows, one, n, out);
  expect(await contents(out)).toEqual([6]);
  expect(lines).toEqual([expect.stringMatching(/^twoRows\(n = 1100\): one function has 8400 bytes/)]);
});

describe.skipIf(!open)('on WebGPU', () => {
  let gpu: Device;
  withDevice(open, (device) => (gpu = device));

  test('prepare and graphs compile ahead, and any other value compiles once', async () => {
    const out = gpu.buffer(i32, 1);
    await gpu.prepare(lengthOfHalf, specialise(lengthOfHalf, { n: 2 }));
    using graph = await gpu.graph((g) =>
      g.run(
        lengthOfHalf,
        one,
        g.input(() => 4),
        out,
      ),
    );
    const spy = spyOn(gpu.raw as GPUDevice);
    gpu.run(lengthOfHalf, one, 2, out);
    graph.run();
    expect(spy.take()).not.toHaveProperty('createShaderModule');
    for (const n of [6, 2, 6, 4, 6]) gpu.run(lengthOfHalf, one, n, out);
    expect(spy.take().createShaderModule).toBe(1);
    expect(await contents(out)).toEqual([3]);
  });

  test("a value past the device's own limit is named", () => {
    const n = (gpu.raw as GPUDevice).limits.maxComputeWorkgroupStorageSize / 4 + 1;
    expect(gpu.supports(specialise(lastOfTile, { n: n - 1 }))).toBe(true);
    const message = new RegExp(`lastOfTile\\(n = ${n}\\).* past the limit maxComputeWorkgroupStorageSize`);
    expectThrow(() => gpu.run(lastOfTile, one, n, gpu.buffer(i32, 1)), 'unsupported', message);
  });
});
