import { createDevice, f16, f32, mat2x2f, u32, vec3f } from 'typekernel';
import { assertValues, matchers, type Tolerance } from 'typekernel/testing';
import { describe, expect, test } from 'vitest';
import { Particle } from '../../samples/particles/particles.kernel.js';

expect.extend(matchers);

const device = await createDevice({ backend: 'cpu' });
const complaint = (actual: unknown, right: unknown, tolerance?: Tolerance) =>
  assertValues(actual, right, tolerance).then(
    () => undefined,
    (error: Error) => error.message,
  );

describe('tolerances', () => {
  const one = device.buffer(f32, [1000]);
  const ulp = 2 ** -14;

  test.each<[number, Tolerance, boolean]>([
    [1000, {}, true],
    [1000 + ulp, {}, false],
    [1000.5, { absolute: 0.5 }, true],
    [1000.5, { absolute: 0.49 }, false],
    [1010, { relative: 0.01 }, true],
    [990, { relative: 0.01 }, false],
    [1000 + 3 * ulp, { ulps: 3 }, true],
    [1000 - 4 * ulp, { ulps: 3 }, false],
    [1001, { absolute: 0.1, relative: 0.01, ulps: 1 }, true],
    [NaN, { absolute: Infinity }, false],
    [Infinity, { relative: 1 }, false],
  ])('1000 against %f within %o: %s', async (right, tolerance, agrees) => {
    expect((await complaint(one, [right], tolerance)) === undefined).toBe(agrees);
  });

  test("the right value is rounded to the float's own type, whose steps are the ULPs", async () => {
    expect(await complaint(device.buffer(f32, [0.1, NaN, -Infinity, -0]), [0.1, NaN, -Infinity, 0])).toBeUndefined();
    expect(await complaint(device.buffer(f16, [0.1, 1]), [0.1, 1 + 2 ** -10], { ulps: 1 })).toBeUndefined();
    expect(await complaint(device.buffer(f16, [1]), [1 + 2 ** -9], { ulps: 1 })).toContain('2 ULP');
    expect(await complaint(device.buffer(f32, [2 ** -149]), [-(2 ** -149)], { ulps: 1 })).toContain('2 ULP');
  });

  test('integers must be equal', async () => {
    expect(await complaint(device.buffer(u32, [4e9]), [4e9 + 1], { relative: 0.1 })).toContain('[0] is 4000000000');
    expect(await complaint(Int32Array.of(2 ** 24), [2 ** 24 + 1], { ulps: 9 })).toBeDefined();
    expect(await complaint([{ id: 2 ** 24 }], [{ id: 2 ** 24 + 1 }])).toBeDefined();
  });

  test.each([1e-5, { absolute: -1 }, { epsilon: 1 }, { ulps: NaN }])('%o is no tolerance', (tolerance) =>
    expect(assertValues(one, [1000], tolerance as Tolerance)).rejects.toMatchObject({ code: 'argument' }),
  );
});

describe('a failure', () => {
  const data = [0, 1, 2].map((x) => ({ pos: [x, 2, 3], vel: [0, 0, 0], life: 1 }));
  const particles = device.buffer(Particle, data);

  test('names the indices and fields', async () => {
    const right = [data[0], { ...data[1], pos: vec3f(1, 2.5, 3) }, { ...data[2], life: 0.75 }];
    const expected = [
      '2 values differ:',
      '  [1].pos.y is 2, not 2.5 (off by 0.5, 2097152 ULP)',
      '  [2].life is 1, not 0.75 (off by 0.25, 4194304 ULP)',
    ].join('\n');
    expect(await complaint(particles, right)).toBe(expected);
    expect(await complaint(await particles.read(), right)).toBe(expected);
    expect(await complaint(particles, data)).toBeUndefined();
  });

  test('shows the first few and counts the rest', async () => {
    const lines = (await complaint(device.buffer(u32, 100), new Uint32Array(100).fill(1, 40)))!.split('\n');
    expect([lines[0], lines[1], lines[9]]).toEqual(['60 values differ:', '  [40] is 0, not 1', '  and 52 more']);
  });

  test('names a wrong length, a missing field and an unknown one', async () => {
    expect(await complaint(particles, data.slice(1))).toContain('has the length 3, not 2');
    expect(await complaint(particles.subarray(0, 1), [{ pos: [0, 2, 3], vel: [0, 0, 0] }])).toContain(
      '[0].life is 1, not undefined',
    );
    expect(await complaint(particles.subarray(0, 1), [{ ...data[0], age: 1 }])).toContain('[0] has no age');
    expect(await complaint(particles, undefined)).toContain('undefined');
    expect(await complaint(device.buffer(f32, 1), {})).toBeDefined();
  });

  test('is found among numbers given in a row', async () => {
    const matrices = device.buffer(mat2x2f, [[1, 2, 3, 4]]);
    expect(await complaint(matrices, [[1, 2, 3, 4]])).toBeUndefined();
    expect(await complaint(matrices, Float32Array.of(1, 2, 9, 4))).toContain('[0][1].x is 3, not 9');
    expect(await complaint(matrices, [1, 2, 3])).toContain('has 4 numbers, not 3');
  });

  test("names an image's texel and channel", async () => {
    const texels = Array.from({ length: 24 }, (_, at) => at);
    const image = device.image('rgba8unorm', [3, 2], texels);
    const right = texels.with(17, 19);
    expect(await complaint(image, right, { ulps: 1 })).toContain('(1, 1).g is 17, not 19');
    expect(await complaint(image, device.image('rgba8unorm', [3, 2], right), { ulps: 2 })).toBeUndefined();
    expect(await complaint(image, device.image('rgba8unorm', [2, 3], texels))).toContain('3 × 2');
    expect(await complaint(device.image('r32float', [1, 1, 2], [0, 1]), [0, 2])).toContain('(0, 0, 1).r is 1, not 2');
  });
});

test('the matcher waits for a buffer, and judges plain data at once', async () => {
  const buffer = device.buffer(f32, [1, 2]);
  await expect(buffer).toMatchValues([1, 2.1], { absolute: 0.2 });
  await expect(buffer.read()).toMatchValues([1, 2]);
  await expect(buffer).not.toMatchValues([1, 3]);
  await expect(expect(buffer).toMatchValues([1, 3])).rejects.toThrow('[1] is 2, not 3');
  expect(() => expect(Float32Array.of(1)).toMatchValues([2])).toThrow('[0] is 1, not 2');
  expect(() => expect(Float32Array.of(1)).not.toMatchValues([1])).toThrow('Every value matches');
});
