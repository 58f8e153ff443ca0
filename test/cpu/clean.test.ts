// The checker finds nothing in our own kernels, with every check on, in a shuffled order and at each end of the sizes.
import { createDevice, f32, i32, u32 } from 'typekernel';
import { compact, histogram, reduce, scan, sort } from 'typekernel/primitives';
import { assertValues } from 'typekernel/testing';
import { describe, expect, test } from 'vitest';
import { forcedRoutes } from '../../runtime/primitives/route.js';
import { SAMPLES } from '../../samples/all.js';

const EVERYTHING = { notFinite: true, zeroDivisor: true, maxSteps: 1e6, seed: 9 };

test.each(Object.keys(SAMPLES))('the sample %s', async (name) => {
  using device = await createDevice({ check: EVERYTHING });
  await SAMPLES[name](device);
  await expect(device.buffer(u32, 1).read()).resolves.toHaveLength(1);
});

describe.each([
  ['serial', 32],
  ['workgroups', 5],
  ['roomy', 16],
] as const)('primitives by the %s route, with %i threads in a subgroup of 32', (route, subgroupThreads) => {
  test.each([0, 1, 1000, 20_011])('%i elements', async (length) => {
    using device = await createDevice({ check: { ...EVERYTHING, subgroupThreads } });
    forcedRoutes.set(device, route);
    const values = Array.from({ length }, (_, at) => Math.imul(at + 1, 0x9e3779b1) >> 20);
    const input = device.buffer(i32, values);

    for (const used of [length, Math.floor(length * 0.7)]) {
      const options = used === length ? {} : { count: device.buffer(u32, [used]) };
      const taken = values.slice(0, used);
      const [total, output, kept, bins] = [
        device.buffer(i32, 1),
        device.buffer(i32, length),
        device.buffer(u32, 1),
        device.buffer(u32, 2),
      ];

      let sum = 0;
      scan(device, input, output, { ...options, inclusive: true });
      await assertValues(
        output.subarray(0, used),
        taken.map((x) => (sum += x)),
      );
      reduce(device, input, total, options);
      await assertValues(total, [sum]);

      const odd = taken.filter((x) => x & 1);
      compact(
        device,
        input,
        device.buffer(
          u32,
          values.map((x) => x & 1),
        ),
        output,
        kept,
        options,
      );
      await assertValues(output.subarray(0, odd.length), odd);

      histogram(device, input, bins, { ...options, min: -2048, max: 2048 });
      await assertValues(bins, [taken.filter((x) => x < 0).length, taken.filter((x) => x >= 0).length]);

      const [keys, places] = [device.buffer(f32, values), device.buffer(u32, [...values.keys()])];
      sort(device, keys, { ...options, values: places });
      await assertValues(
        places.subarray(0, used),
        [...taken.keys()].sort((a, b) => taken[a] - taken[b]),
      );
    }
  });
});
